// The services behind a plugin's `World` that only look things up.
#pragma once

#include "paddock/object_channels.hpp"
#include "paddock/plugins_in_use.hpp"
#include "paddock/world_batch.hpp"
#include "paddock/world_writer.hpp"
#include "step/statuses.hpp"

namespace paddock::core {

class ObjectService final : public service::Objects {
 public:
  explicit ObjectService(const LiveWorld& live) : live_(live) {}

  std::uint64_t revision() const noexcept override { return live_.revision; }
  std::span<const Index> in_id_order() const noexcept override { return live_.model->in_id_order; }
  Index index_of(ObjectId id) const noexcept override { return live_.model->index_of(id); }
  Index find(std::string_view name) const noexcept override;
  ObjectInfo object(Index index) const noexcept override;

 private:
  const LiveWorld& live_;
  mutable std::mutex mutex_;  // for the next two
  mutable std::vector<Index> in_name_order_;
  mutable std::uint64_t sorted_revision_ = 0;
};

class KeyService final : public service::Keys {
 public:
  explicit KeyService(const LiveWorld& live) : live_(live) {}

  void read(Section section, Index index, std::span<const Param> params, void* keys,
            Faults& faults) const noexcept override;
  const void* source(Section section, Index index) const noexcept override {
    return find(section, index).first;
  }

 private:
  /// The keys that the plugin which a section names has for itself.
  std::span<const Param> claimed_keys(Section section, Index index) const;
  /// The section, which may be null, and what holds it.
  std::pair<const Node*, const Document*> find(Section section, Index index) const;

  const LiveWorld& live_;
};

class ChannelService final : public service::Channels {
 public:
  explicit ChannelService(const LiveWorld& live) : live_(live) {}

  SensorInfo sensor(Index index, std::size_t slot) const noexcept override;
  const ChannelData* channel(std::string_view name) const noexcept override;

 private:
  const LiveWorld& live_;
};

class ObjectChannelService final : public ObjectChannels {
 public:
  explicit ObjectChannelService(const LiveWorld& live) : live_(live) {}

 private:
  void visit_owners(Index object,
                    FunctionRef<void(const ChannelOwner&)> visit) const noexcept override;

  const LiveWorld& live_;
};

class PluginService final : public PluginsInUse {
 public:
  explicit PluginService(const LiveWorld& live) : live_(live) {}

 private:
  void visit_all(FunctionRef<void(const PluginInUse&)> visit,
                 Faults& faults) const noexcept override;

  const LiveWorld& live_;
};

class RouteService final : public service::Routes {
 public:
  explicit RouteService(const LiveWorld& live) : live_(live) {}

  std::span<const Pose> waypoints(Index index) const noexcept override {
    return live_.state.waypoints[index];
  }
  void path(Index index, FunctionRef<void(Pose)> add, Faults& faults) const noexcept override;

 private:
  const LiveWorld& live_;
};

class EventService final : public service::Events {
 public:
  explicit EventService(LiveWorld& live) : live_(live) {}

  std::span<const CollisionPair> collisions() const noexcept override {
    return live_.state.collisions;
  }
  std::span<const Event> events() const noexcept override { return live_.events; }
  void emit(const Event& event) noexcept override { live_.events.push_back(event); }

 private:
  LiveWorld& live_;
};

class ThreadService final : public service::Threads {
 public:
  explicit ThreadService(ThreadPool& pool) : pool_(pool) {}

  int count() const noexcept override { return pool_.count(); }
  void run(std::size_t count, std::size_t grain, ThreadPool::Body body) const noexcept override;
  void* allocate_scratch(std::size_t bytes) const noexcept override {
    return ScratchScope::allocate(bytes);
  }

 private:
  ThreadPool& pool_;
};

class ServiceDirectory final : public service::Directory {
 public:
  /// The engine's services that build on this folder.
  struct LaterServices {
    BatchMaker* batch_maker;
    Timeline* timeline;
    WorldWriter* world_writer;
  };

  ServiceDirectory(LiveWorld& live, LaterServices later) : live_(live), later_(later) {}

  void* find(std::string_view name) const noexcept override;

 private:
  LiveWorld& live_;
  LaterServices later_;
  mutable ObjectChannelService object_channels_{live_};
  mutable StatusService statuses_{live_};
  mutable PluginService plugins_{live_};
};

}  // namespace paddock::core
