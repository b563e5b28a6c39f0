// Opt-in: many worlds that step together, with commands in and readings out as arrays.
//
//   const auto batch = WorldBatch::make({.layouts = {&world, 1}, .count = 4096, .agents = robots,
//                                        .channels = std::array<std::string_view, 1>{"ranges"}});
//   batch->step({.commands = commands});
//   const Table<const float> ranges = batch->channel<float>("ranges");
//
// Each world runs exactly as it would alone, with any plugins and on any number of threads.
#pragma once

#include "paddock/simulation.hpp"

namespace paddock {

/// Tells `WorldBatch::make` which worlds to run, and which of their data to expose as arrays.
struct BatchOptions {
  std::size_t size = sizeof(BatchOptions);  ///< Lets later versions add fields.
  /// World k begins as a copy of layout k % layouts.size(). The layouts need not outlive the batch.
  std::span<const Simulation* const> layouts;
  std::size_t count = 1;
  /// The objects that take commands and have rows in the arrays.
  std::span<const ObjectId> agents;
  /// The channels of the agents' plugins to expose as arrays.
  std::span<const std::string_view> channels;
  int threads = 1;  ///< The number of threads, or 0 for one per core.
};

/// The state of a batch. Each array has a row for each agent, world after world. The arrays never
/// move, and are updated in place. States and commands are as wide as the widest agent's, and are
/// padded with zeros.
struct BatchArrays {
  std::size_t worlds = 0, agents = 0;
  Table<const double> states, goals, last_commands;
  Table<const double> velocities;  ///< The velocities in the world frame, in m/s.
  std::span<const Flags> flags;
  std::span<const std::uint64_t> steps;  ///< Each world's number of steps since its last reset.
  std::span<const ChannelData* const> channels;
};

/// Selects worlds, with a non-zero byte for each world that takes part. An empty mask selects all.
using WorldMask = std::span<const std::uint8_t>;

/// Many worlds that step together. Only one thread at a time may drive a batch. If a world fails,
/// the others continue, and the call then throws the first failed world's error. A failed world
/// needs a reset.
class WorldBatch {
 public:
  /// A callback that gets a world on its worker thread, while the world is in the CPU cache. It
  /// must not keep the reference.
  using Editor = FunctionRef<void(std::size_t number, Simulation& world)>;
  /// Optional callbacks, which run on each world's worker thread.
  struct Observer {
    /// Is called before anything is done to the world.
    FunctionRef<void(std::size_t number)> before;
    /// Is called after the world's rows are written. `world` is null if the world has failed.
    FunctionRef<void(std::size_t number, const World* world)> after;
  };

  struct Step {
    /// The commands, laid out like `BatchArrays::last_commands`. If there are none, the agents'
    /// behaviors decide.
    std::span<const double> commands;
    WorldMask mask;
    Editor prepare;  ///< May post requests for the step, such as a controller's targets.
  };

  struct Reset {
    WorldMask mask;
    /// `episodes` and `layouts` are each empty or have one entry per world. By default, a world
    /// goes on to its next episode in the same layout.
    std::span<const std::uint64_t> episodes;
    std::span<const std::uint32_t> layouts;
    Editor
        prepare;  ///< May post requests, such as a start and a goal, which are carried out at once.
  };

  static std::unique_ptr<WorldBatch> make(const BatchOptions& options);
  virtual ~WorldBatch() = default;

  virtual const BatchArrays& arrays() const noexcept = 0;
  /// Returns one of `BatchOptions::channels`. Throws if there is none of this name and type.
  template <class T>
  Table<const T> channel(std::string_view name) const {
    for (const ChannelData* data : arrays().channels) {
      if (data->name == name && data->scalar == scalar_of<T>())
        return {static_cast<const T*>(data->data), data->rows, data->width, data->width};
    }
    throw Error("the batch has no channel '" + std::string(name) + "' of this type");
  }

  void step(const Step& which, Observer observe = {}) {
    run({.kind = Job::Kind::step, .mask = which.mask, .commands = which.commands}, which.prepare,
        observe);
  }
  /// Resets the selected worlds to their layouts, as those were loaded.
  void reset(const Reset& which, Observer observe = {}) {
    run({.kind = Job::Kind::reset,
         .mask = which.mask,
         .episodes = which.episodes,
         .layouts = which.layouts},
        which.prepare, observe);
  }
  /// Lets `editor` change the selected worlds. Its requests are carried out at once, and the
  /// sensors then read again.
  void edit(WorldMask mask, Editor editor, Observer observe = {}) {
    run({.kind = Job::Kind::edit, .mask = mask}, editor, observe);
  }
  /// Calls `visitor` for the selected worlds, which is cheaper than `edit`. It may fill channels.
  void visit(WorldMask mask, FunctionRef<void(std::size_t number, const World& world)> visitor,
             Observer observe = {}) {
    run(
        {.kind = Job::Kind::visit, .mask = mask},
        [&](std::size_t k, Simulation& world) { visitor(k, world); }, observe);
  }
  /// Makes the selected worlds copies of world `source`, including its noise, without rebuilding
  /// their plugins. The observer is told only of failures.
  void copy_from(std::size_t source, WorldMask mask = {}, Observer observe = {}) {
    run({.kind = Job::Kind::copy, .mask = mask, .source = source}, {}, observe);
  }
  /// Returns an independent copy of one world, which continues as that world would.
  std::unique_ptr<Simulation> clone(std::size_t number) {
    std::unique_ptr<Simulation> copy;
    run({.kind = Job::Kind::look, .source = number},
        [&](std::size_t, Simulation& world) { copy = world.clone(); }, {});
    return copy;
  }

 protected:
  struct Job {
    enum class Kind : std::uint8_t { step, reset, edit, visit, copy, look };

    Kind kind;
    WorldMask mask;
    std::span<const double> commands;
    std::span<const std::uint64_t> episodes;
    std::span<const std::uint32_t> layouts;
    std::size_t source = 0;
    FunctionRef<void(std::size_t, Simulation&, Faults&)> edit;
    FunctionRef<void(std::size_t, Faults&)> announce;
    FunctionRef<void(std::size_t, const World*, Faults&)> observe;
  };

  virtual void try_run(const Job& job, Faults& faults) noexcept = 0;

 private:
  void run(Job job, Editor editor, Observer observer) {
    const auto edit = [&](std::size_t k, Simulation& world, Faults& faults) {
      detail::guard(faults, [&] { editor(k, world); });
    };
    const auto observe = [&](std::size_t k, const World* world, Faults& faults) {
      detail::guard(faults, [&] { observer.after(k, world); });
    };
    const auto announce = [&](std::size_t k, Faults& faults) {
      detail::guard(faults, [&] { observer.before(k); });
    };
    if (editor) job.edit = edit;
    if (observer.before) job.announce = announce;
    if (observer.after) job.observe = observe;
    detail::checked([&](Faults& faults) { try_run(job, faults); });
  }
};

/// The engine's service behind `WorldBatch::make`.
class BatchMaker {
 public:
  static constexpr std::string_view service_name = "paddock.batch_maker";

  virtual WorldBatch* make(const BatchOptions& options, Faults& faults) const noexcept = 0;

 protected:
  ~BatchMaker() = default;
};

inline std::unique_ptr<WorldBatch> WorldBatch::make(const BatchOptions& options) {
  if (options.layouts.empty()) throw Error("a batch needs a layout");
  const BatchMaker& maker = *options.layouts[0]->service<BatchMaker>();
  return std::unique_ptr<WorldBatch>(
      detail::checked([&](Faults& faults) { return maker.make(options, faults); }));
}

}  // namespace paddock
