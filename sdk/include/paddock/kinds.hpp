// What each kind of plugin is handed when its turn comes.
//
//   kind        must have                    may have
//   kinematics  layout, move(Drive)          velocity(Drive), command_for(Steering)
//   behavior    decide(Agents)
//   sensor      sense(Sensors)
//   map         generate(MapCanvas)
//   planner     plan(PlanQuery)
//   physics     resolve(Motion)              integrate(Motion)
//   system                                   limit(Commands), bool ready()
//   renderer    draw(Picture)                bool ready()
//   tool        int run(Host)
//
// Objects that name one plugin with equal parameters form a batch, served by one instance. If
// `move`, `decide` or `sense` is const, the engine may cut the batch into chunks and run them on
// several threads at once. If it is not, it runs on the stepping thread, once a step.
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
  std::size_t state_size = 3;  ///< x, y and theta, and what follows them.
  std::array<Axis, 8> command{};
  bool driven = true;  ///< If false, no behavior or limit applies and the command persists.

  constexpr std::size_t command_size() const {
    std::size_t size = 0;
    while (size < command.size() && command[size] != Axis::none) ++size;
    return size;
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
  Table<double> extra;                ///< `extra[k][i]` is state k + 3.
  std::span<const double> cos, sin;   ///< Of `theta` as it was when the call began.
  std::span<const double> wheelbase;  ///< From the shape, or 0.
  Table<const double> command;        ///< `command[k][i]`, within the object's limits.
  std::span<double> vx, vy;
};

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

/// For `sense`, which fills the sensor's channels. It also runs at load, after a reset or a
/// refresh, and for objects that have just been added.
struct Sensors : Chunk {
  std::span<const Index> carrier;
  const Bodies& bodies;
  const Geometry& geometry;
};

/// For a system's `limit`, which may change what behaviors and callers have commanded.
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

/// For `respond`. Plugins get a gesture in their order, and the engine's own controls get it last.
struct Response {
  World& world;
  const InputEvent& gesture;
  bool taken = false;  ///< Set it to keep the gesture from the others.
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

  /// Free cells that cover the extent, laid out as in `Grid`. Throws if there would be too many.
  std::span<std::uint8_t> make_grid(std::size_t columns, std::size_t rows) {
    return detail::checked([&](Faults& faults) { return try_make_grid(columns, rows, faults); });
  }

 protected:
  ~MapCanvas() = default;

  virtual std::span<std::uint8_t> try_make_grid(std::size_t columns, std::size_t rows,
                                                Faults& faults) noexcept = 0;
};

/// For a planner's `plan`, which adds the path from start to goal, or nothing if there is none.
struct PlanQuery {
  const World& world;
  const Shape& shape;
  Pose start, goal;  ///< The goal's theta is NaN if any will do.
  Filter filter;
  std::uint64_t seed;
  FunctionRef<void(Pose)> add;
  FunctionRef<void(Vec2, Vec2)>
      show;  ///< If set, it takes the steps that were tried, for a picture.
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
  /// In place of `collide`, for physics that has its own tests: just these pairs are colliding.
  virtual void report(std::span<const CollisionPair> pairs) noexcept = 0;

 protected:
  ~Motion() = default;
};

}  // namespace paddock
