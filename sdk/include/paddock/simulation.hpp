// A loaded world, as the program that owns it sees it.
#pragma once

#include <memory>

#include "paddock/plugin.hpp"

namespace paddock {

using TextSink = FunctionRef<void(std::string_view)>;
/// A `TextSink` that ignores its text.
inline constexpr auto discard = [](std::string_view) {};

/// The names of the phases of a step, in the order in which they run.
inline constexpr std::array<std::string_view, 6> phase_names{
    "requests", "behaviors", "kinematics", "collisions", "sensors", "finish"};

/// Counts of robots since the load or the last reset, including robots that were removed.
struct RobotCounts {
  /// Arrivals and collisions don't count after a robot's trip has ended.
  std::uint64_t robots = 0, arrived = 0, collided = 0;
};

/// Tells `Simulation::reset` which episode comes next, and whether edits are kept.
struct ResetOptions {
  /// The episode number, which together with the seed decides the run's noise. By default it is one
  /// more than in the last run.
  std::optional<std::uint64_t> episode;
  /// If true, spawns, removals and changed keys are kept, and the objects return to their starts.
  bool keep_edits = false;
};

class Simulation;

/// The small services that a `Simulation` adds to those of its `World`.
namespace service {

/// Advances, resets and shuts down a simulation.
class Stepping {
 public:
  virtual void step(std::uint64_t count, std::span<double> seconds, Faults&) noexcept = 0;
  virtual void refresh(bool with_readings, Faults&) noexcept = 0;
  virtual void reset(const ResetOptions&, Faults&) noexcept = 0;
  virtual void reload(std::uint64_t seed, bool reads_files, Faults&) noexcept = 0;
  virtual void shutdown(Faults&) noexcept = 0;

 protected:
  ~Stepping() = default;
};

/// Reports how a run stands: its status, checks, metrics and hash.
class Results {
 public:
  virtual RobotCounts robot_counts() const noexcept = 0;
  virtual std::string_view status() const noexcept = 0;
  virtual bool judge(FunctionRef<void(const Check&)>, Faults&) const noexcept = 0;
  virtual void measure(Metrics, Faults&) const noexcept = 0;
  virtual std::uint64_t hash(Faults&) const noexcept = 0;

 protected:
  ~Results() = default;
};

/// Saves and restores a simulation's state, and writes out its keys.
class Storage {
 public:
  virtual void save(TextSink, Faults&) const noexcept = 0;
  virtual void restore(std::string_view state, Faults&) noexcept = 0;
  virtual std::uint64_t fingerprint(Faults&) const noexcept = 0;
  virtual bool has_fingerprint(std::uint64_t stored, Faults&) const noexcept = 0;
  virtual void resolved(TextSink, Faults&) const noexcept = 0;
  virtual void keys_of(Index, TextSink, Faults&) const noexcept = 0;

 protected:
  ~Storage() = default;
};

/// Creates copies of a simulation, and planners, fans and services for it.
class Factory {
 public:
  virtual Simulation* clone(Faults&) const noexcept = 0;
  virtual Simulation* with_seed(std::uint64_t seed, Faults&) const noexcept = 0;
  virtual const Planner* planner(std::string_view setting, Faults&) noexcept = 0;
  virtual const Fan* fan(std::size_t count, double angle, double range, Faults&) noexcept = 0;
  virtual void* require(std::string_view service, Faults&) noexcept = 0;

 protected:
  ~Factory() = default;
};

/// Makes pictures of a simulation and passes them to renderers.
class Display {
 public:
  virtual const Picture* picture(Faults&) noexcept = 0;
  virtual void overlay(std::string_view name, FunctionRef<void(Frame&)>, Faults&) noexcept = 0;
  virtual void show(std::string_view setting, const Picture*, Faults&) noexcept = 0;
  virtual void close(std::string_view setting, Faults&) noexcept = 0;
  virtual bool is_watched() const noexcept = 0;

 protected:
  ~Display() = default;
};

/// Handles the input of a person who watches a run.
class Controls {
 public:
  virtual NextAction poll(bool is_over, FunctionRef<bool(const InputEvent&)>, Faults&) noexcept = 0;
  virtual void apply(const InputEvent&, Faults&) noexcept = 0;

 protected:
  ~Controls() = default;
};

}  // namespace service

/// A loaded world that can be stepped. Only one thread at a time may drive it. A process can hold
/// any number of simulations.
class Simulation : public World {
 public:
  virtual ~Simulation() = default;

  /// Advances the world by `count` steps. If a plugin fails, this throws, and the world needs a
  /// reset. A failed behavior is the exception, because nothing has moved at that point.
  void step(std::uint64_t count = 1) {
    detail::checked([&](Faults& faults) { own_parts_.stepping->step(count, {}, faults); });
  }

  /// Steps, and adds the seconds spent in each phase to `seconds`. The timing slows the steps down.
  void step_timed(std::uint64_t count, std::span<double, phase_names.size()> seconds) {
    detail::checked([&](Faults& faults) { own_parts_.stepping->step(count, seconds, faults); });
  }

  /// Returns the world to its state at load. By default, the next run has different noise.
  void reset(const ResetOptions& options = {}) {
    detail::checked([&](Faults& faults) { own_parts_.stepping->reset(options, faults); });
  }
  /// Reads the world file again and restarts with this seed. The renderers are kept.
  void reload(std::uint64_t seed) {
    detail::checked([&](Faults& faults) { own_parts_.stepping->reload(seed, true, faults); });
  }
  /// Works like `reload`, but uses the file as it was last read, even if it has changed since.
  void reseed(std::uint64_t seed) {
    detail::checked([&](Faults& faults) { own_parts_.stepping->reload(seed, false, faults); });
  }
  /// Carries out the posted requests now. Posted commands still wait for the next step.
  void apply_posted() {
    detail::checked([&](Faults& faults) { own_parts_.stepping->refresh(false, faults); });
  }
  /// Works like `apply_posted`, and then updates the flags and the sensor readings.
  void refresh() {
    detail::checked([&](Faults& faults) { own_parts_.stepping->refresh(true, faults); });
  }

  /// Returns an independent copy that continues exactly as this world would. The copy has no
  /// external plugins.
  std::unique_ptr<Simulation> clone() const {
    return std::unique_ptr<Simulation>(
        detail::checked([&](Faults& f) { return own_parts_.factory->clone(f); }));
  }

  /// Returns this world as a headless load with another seed would. It is faster than a load,
  /// because it parses no YAML.
  std::unique_ptr<Simulation> with_seed(std::uint64_t seed) const {
    return std::unique_ptr<Simulation>(detail::checked(
        [&](Faults& faults) { return own_parts_.factory->with_seed(seed, faults); }));
  }

  /// Runs the `shutdown` hooks, which complete the world's output files, and throws if one fails.
  /// The destructor also runs them, but reports no errors, and skips the renderers after a failure.
  void shutdown() {
    detail::checked([&](Faults& faults) { own_parts_.stepping->shutdown(faults); });
  }

  /// Returns a hash of all state and sensor readings.
  std::uint64_t hash() const {
    return detail::checked([&](Faults& faults) { return own_parts_.results->hash(faults); });
  }

  /// Returns a hash of the world as loaded and of its input files. The seed, the spelling of the
  /// file, the world's appearance and its outputs don't affect it.
  std::uint64_t fingerprint() const {
    return detail::checked([&](Faults& faults) { return own_parts_.storage->fingerprint(faults); });
  }
  /// Returns whether `stored` is this world's fingerprint, from this release or an earlier one.
  bool has_fingerprint(std::uint64_t stored) const {
    return detail::checked(
        [&](Faults& faults) { return own_parts_.storage->has_fingerprint(stored, faults); });
  }

  /// Returns everything that has changed since the load, in the format of a state file.
  std::string save() const {
    return gather([&](TextSink sink, Faults& faults) { own_parts_.storage->save(sink, faults); });
  }
  /// Restores a state from `save`. The world must have the same keys and seed. A state that is
  /// damaged, is in a newer format or is from another world is refused before anything changes.
  void restore(std::string_view state) {
    detail::checked([&](Faults& faults) { own_parts_.storage->restore(state, faults); });
  }
  /// Returns the world as it was loaded, as one YAML file that needs no `extends` or `set`.
  std::string resolved() const {
    return gather(
        [&](TextSink sink, Faults& faults) { own_parts_.storage->resolved(sink, faults); });
  }
  /// Returns an object's keys as JSON (see `Setup::json_of`), except its name, shape, state and
  /// goal. For `nobody`, it returns the world's current keys, without the objects.
  std::string keys_of(Index index) const {
    return gather(
        [&](TextSink sink, Faults& faults) { own_parts_.storage->keys_of(index, sink, faults); });
  }
  /// Returns whether the world has robots and each of them has arrived or is stopped. Finishing a
  /// lap of a loop doesn't count as arriving. A plugin's `judge` hook may override the result.
  bool done() const {
    return detail::checked([&](Faults& faults) { return own_parts_.results->judge({}, faults); });
  }
  /// Calls `visit` for each check that the plugins make of the run, with its result so far.
  void checks(FunctionRef<void(const Check&)> visit) const {
    detail::checked([&](Faults& faults) { own_parts_.results->judge(visit, faults); });
  }
  /// Calls `visit` for each metric of the plugins, such as the explored share of the map.
  void metrics(Metrics visit) const {
    detail::checked([&](Faults& faults) { own_parts_.results->measure(visit, faults); });
  }

  /// Makes a planner from YAML, `NAME` or `{name: NAME, ...}`. It lasts as long as the world.
  const Planner& planner(std::string_view setting) {
    return *detail::checked(
        [&](Faults& faults) { return own_parts_.factory->planner(setting, faults); });
  }
  /// Makes a fan of rays for `Geometry::cast`, as `Setup::fan` does.
  const Fan& fan(std::size_t count, double angle, double range) {
    return *detail::checked(
        [&](Faults& faults) { return own_parts_.factory->fan(count, angle, range, faults); });
  }

  /// Returns a service of the world, and starts its system if needed. See `Setup::service`.
  template <class T>
  T& require() {
    return *static_cast<T*>(detail::checked(
        [&](Faults& faults) { return own_parts_.factory->require(T::service_name, faults); }));
  }

  /// Call this before each step of a run that a person may be watching. It handles their input,
  /// waits briefly if the run is paused or ahead of the clock, and returns what to do next. If
  /// `is_over` is true, it returns `stop` unless someone has been steering. `intercept` sees each
  /// event first, and returns true to hide the event from the world.
  NextAction poll_controls(bool is_over, FunctionRef<bool(const InputEvent&)> intercept = {}) {
    return detail::checked(
        [&](Faults& faults) { return own_parts_.controls->poll(is_over, intercept, faults); });
  }
  /// Handles an input event at once, as `poll_controls` would, but never pauses, paces or ends the
  /// run.
  void apply_input(const InputEvent& event) {
    detail::checked([&](Faults& faults) { own_parts_.controls->apply(event, faults); });
  }
  /// Returns whether a live plugin, such as a window, is running.
  bool is_watched() const { return own_parts_.display->is_watched(); }
  /// Draws a layer that appears in every later frame, and replaces any layer of this name. Without
  /// `draw`, it removes that layer.
  void overlay(std::string_view name, FunctionRef<void(Frame&)> draw = {}) {
    detail::checked([&](Faults& faults) { own_parts_.display->overlay(name, draw, faults); });
  }
  /// Returns a picture of the world as it is now. The world needs no renderer for this.
  KeptPicture picture() {
    return KeptPicture(
        *detail::checked([&](Faults& faults) { return own_parts_.display->picture(faults); }));
  }

  /// Sends a picture to a renderer that the program owns. The default picture shows the world as it
  /// is now. The renderer is created from the YAML `setting` on first use, and lasts until `close`
  /// or until the world is destroyed.
  void show(std::string_view setting, const Picture* picture = nullptr) {
    detail::checked([&](Faults& faults) { own_parts_.display->show(setting, picture, faults); });
  }
  void close(std::string_view setting) {
    detail::checked([&](Faults& faults) { own_parts_.display->close(setting, faults); });
  }

  RobotCounts robot_counts() const { return own_parts_.results->robot_counts(); }
  /// Returns "Arrived" once every robot's trip has ended at its goal. Otherwise it returns
  /// "Collision" if a robot has crashed or is colliding on its trip, or else "Running". Before the
  /// first step, it returns the key `world.status`.
  std::string_view status() const { return own_parts_.results->status(); }

 protected:
  struct OwnParts {
    service::Stepping* stepping = nullptr;
    const service::Results* results = nullptr;
    service::Storage* storage = nullptr;
    service::Factory* factory = nullptr;
    service::Display* display = nullptr;
    service::Controls* controls = nullptr;
  };

  Simulation() = default;

  OwnParts own_parts_;

 private:
  template <class Call>
  static std::string gather(const Call& call) {
    std::string text;
    detail::checked([&](Faults& faults) {
      call([&](std::string_view part) { detail::guard(faults, [&] { text += part; }); }, faults);
    });
    return text;
  }
};

}  // namespace paddock
