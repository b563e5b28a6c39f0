// A loaded world at work in a batch. Where the plugins keep all their state in channels, one engine
// steps many worlds in turn, each of which is only a small record between its steps. Thousands of
// worlds then run in the same warm memory.
#pragma once

#include "simulation.hpp"
#include "worlds/agent_rows.hpp"

namespace paddock::core {

/// All in which a world differs from the others of its layout.
struct Record {
  Clock clock;
  std::uint64_t episode = 0;
  bool fixed_flags_are_stale = false, has_begun_early = false;
  std::vector<CollisionPair> collisions;
  std::vector<Event> events;
  std::vector<std::vector<Pose>> waypoints;  // of what moves; none if none has had any
};

/// Memory for the parts of records that have one size. Each world has an equal share.
struct RecordArrays {
  struct Sizes {
    std::size_t numbers = 0, flags = 0, channel_bytes = 0;
  };

  void allocate(std::size_t worlds, Sizes largest);
  void copy(std::size_t from, std::size_t to);

  Sizes each;
  std::vector<double> numbers;
  std::vector<Flags> flags;
  std::vector<std::byte> channels;  // but for those that lie in the agents' rows
};

class Engine {
 public:
  Engine(std::unique_ptr<LoadedWorld> world, AgentRows& rows)
      : world_(std::move(world)), rows_(rows) {}

  LoadedWorld& world() { return *world_; }
  /// Without commands, the agents' behaviors decide.
  void step(Table<const double> commands);
  void write_rows(std::size_t number) { rows_.write(number, *world_, places()); }

  /// For a world that has just been reset: whether its plugins let it take turns.
  bool can_be_shared() const;
  /// Prepares such a world for the calls below, and returns what a record of it takes.
  RecordArrays::Sizes share(RecordArrays& arrays);
  /// Whether a record can hold all that has happened to the world.
  bool fits_record() const;
  /// Becomes that world. Its plugins then work right in the record's channels.
  void enter(std::size_t number, Record& record);
  /// Has the processor fetch another world's record meanwhile.
  void prefetch(std::size_t number) const;
  /// A step does this itself, if need be.
  void update_scene();
  /// Takes a copy of those channels, as all but a step needs.
  void detach();
  /// Leaves the record's channels behind, as a reset may.
  void abandon();
  void leave(std::size_t number, Record& record);
  /// Stays the world that it is, for good.
  void stop_sharing();

 private:
  /// Where one of the plugins' channels lies for each world.
  struct SharedChannel {
    ChannelStore* store;
    ChannelStore* agent_rows;  // null if it is among the record's channels
    std::size_t offset = 0;    // there
    std::vector<InputData::Row*> readers;
  };

  const AgentPlaces& places() {
    if (places_.revision != world_->revision()) [[unlikely]]
      find_agents();
    return places_;
  }
  void find_agents();

  ChannelStore* agent_rows_of(const ChannelStore& channel);
  std::byte* place_of(const SharedChannel& channel, std::size_t number) const;
  static void point(const SharedChannel& channel, std::byte* data);

  std::unique_ptr<LoadedWorld> world_;
  AgentRows& rows_;
  AgentPlaces places_;
  std::vector<const Batch*> overruled_;  // behaviors that keep no state, and serve only agents

  bool looks_before_moving_ = true;  // with commands, a plugin may yet ask where things are
  bool is_scene_stale_ = false;      // it shows where the last world had them

  RecordArrays* arrays_ = nullptr;
  std::vector<double*> numbers_;  // of the state, that change as it runs
  std::vector<SharedChannel> channels_;
  std::uint64_t shared_revision_ = 0;
  std::size_t shared_plugins_ = 0;
  std::shared_ptr<const StaticScene> shared_scene_;
};

}  // namespace paddock::core
