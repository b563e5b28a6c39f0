// What each kind of plugin is handed when its turn comes.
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
// Objects that name one plugin with equal parameters form a batch, served by one instance. If
// `move`, `decide`, `sense` or a controller's hooks are const, the engine may cut the batch into
// chunks and run them on several threads at once. If it is not, it runs on the stepping thread,
// once a step.
#pragma once

#include <array>

#include "paddock/params.hpp"
#include "paddock/world.hpp"

namespace paddock {

/// What a component of a command means. Behaviors go by this, and never by a model's name.
enum class Axis : std::uint8_t {
  none,
  forward,    ///< m/s along the heading.
  leftward,   ///< m/s to the left of it.
  turn_rate,  ///< rad/s.
  steer,      ///< A steering angle or its rate; positive turns left.
  other
};

/// The sizes of a kinematics model's state and command.
struct Layout {
  std::size_t state_size = 3;     ///< x, y and theta, and what follows them.
  std::array<Axis, 8> command{};  ///< What the first components of a command mean.
  bool driven = true;  ///< If false, no behavior or limit applies and the command persists.
  std::size_t more_commands = 0;  ///< Further components, such as an arm's joints; all `other`.

  constexpr std::size_t command_size() const {
    std::size_t size = 0;
    while (size < command.size() && command[size] != Axis::none) ++size;
    return size + more_commands;
  }
  /// What component `k` means, whatever the command's length.
  constexpr Axis axis(std::size_t k) const {
    if (k < command.size() && command[k] != Axis::none) return command[k];
    return k < command_size() ? Axis::other : Axis::none;
  }
};

/// Some of a batch's objects. Element i of every span belongs to the same object.
struct Chunk : Rows {
  const World& world;
  double dt;
  std::uint64_t step_key;
  const std::uint64_t* object_keys;

  /// Object i's own stream for this plugin and this step; asking again starts it again.
  Random random(std::size_t i) const { return Random(derive_key(step_key, object_keys[i])); }
};

/// For `move`, which advances the state by `dt`, and then for `velocity`, which sets `vx` and `vy`
/// from the new state. Without a `velocity` hook they are the distance covered over `dt`.
struct Drive : Chunk {
  std::span<double> x, y, theta;
  Table<double> extra;               ///< `extra[k][i]` is state k + 3.
  std::span<const double> cos, sin;  ///< Of `theta` as it was when the call began.
  Table<const double> command;       ///< `command[k][i]`, within the object's limits.
  std::span<double> vx, vy;
  /// The elements are then futures of one object that a behavior is trying out. Leave out noise.
  bool is_rollout = false;

  /// Element i's place among `Setup::members`.
  std::size_t row(std::size_t i) const { return is_rollout ? first_row : first_row + i; }
};

struct Guidance;
struct Steering;

/// For `decide`, which fills `command`. Nothing moves until every behavior has decided.
struct Agents : Chunk {
  Index first_index;  ///< Of object 0 in `world.bodies()`; the others follow it.
  std::span<const double> x, y, theta, cos, sin, vx, vy, radius;
  std::span<const double> goal_x, goal_y, goal_theta;  ///< NaN where not given.
  std::span<const double> goal_threshold;
  Table<const double> extra, last_command, vel_min, vel_max, acce;
  Table<double> command;  ///< `command[k][i]`; all zero at first.
  Flags ignored_roles;    ///< What `target_roles` leaves out, for a `Filter`.

  void* kinematics;
  void (*command_for)(void* kinematics, const Steering&, Faults&) noexcept;
  /// Empty, unless a behavior that hands its objects to this one has a path for each to follow.
  std::span<const std::span<const Pose>> paths;
  /// Null, or else one for each of those paths; see paddock/navigation.hpp.
  const Guidance* guidance = nullptr;

  /// Has the kinematics model fill `command` so as to reach these world velocities.
  void steer(std::span<const double> wanted_vx, std::span<const double> wanted_vy) const;
};

/// For a kinematics model's `command_for`, which fills `agents.command`.
struct Steering {
  const Agents& agents;
  std::span<const double> vx, vy;

  /// Object i's wanted velocity in its body frame.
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

/// For a behavior's `path`, which adds the poses that an object has yet to pass, in their order.
struct PathQuery {
  const World& world;
  Index object;
  FunctionRef<void(Pose)> add;
};

/// For a controller. `update` runs once a step, after the behaviors, and may turn targets into
/// commands. `control` runs before each sub-step of the physics, whose length is then `dt`; it sees
/// the clipped commands, and drives actuators through a service of the physics.
struct Control : Chunk {
  std::span<const Index> objects;
  const Bodies& bodies;
  Table<double> command;    ///< `command[k][objects[i]]`
  std::size_t substep = 0;  ///< Counted from 0 in each step.
};

/// For `sense`, which fills the sensor's channels. It also runs at load, after a reset or a
/// refresh, and for objects that have just been added. With a `rate`, `dt` is the time since the
/// reading before.
struct Sensors : Chunk {
  std::span<const Index> carrier;
  const Bodies& bodies;
  const Geometry& geometry;
};

/// For a system's `assign_goals`, which runs just before the behaviors decide.
struct GoalAssignment {
  World& world;
  /// Replaces an object's goals at once, and so clears `flag::arrived`.
  FunctionRef<void(Index, std::span<const Pose>)> set_goals;
};

/// For a system's `command`, which may replace what behaviors and callers have commanded, and then
/// for `limit`, which may hold that back.
struct Commands {
  World& world;
  Table<double> command;  ///< `command[k][index]` for every object that can move.
};

/// One thing that a run is expected to do.
struct Check {
  enum class Result : std::uint8_t { undecided, passed, failed };
  std::string_view name;
  Result result = Result::undecided;
  std::string_view detail;  ///< What went wrong, or what is still awaited.
};

/// For `judge`, which says how the run is going.
struct Verdict {
  enum class Decision : std::uint8_t { none, go_on, end };
  const World& world;
  FunctionRef<void(const Check&)> add;  ///< Empty when only the decision is wanted.
  Decision decision =
      Decision::none;  ///< For `Simulation::done`; `end` wins over another plugin's `go_on`.
};

/// For `measure`, which reports figures about the run so far.
using Metrics = FunctionRef<void(std::string_view name, double value)>;

/// For `respond`. Plugins get an input event in their order, and the live controls get it last.
struct Response {
  enum class Restart : std::uint8_t {
    none,
    reset,
    reload,
    reset_with_edits,
    from_shown_moment,  ///< Drops the steps after the moment that the timeline shows.
    before_last_edit    ///< Undo: takes the run back to just before that edit.
  };

  World& world;  ///< While the timeline shows the past, the controls get a copy at that moment.
  const InputEvent& event;
  bool is_replay = false;  ///< It comes from a recording, so it must not pause or end the run.
  bool taken = false;      ///< Set it to keep the event from the others.
  Restart restart = Restart::none;  ///< Set it to have the engine start the world again.
};

/// What the loop round a world is to do now.
enum class NextAction : std::uint8_t { step, wait, stop };

/// For `pace`, the hook that makes a system the live controls. It decides when steps are taken.
struct Pacing {
  const World& world;
  bool is_over = false;        ///< The caller's run has come to its end.
  bool is_held = false;        ///< A live system is not ready for the step.
  bool has_had_input = false;  ///< Someone has used the controls, at any time.
  bool has_live_view = false;
  NextAction action = NextAction::step;
  double longest_wait = 0;  ///< s; with `wait`, the engine sleeps so long or until input comes.
  bool draws = true;        ///< Whether live renderers get pictures while no input comes.
  std::string_view state;   ///< A literal, such as "Paused", that pictures show for "Running".
};

/// For a map's `generate`.
class MapCanvas {
 public:
  virtual Box extent() const noexcept = 0;
  virtual std::uint64_t seed() const noexcept = 0;
  /// For a map with a scale of its own, before `make_grid`. A world that gives no size takes this.
  virtual void set_extent(Box extent) noexcept = 0;
  /// Adds an open line of zero width.
  virtual void add_wall(std::span<const Vec2> points) noexcept = 0;
  /// Tells of a file that it reads beside those that its parameters name. The world's fingerprint
  /// then covers it, and no output replaces it.
  virtual void add_input(std::string_view path) noexcept = 0;
  /// As `Setup::json_of`, until the next call.
  virtual std::string_view json_of(Setting setting) noexcept = 0;
  /// Gives the map a third dimension, for physics, sensors and pictures. All of it is copied.
  virtual void set_scenery(const Scenery& scenery) noexcept = 0;
  /// The value of a key in the section `world`, for paddock/tree.hpp; or none.
  virtual Setting world_key(std::string_view key) const noexcept = 0;
  /// Tells the user of something that is no mistake, such as a part of a file that is left out.
  virtual void notice(std::string_view message) noexcept = 0;

  /// Free cells that cover the extent, laid out as in `Grid`. Throws if there would be too many.
  std::span<std::uint8_t> make_grid(std::size_t columns, std::size_t rows) {
    return detail::checked([&](Faults& faults) { return try_make_grid(columns, rows, faults); });
  }

 protected:
  ~MapCanvas() = default;

  virtual std::span<std::uint8_t> try_make_grid(std::size_t columns, std::size_t rows,
                                                Faults& faults) noexcept = 0;
};

/// For physics. `integrate` takes the place of a plain `drive()`. `resolve` follows it, and also
/// runs where nothing has moved: after a reset, and with `step_mode: external`.
class Motion {
 public:
  /// Writable arrays over the objects that can move.
  struct State {
    std::span<double> x, y, theta;
    std::span<const double> previous_x, previous_y, previous_theta;
    Table<double> last_command;  ///< The clipped commands, which `drive` will use.
    std::span<double> vx, vy;    ///< `moved` sets them, and physics that knows better may follow.
  };

  virtual World& world() noexcept = 0;
  virtual const State& state() noexcept = 0;
  /// Call this after writing poses, to bring headings and the geometry up to date.
  virtual void moved() noexcept = 0;
  /// Tests every body's way since the step began, and sets `flag::collided`. A body that has one
  /// of the `halting` flags and collides is stopped, and does not pass through what it hit.
  /// Two bodies that both have the role `passing` are not tested and don't stop each other. The
  /// pairs `also` count as colliding, whatever the tests say.
  virtual void collide(Flags halting, Flags passing = 0,
                       std::span<const CollisionPair> also = {}) noexcept = 0;
  /// Moves every body by its kinematics model.
  virtual void drive() noexcept = 0;
  /// For physics with `static constexpr bool has_substeps = true`: runs the controllers' `control`
  /// before a sub-step of `dt` seconds. For other physics the engine does so, once a step.
  virtual void control(std::size_t substep, double dt) noexcept = 0;
  /// In place of `collide`, for physics that has its own tests: just these pairs are colliding.
  virtual void report(std::span<const CollisionPair> pairs) noexcept = 0;
  /// As `collide`, for physics that has its own tests for some objects: those whose item in
  /// `is_own` is not zero. They are never stopped, and if they can move, they collide only as
  /// `also` says.
  virtual void collide_others(std::span<const std::uint8_t> is_own, Flags halting,
                              std::span<const CollisionPair> also) noexcept = 0;

 protected:
  ~Motion() = default;
};

}  // namespace paddock
