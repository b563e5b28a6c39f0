// Loading and running worlds: what a tool is handed, and what `make_host` gives a program.
#pragma once

#include <memory>

#include "paddock/plugin.hpp"

namespace paddock {

using TextSink = FunctionRef<void(std::string_view)>;
/// A `TextSink` that drops what it is given.
inline constexpr auto discard = [](std::string_view) {};

/// The parts of a step, in their order.
inline constexpr std::array<std::string_view, 6> phase_names{
    "requests", "behaviors", "kinematics", "collisions", "sensors", "finish"};

/// Counts of robots since the load or the last reset, those that were removed included.
struct RobotCounts {
  std::uint64_t robots = 0, arrived = 0, collided = 0;  ///< After a trip's end, neither counts.
};

struct ResetOptions {
  /// Decides the noise of the run, with the seed. By default it is one more than the last run's.
  std::optional<std::uint64_t> episode;
  /// Keeps what was spawned, removed or set, and puts the objects that are there at their starts.
  bool keep_edits = false;
};

/// A loaded world. One thread at a time may drive it; any number can live in one process.
class Simulation : public World {
 public:
  virtual ~Simulation() = default;

  /// If a plugin fails, this throws. The world then needs a reset, unless that was a behavior:
  /// nothing has moved by then.
  void step(std::uint64_t count = 1) {
    detail::checked([&](Faults& faults) { try_step(count, {}, faults); });
  }

  /// Steps, and adds the seconds spent in each phase to `seconds`. The timing itself costs time.
  void step_timed(std::uint64_t count, std::span<double, phase_names.size()> seconds) {
    detail::checked([&](Faults& faults) { try_step(count, seconds, faults); });
  }

  /// Returns to the world as loaded. Random streams go on, so the next run has other noise.
  void reset(const ResetOptions& options = {}) {
    detail::checked([&](Faults& faults) { try_reset(options, faults); });
  }
  /// Reads the world's file again, with this seed. The renderers stay.
  void reload(std::uint64_t seed) {
    detail::checked([&](Faults& faults) { try_reload(seed, faults); });
  }
  /// Carries out the posted requests now, but for commands, which wait for the step.
  void apply_posted() {
    detail::checked([&](Faults& faults) { try_refresh(false, faults); });
  }
  /// The same, and then brings the flags and the sensors' readings up to date.
  void refresh() {
    detail::checked([&](Faults& faults) { try_refresh(true, faults); });
  }

  /// An independent copy that goes on exactly as this one would, without its external plugins.
  std::unique_ptr<Simulation> clone() const {
    return std::unique_ptr<Simulation>(detail::checked([&](Faults& f) { return try_clone(f); }));
  }

  /// What a headless load with another seed would give, but sooner, as no YAML is parsed again.
  std::unique_ptr<Simulation> with_seed(std::uint64_t seed) const {
    return std::unique_ptr<Simulation>(
        detail::checked([&](Faults& faults) { return try_with_seed(seed, faults); }));
  }

  /// Runs the `shutdown` hooks, which complete the world's output files, and throws if one fails.
  /// The destructor does so silently; after a failure it leaves the renderers out.
  void shutdown() {
    detail::checked([&](Faults& faults) { try_shutdown(faults); });
  }

  /// Of all state and readings.
  std::uint64_t hash() const {
    return detail::checked([&](Faults& faults) { return try_hash(faults); });
  }

  /// Of the world as loaded and the files that shape it, whatever its seed, spelling, looks and
  /// outputs.
  std::uint64_t fingerprint() const {
    return detail::checked([&](Faults& faults) { return try_fingerprint(faults); });
  }
  /// Whether a fingerprint that this release or an earlier one stored is this world's.
  bool has_fingerprint(std::uint64_t stored) const {
    return detail::checked([&](Faults& faults) { return try_has_fingerprint(stored, faults); });
  }

  /// All that has changed since the load, in the format of a state file.
  std::string save() const {
    return gather([&](TextSink sink, Faults& faults) { try_save(sink, faults); });
  }
  /// Goes on from what `save` gave in a world with the same keys and seed. State that is damaged,
  /// newer or another world's is refused before anything changes.
  void restore(std::string_view state) {
    detail::checked([&](Faults& faults) { try_restore(state, faults); });
  }
  /// The world as it was loaded, as one YAML file that needs no `extends` or `set`.
  std::string resolved() const {
    return gather([&](TextSink sink, Faults& faults) { try_resolved(sink, faults); });
  }
  /// The keys that an object was given, but for its name, shape, state and goal, as
  /// `Setup::json_of` writes them. For `nobody`, those of the world as it stands, without its
  /// objects.
  std::string keys_of(Index index) const {
    return gather([&](TextSink sink, Faults& faults) { try_keys_of(index, sink, faults); });
  }
  /// Whether there are robots, and each has arrived or is stopped; a lap of a loop doesn't count.
  /// A plugin's `judge` may overrule that.
  bool done() const {
    return detail::checked([&](Faults& faults) { return try_judge({}, faults); });
  }
  /// Visits what the plugins expect of the run, and how each check stands.
  void checks(FunctionRef<void(const Check&)> visit) const {
    detail::checked([&](Faults& faults) { try_judge(visit, faults); });
  }
  /// Visits the plugins' figures, such as how much of the fog has lifted.
  void metrics(Metrics visit) const {
    detail::checked([&](Faults& faults) { try_measure(visit, faults); });
  }

  /// Makes a planner from YAML, `NAME` or `{name: NAME, ...}`. It lasts as long as the world.
  const Planner& planner(std::string_view setting) {
    return *detail::checked([&](Faults& faults) { return try_planner(setting, faults); });
  }
  /// As `Setup::fan`.
  const Fan& fan(std::size_t count, double angle, double range) {
    return *detail::checked([&](Faults& faults) { return try_fan(count, angle, range, faults); });
  }

  enum class NextAction : std::uint8_t { step, wait, stop };
  /// For a loop that a person may be watching. It carries out their gestures, waits a little if the
  /// run is paused or ahead of the clock, and says what to do next. Once the caller's run
  /// `is_over`, it says stop unless someone has been steering. `intercept` sees each gesture first,
  /// and gives true to keep it from the world.
  NextAction poll_controls(bool is_over, FunctionRef<bool(const InputEvent&)> intercept = {}) {
    return detail::checked(
        [&](Faults& faults) { return try_poll_controls(is_over, intercept, faults); });
  }
  /// Carries out a gesture at once, as `poll_controls` would, but it doesn't pause, pace or end the
  /// run.
  void apply_input(const InputEvent& gesture) {
    detail::checked([&](Faults& faults) { try_apply_input(gesture, faults); });
  }
  /// Whether a live plugin is on.
  virtual bool is_watched() const noexcept = 0;
  /// Draws a layer that every later frame has, in place of the one of that name. Without `draw`,
  /// it takes that layer away.
  void overlay(std::string_view name, FunctionRef<void(Frame&)> draw = {}) {
    detail::checked([&](Faults& faults) { try_overlay(name, draw, faults); });
  }
  /// A picture of the world as it stands, whatever its renderers.
  KeptPicture picture() {
    return KeptPicture(*detail::checked([&](Faults& faults) { return try_picture(faults); }));
  }

  /// Hands a picture, by default of the world as it stands, to a renderer of the program's own.
  /// That is made from the YAML `setting` on first use, and lasts until `close` or the world's end.
  void show(std::string_view setting, const Picture* picture = nullptr) {
    detail::checked([&](Faults& faults) { try_show(setting, picture, faults); });
  }
  void close(std::string_view setting) {
    detail::checked([&](Faults& faults) { try_close(setting, faults); });
  }

  virtual RobotCounts robot_counts() const noexcept = 0;
  /// "Arrived" once every robot's trip has ended at its goal; else "Collision" if a robot has
  /// crashed or collides on its trip; else "Running". Before the first step, the world's `status`.
  virtual std::string_view status() const noexcept = 0;
  virtual int threads() const noexcept = 0;

 protected:
  virtual void try_step(std::uint64_t count, std::span<double> seconds, Faults&) noexcept = 0;
  virtual void try_reset(const ResetOptions&, Faults&) noexcept = 0;
  virtual void try_reload(std::uint64_t seed, Faults&) noexcept = 0;
  virtual void try_refresh(bool with_readings, Faults&) noexcept = 0;
  virtual void try_keys_of(Index, TextSink, Faults&) const noexcept = 0;
  virtual Simulation* try_clone(Faults&) const noexcept = 0;
  virtual Simulation* try_with_seed(std::uint64_t seed, Faults&) const noexcept = 0;
  virtual void try_shutdown(Faults&) noexcept = 0;
  virtual std::uint64_t try_hash(Faults&) const noexcept = 0;
  virtual std::uint64_t try_fingerprint(Faults&) const noexcept = 0;
  virtual void try_save(TextSink, Faults&) const noexcept = 0;
  virtual void try_restore(std::string_view state, Faults&) noexcept = 0;
  virtual void try_resolved(TextSink, Faults&) const noexcept = 0;
  virtual bool try_judge(FunctionRef<void(const Check&)>, Faults&) const noexcept = 0;
  virtual void try_measure(Metrics, Faults&) const noexcept = 0;
  virtual NextAction try_poll_controls(bool is_over, FunctionRef<bool(const InputEvent&)>,
                                       Faults&) noexcept = 0;
  virtual void try_apply_input(const InputEvent&, Faults&) noexcept = 0;
  virtual void try_show(std::string_view setting, const Picture*, Faults&) noexcept = 0;
  virtual void try_close(std::string_view setting, Faults&) noexcept = 0;
  virtual void try_overlay(std::string_view name, FunctionRef<void(Frame&)>, Faults&) noexcept = 0;
  virtual const Picture* try_picture(Faults&) noexcept = 0;
  virtual const Planner* try_planner(std::string_view setting, Faults&) noexcept = 0;
  virtual const Fan* try_fan(std::size_t count, double angle, double range, Faults&) noexcept = 0;
  virtual bool try_has_fingerprint(std::uint64_t stored, Faults&) const noexcept = 0;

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

struct LoadOptions {
  std::size_t size = sizeof(LoadOptions);  ///< Lets later versions add fields.
  std::string_view path;
  std::string_view text;  ///< If given, the world itself; `path` then only names it.
  std::uint64_t seed = 0;
  int threads = 1;      ///< 0 for one on each core. Results don't depend on it.
  bool strict = false;  ///< Makes warnings errors.
  /// Checks the world's external plugins but leaves them out, as a clone does. `renderers` stay.
  bool headless = false;
  std::span<const std::string_view> set;        ///< Each as "dotted.path=value".
  std::span<const std::string_view> renderers;  ///< In place of the world's own.
  TextSink on_warning;          ///< Gets each warning and notice; by default, standard error does.
  std::string_view state_path;  ///< A state file to go on from. Its seed takes the place of `seed`.
  std::string_view state;       ///< If given, the state itself; `state_path` then only names it.
  Grid grid;  ///< If it has cells, the map of a world that names none. Its extent may be empty.
};

/// A row of a parameter table, in words.
struct ParamInfo {
  const Param* param = nullptr;
  std::string_view name;  ///< Dotted if nested.
  std::string_view type, default_value, range;
};

struct PluginInfo {
  Kind kind = Kind::system;
  std::string_view name;
  std::string_view library;  ///< Empty if the program registered it.
};

/// A command-line option's name and one value for it.
struct Argument {
  std::string_view name, value;
};

/// The plugins that can be found, and the way to worlds made of them. Any thread may use it.
/// Callbacks must not throw.
class Host {
 public:
  virtual ~Host() = default;

  /// Throws an `Error` that lists all that is wrong with the world, a line for each.
  std::unique_ptr<Simulation> load(const LoadOptions& options) {
    return std::unique_ptr<Simulation>(
        detail::checked([&](Faults& f) { return try_load(options, f); }));
  }

  /// Adds a plugin that lives in the program itself.
  void add(const Descriptor& descriptor) {
    detail::checked([&](Faults& f) { try_add({.descriptors = &descriptor, .count = 1}, f); });
  }

  /// Lists every plugin by kind and name, and every library that can't be used. It loads nothing.
  virtual void plugins(FunctionRef<void(const PluginInfo&)> visit,
                       TextSink on_broken) const noexcept = 0;

  /// Loads a plugin named "NAME" or "KIND/NAME".
  const Descriptor& plugin(std::string_view name) {
    return *detail::checked([&](Faults& faults) { return try_plugin(name, faults); });
  }

  void describe(const Descriptor& plugin, FunctionRef<void(const ParamInfo&)> visit) {
    detail::checked([&](Faults& faults) { try_describe(plugin, visit, faults); });
  }

  /// Describes the keys of a world file that are the engine's own, table by table: "file",
  /// "entry", "shape", and those that stand beside a plugin's parameters, under its kind's name.
  void describe_keys(FunctionRef<void(std::string_view table, const ParamInfo&)> visit) {
    detail::checked([&](Faults& faults) { try_describe_keys(visit, faults); });
  }

  /// Runs a tool and returns its exit status.
  int run(const Descriptor& tool, std::span<const Argument> arguments) {
    return detail::checked([&](Faults& faults) { return try_run(tool, arguments, faults); });
  }

  /// Fills a struct that has a parameter table from a YAML file of any kind, with the checks that a
  /// world file gets. Its `Setting`s are of no use afterwards.
  template <class Keys>
  void read(std::string_view path, Keys& keys, TextSink on_warning = {}) const {
    detail::checked(
        [&](Faults& faults) { try_read(path, Keys::params, &keys, on_warning, faults); });
  }
  /// Reads a colour as a world file gives it.
  Color color(std::string_view yaml) const {
    return detail::checked([&](Faults& faults) { return try_color(yaml, faults); });
  }

  virtual std::string_view version() const noexcept = 0;
  /// The vector instruction set in use, such as "AVX2".
  virtual std::string_view simd() const noexcept = 0;

 protected:
  virtual Simulation* try_load(const LoadOptions&, Faults&) noexcept = 0;
  virtual void try_add(const Library&, Faults&) noexcept = 0;
  virtual const Descriptor* try_plugin(std::string_view name, Faults&) noexcept = 0;
  virtual void try_describe(const Descriptor&, FunctionRef<void(const ParamInfo&)>,
                            Faults&) noexcept = 0;
  virtual void try_describe_keys(FunctionRef<void(std::string_view, const ParamInfo&)>,
                                 Faults&) noexcept = 0;
  virtual int try_run(const Descriptor&, std::span<const Argument>, Faults&) noexcept = 0;
  virtual void try_read(std::string_view path, std::span<const Param>, void* keys, TextSink,
                        Faults&) const noexcept = 0;
  virtual Color try_color(std::string_view yaml, Faults&) const noexcept = 0;
};

}  // namespace paddock
