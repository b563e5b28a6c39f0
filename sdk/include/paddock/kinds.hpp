// The arguments that the engine passes to the hooks of each kind of plugin.
//
//   kind        must have                    may have
//   kinematics  layout, move(Drive)          velocity(Drive), command_for(Steering)
//   behavior    decide(Agents)               path(PathQuery)
//   controller  one of these two:            update(Control), control(Control)
//   sensor      sense(Sensors)
//   map         generate(MapCanvas)
//   planner     one of these two:            plan(PlanQuery), plan_fleet(FleetQuery)
//   physics     resolve(Motion)              integrate(Motion), translate(Translation)
//   system                                   assign_goals(GoalAssignment), command(Commands),
//                                            limit(Commands), bool ready(), paint(World, Frame),
//                                            pace(Pacing)
//   renderer    draw(Picture)                bool ready()
//   keys        section                      see keys.hpp
//   translator                               see tree.hpp
//   tool        int run(Host)
//
// Objects that name the same plugin with equal parameters form a batch, and one instance of the
// plugin serves the batch. If `move`, `decide`, `sense` or a controller's hooks are const, the
// engine may split the batch into chunks and run them on several threads at once. A hook that is
// not const runs on the stepping thread, for the whole batch.
#pragma once

#include <array>

#include "paddock/params.hpp"
#include "paddock/world.hpp"

namespace paddock {

/// The meaning of one component of a command. Behaviors rely on this, never on a model's name.
enum class Axis : std::uint8_t {
  none,
  forward,    ///< The speed along the heading, in m/s.
  leftward,   ///< The speed to the left of the heading, in m/s.
  turn_rate,  ///< The rate of turning, in rad/s.
  steer,      ///< A steering angle or its rate; positive turns left.
  other
};

/// The sizes of a kinematics model's state and command.
struct Layout {
  std::size_t state_size = 3;     ///< The number of state values, including x, y and theta.
  std::array<Axis, 8> command{};  ///< What the first components of a command mean.
  bool driven = true;  ///< If false, no behavior or limit applies and the command persists.
  /// The number of further components, such as an arm's joints. Their axis is `Axis::other`.
  std::size_t more_commands = 0;

  constexpr std::size_t command_size() const {
    std::size_t size = 0;
    while (size < command.size() && command[size] != Axis::none) ++size;
    return size + more_commands;
  }
  /// Returns the meaning of component `k`, or `Axis::none` if the command is shorter.
  constexpr Axis axis(std::size_t k) const {
    if (k < command.size() && command[k] != Axis::none) return command[k];
    return k < command_size() ? Axis::other : Axis::none;
  }
};

/// Consecutive objects of a batch. Element i of every span belongs to the same object.
struct Chunk : Rows {
  const World& world;
  double dt;
  std::uint64_t step_key;
  const std::uint64_t* object_keys;

  /// Returns object i's random stream for this plugin and step. Each call restarts the stream.
  Random random(std::size_t i) const { return Random(derive_key(step_key, object_keys[i])); }
};

/// The argument of a kinematics model's `move` and `velocity` hooks. `move` advances the state by
/// `dt` seconds. `velocity` then sets `vx` and `vy` from the new state. Without a `velocity` hook,
/// they are the displacement divided by `dt`.
struct Drive : Chunk {
  std::span<double> x, y, theta;
  Table<double> extra;               ///< `extra[k][i]` is state k + 3.
  std::span<const double> cos, sin;  ///< The cosine and sine of `theta` when the call began.
  /// `command[k][i]` is component k for object i, clipped to the object's limits.
  Table<const double> command;
  std::span<double> vx, vy;
  /// True if the elements are possible futures of one object, which a behavior is trying out. The
  /// model should then add no noise.
  bool is_rollout = false;

  /// Returns the position of element i in `Setup::members`.
  std::size_t row(std::size_t i) const { return is_rollout ? first_row : first_row + i; }
};

struct Guidance;
struct Steering;

/// The argument of a behavior's `decide` hook, which fills `command`. Nothing moves until every
/// behavior has decided.
struct Agents : Chunk {
  Index first_index;  ///< The index of object 0 in `world.bodies()`. The other objects follow it.
  std::span<const double> x, y, theta, cos, sin, vx, vy, radius;
  /// The current goal. Missing values are NaN.
  std::span<const double> goal_x, goal_y, goal_theta;
  std::span<const double> goal_threshold;
  Table<const double> extra, last_command, vel_min, vel_max, acce;
  Table<double> command;  ///< `command[k][i]` is component k for object i. It starts at zero.
  Flags ignored_roles;    ///< The roles that `target_roles` excludes, for `Filter::skip`.

  void* kinematics;
  void (*command_for)(void* kinematics, const Steering&, Faults&) noexcept;
  /// A path for each object to follow. It is empty unless a delegating behavior supplies paths.
  std::span<const std::span<const Pose>> paths;
  /// One `Guidance` for each of `paths`, or null. See paddock/navigation.hpp.
  const Guidance* guidance = nullptr;

  /// Asks the kinematics model to fill `command` so as to reach these velocities, which are in m/s
  /// in the world frame.
  void steer(std::span<const double> wanted_vx, std::span<const double> wanted_vy) const;
};

/// The argument of a kinematics model's `command_for` hook, which fills `agents.command`.
struct Steering {
  const Agents& agents;
  std::span<const double> vx, vy;

  /// Returns object i's wanted velocity in its body frame, in m/s.
  Vec2 in_body_frame(std::size_t i) const {
    return unrotate({vx[i], vy[i]}, {agents.cos[i], agents.sin[i]});
  }
};

inline void Agents::steer(std::span<const double> wanted_vx,
                          std::span<const double> wanted_vy) const {
  if (command_for == nullptr) throw Error("the kinematics model has no command_for hook");
  detail::checked([&](Faults& faults) {
    command_for(kinematics, {*this, wanted_vx, wanted_vy}, faults);
  });
}

/// The argument of a behavior's `path` hook, which adds an object's remaining poses in order.
struct PathQuery {
  const World& world;
  Index object;
  FunctionRef<void(Pose)> add;
};

/// The argument of a controller's hooks. `update` runs once per step, after the behaviors, and may
/// turn targets into commands. `control` runs before each physics sub-step, and `dt` is then the
/// length of the sub-step. It sees the clipped commands, and drives actuators through a service of
/// the physics plugin.
struct Control : Chunk {
  std::span<const Index> objects;
  const Bodies& bodies;
  Table<double> command;    ///< `command[k][objects[i]]` is component k for object i.
  std::size_t substep = 0;  ///< The number of the sub-step, from 0 in each step.
};

/// The argument of a sensor's `sense` hook, which fills the sensor's channels. The hook also runs
/// at load, after a reset or a refresh, and for newly added objects. If the sensor has a `rate`,
/// `dt` is the time since the previous reading.
struct Sensors : Chunk {
  std::span<const Index> carrier;
  const Bodies& bodies;
  const Geometry& geometry;
};

/// The argument of a system's `assign_goals` hook, which runs just before the behaviors decide.
struct GoalAssignment {
  World& world;
  /// Replaces an object's goals at once, and so clears `flag::arrived`.
  FunctionRef<void(Index, std::span<const Pose>)> set_goals;
};

/// The argument of a system's `command` and `limit` hooks. `command` runs first, and may replace
/// the commands of behaviors and callers. `limit` runs next, and may restrict them.
struct Commands {
  World& world;
  Table<double> command;  ///< `command[k][index]` is component k for an object that can move.
};

/// One thing that a run is expected to do.
struct Check {
  enum class Result : std::uint8_t { undecided, passed, failed };
  std::string_view name;
  Result result = Result::undecided;
  std::string_view detail;  ///< What went wrong, or what is still awaited.
};

/// The argument of the `judge` hook, which reports whether the run is done and how its checks
/// stand.
struct Verdict {
  enum class Decision : std::uint8_t { none, go_on, end };
  const World& world;
  /// Reports a check. It is empty if the caller wants only the decision.
  FunctionRef<void(const Check&)> add;
  /// Overrides `Simulation::done`. If plugins disagree, `end` wins over `go_on`.
  Decision decision = Decision::none;
};

/// The argument of the `measure` hook, which calls it once for each metric of the run so far.
using Metrics = FunctionRef<void(std::string_view name, double value)>;

/// The argument of the `respond` hook. Plugins get each input event in their usual order, and the
/// live controls get it last.
struct Response {
  enum class Restart : std::uint8_t {
    none,
    reset,
    reload,
    reset_with_edits,
    from_shown_moment,  ///< Drops the steps after the moment that the timeline shows.
    before_last_edit    ///< Undoes the last edit, by going back to just before it.
  };

  /// While the timeline shows the past, the live controls get a copy of the world at that moment.
  World& world;
  const InputEvent& event;
  /// True if the event comes from a recording. It must then not pause or end the run.
  bool is_replay = false;
  bool taken = false;               ///< Set this to hide the event from later plugins.
  Restart restart = Restart::none;  ///< Set this to restart the world.
};

/// What the loop that runs a world should do next.
enum class NextAction : std::uint8_t { step, wait, stop };

/// The argument of the `pace` hook, which decides when steps are taken. A system with this hook
/// acts as the live controls.
struct Pacing {
  const World& world;
  bool is_over = false;        ///< The caller's run has come to its end.
  bool is_held = false;        ///< A live system is not ready for the step.
  bool has_had_input = false;  ///< Someone has used the controls, at any time.
  bool has_live_view = false;
  NextAction action = NextAction::step;
  /// With `NextAction::wait`, the engine sleeps for this many seconds or until input arrives.
  double longest_wait = 0;
  bool draws = true;  ///< Whether live renderers get pictures while no input comes.
  /// A string literal, such as "Paused", that pictures show instead of "Running".
  std::string_view state;
};

/// The argument of a map's `generate` hook, which puts a grid, walls or scenery on it.
class MapCanvas {
 public:
  virtual Box extent() const noexcept = 0;
  virtual std::uint64_t seed() const noexcept = 0;
  /// Sets the extent of a map that has its own scale, in m. Call it before `make_grid`. A world
  /// that gives no size takes this extent.
  virtual void set_extent(Box extent) noexcept = 0;
  /// Adds a wall, which is an open polyline of zero width.
  virtual void add_wall(std::span<const Vec2> points) noexcept = 0;
  /// Registers a file that the map reads but that its parameters don't name. The world's
  /// fingerprint then covers the file, and no output may overwrite it.
  virtual void add_input(std::string_view path) noexcept = 0;
  /// Returns a setting as JSON, like `Setup::json_of`. The text is valid until the next call.
  virtual std::string_view json_of(Setting setting) noexcept = 0;
  /// Gives the map 3D solids, for physics, sensors and pictures. The engine copies all the data.
  virtual void set_scenery(const Scenery& scenery) noexcept = 0;
  /// Returns the value of a key in the section `world`, or an empty `Setting`. Read it with
  /// paddock/tree.hpp.
  virtual Setting world_key(std::string_view key) const noexcept = 0;
  /// Shows a notice that is not an error, for example that a part of a file was skipped.
  virtual void notice(std::string_view message) noexcept = 0;

  /// Returns a grid of free cells that covers the extent, laid out as in `Grid`. Throws if there
  /// would be too many cells.
  std::span<std::uint8_t> make_grid(std::size_t columns, std::size_t rows) {
    return detail::checked([&](Faults& faults) { return try_make_grid(columns, rows, faults); });
  }

 protected:
  ~MapCanvas() = default;

  virtual std::span<std::uint8_t> try_make_grid(std::size_t columns, std::size_t rows,
                                                Faults& faults) noexcept = 0;
};

/// The argument of a physics plugin's hooks. `integrate` moves the bodies; without that hook, the
/// engine calls `drive`. `resolve` runs next, and handles collisions. It also runs when nothing has
/// moved: after a reset, and with `step_mode: external`.
class Motion {
 public:
  /// Writable arrays over the objects that can move.
  struct State {
    std::span<double> x, y, theta;
    std::span<const double> previous_x, previous_y, previous_theta;
    Table<double> last_command;  ///< The clipped commands, which `drive` will use.
    /// The velocities, in m/s. `moved` sets them, and the physics may overwrite them afterwards.
    std::span<double> vx, vy;
  };

  virtual World& world() noexcept = 0;
  virtual const State& state() noexcept = 0;
  /// Call this after writing poses, to bring headings and the geometry up to date.
  virtual void moved() noexcept = 0;
  /// Tests each body's motion in this step for collisions, and sets `flag::collided`. A colliding
  /// body that has one of the `halting` flags is stopped, and does not pass through what it hit.
  /// Two bodies that both have the role `passing` are not tested and don't stop each other. The
  /// pairs in `also` always count as colliding.
  virtual void collide(Flags halting, Flags passing = 0,
                       std::span<const CollisionPair> also = {}) noexcept = 0;
  /// Moves every body by its kinematics model.
  virtual void drive() noexcept = 0;
  /// Runs the controllers' `control` hooks before a sub-step of `dt` seconds. Call it only from
  /// physics with `static constexpr bool has_substeps = true`. For other physics, the engine runs
  /// those hooks once per step.
  virtual void control(std::size_t substep, double dt) noexcept = 0;
  /// Declares that exactly these pairs collide. Physics with its own collision tests calls this
  /// instead of `collide`.
  virtual void report(std::span<const CollisionPair> pairs) noexcept = 0;
  /// Works like `collide`, but the physics tests some objects itself: those whose item in `is_own`
  /// is not zero. These objects are never stopped. If they can move, they collide only as `also`
  /// says.
  virtual void collide_others(std::span<const std::uint8_t> is_own, Flags halting,
                              std::span<const CollisionPair> also) noexcept = 0;

 protected:
  ~Motion() = default;
};

}  // namespace paddock
