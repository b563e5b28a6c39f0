// Puts the parts of a running world together, and sees to its life: load, reset, clone and end.
#pragma once

#include "frame/controls.hpp"
#include "step/results.hpp"
#include "step/stepper.hpp"
#include "step/world_services.hpp"
#include "storage/state_file.hpp"
#include "storage/world_writer.hpp"

namespace paddock::core {

/// Every world offers it. It is in worlds/, which builds on this file.
BatchMaker& batch_maker();

class LoadedWorld final : public Simulation, private service::Stepping, private service::Factory {
 public:
  /// Builds the plugins and reads the sensors.
  static std::unique_ptr<LoadedWorld> start(Model model, const LoadOptions& options);
  ~LoadedWorld() override;

  /// What each object has in the channels of all plugins, by id.
  std::vector<std::size_t> channel_bytes() const;

  // For a batch of worlds.
  LiveWorld& live() { return live_; }
  bool is_running() const { return phase_ == Phase::running; }
  void take_step(const Takeover& takeover);
  void restart(const ResetOptions& options);
  std::unique_ptr<LoadedWorld> clone_with(int threads) const;
  /// Whether the two have the same objects and plugins, as `become` needs.
  bool can_become(const LoadedWorld& original) const;
  /// Makes this a clone of `original`, with the plugins that it has.
  void become(const LoadedWorld& original);

 private:
  enum class Phase : std::uint8_t { starting, running, shut_down };

  LoadedWorld(std::shared_ptr<const Model> loaded, int threads, bool strict,
              BatchSet::Externals externals);

  void load(const LoadOptions& options);
  void copy(const LoadedWorld& original);
  void copy_plugins(const LoadedWorld& original);
  void check_running() const;
  void finish_step();
  /// After a reset or a restore.
  void finish_change();
  WorldCopy copy_for_timeline() const;

  void step(std::uint64_t count, std::span<double> seconds, Faults& faults) noexcept override;
  void refresh(bool with_readings, Faults& faults) noexcept override;
  void reset(const ResetOptions& options, Faults& faults) noexcept override;
  void reload(std::uint64_t seed, bool reads_files, Faults& faults) noexcept override;
  void shutdown(Faults& faults) noexcept override;
  Simulation* clone(Faults& faults) const noexcept override;
  Simulation* with_seed(std::uint64_t seed, Faults& faults) const noexcept override;
  const Planner* planner(std::string_view setting, Faults& faults) noexcept override;
  void* require(std::string_view name, Faults& faults) noexcept override;
  const Fan* fan(std::size_t count, double angle, double range, Faults& faults) noexcept override;

  Phase phase_ = Phase::starting;
  LiveWorld live_;
  std::shared_ptr<const StaticScene> loaded_static_scene_;
  Mover mover_{live_};
  Edits edits_{live_, mover_};
  Stepper stepper_{live_, edits_, mover_};
  Results results_{live_};
  TimelineService timeline_{live_, [this] { return copy_for_timeline(); }};
  Display display_{live_, timeline_};
  Controls controls_{live_, edits_, display_, timeline_, *this};
  Storage storage_{live_, [this] { finish_change(); }};
  WorldWriterService writer_{live_};

  ObjectService objects_{live_};
  KeyService keys_{live_};
  ChannelService channels_{live_};
  RouteService routes_{live_};
  EventService events_{live_};
  ThreadService threads_{live_.threads};
  ServiceDirectory directory_{live_, {&batch_maker(), &timeline_, &writer_}};

  // The program's own, which are no part of the state.
  std::list<Fan> fans_;
  std::list<Batch> planners_;
};

}  // namespace paddock::core
