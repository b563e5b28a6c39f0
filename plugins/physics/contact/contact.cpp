// Physics in which bodies push each other. docs/guides/contact.md gives the rules.
#include <algorithm>
#include <optional>
#include <utility>

#include "../common/contact_store.hpp"
#include "heaps.hpp"
#include "materials.hpp"
#include "pairs.hpp"
#include "rebound.hpp"

namespace contact {
namespace {

bool is_translation(Axis axis) { return axis == Axis::forward || axis == Axis::leftward; }

/// `velocity` is in the body frame.
double component_on(Axis axis, Velocity velocity) {
  if (axis == Axis::forward) return velocity.linear.x;
  if (axis == Axis::leftward) return velocity.linear.y;
  return axis == Axis::turn_rate ? velocity.spin : 0;
}

/// A driven body's wheels slip before it can push any harder.
double force_of(const Solver& solver, const Pair& pair, double dt) {
  std::optional<double> strongest_grip;  // N, of the driven bodies that move toward the other
  for (const auto& [i, sign] : {std::pair(pair.a, 1), {pair.b, -1}}) {
    const bool approaches = sign * dot(solver.bodies[i].velocity, pair.meeting.normal) > 0;
    if (solver.materials[i].driven && approaches)
      strongest_grip = std::max(strongest_grip.value_or(0), solver.materials[i].grip);
  }
  return std::min(pair.impulse / (dt * dt), strongest_grip.value_or(infinity));
}

class ContactPhysics {
 public:
  void build(Setup& setup) {
    drive_ = setup.state<double>("drive_velocity", Layout{}.command.size(), std::nan(""));
    contact_store_.build(setup);
  }

  void reset(World& world) {
    contact_store_.clear();
    objects_changed(world);
  }

  /// A new object's drive starts at its `velocity`.
  void objects_changed(World& world) {
    is_stale_ = true;
    const Bodies& bodies = world.bodies();
    for (Index i = 0; i < bodies.size; ++i) {
      if (i < bodies.moving && !std::isnan(drive_[i][0])) continue;
      for (std::size_t k = 0; k < drive_[i].size(); ++k)
        drive_[i][k] = k < bodies.last_command.count ? bodies.last_command[k][i] : 0;
    }
  }

  void save(ByteSink sink) const { contact_store_.save(sink); }
  void load(std::span<const std::byte> bytes) { contact_store_.load(bytes); }

  void integrate(Motion& motion) {
    World& world = motion.world();
    const std::size_t count = world.bodies().moving;
    const bool has_jumps = std::ranges::any_of(world.events(), [](const Event& event) {
      return event.kind == "spawn" || event.kind == "teleport";
    });
    if (is_stale_ || has_jumps) describe_bodies(solver_, world);
    is_stale_ = false;
    solver_.has_heaps = false;
    for (Index i = 0; i < count; ++i) {
      solver_.bodies[i] = body_at_rest(world.bodies(), i, solver_.materials[i]);
      if (solver_.materials[i].passive) coast(motion, i);
      else follow_command(motion, i);
    }
    // Bodies that were put down overlapping are parted first, and get no speed from that.
    if (world.clock().step == 0 || has_jumps) {
      solver_.has_heaps = mark_heaps(solver_, world);
      move_and_separate(world);
    }

    const std::span<Vec2> headings = world.scratch<Vec2>(count);
    for (Index i = 0; i < count; ++i) headings[i] = world.bodies().heading(i);
    motion.drive();
    take_velocities(motion, headings);
    move_and_separate(world);
    write_back(motion, headings);
    touching_pairs_.clear();
    for (const Pair& pair : solver_.pairs) {
      if (pair.is_touching())
        touching_pairs_.push_back({pair.a, pair.b, pair.meeting.point, pair.meeting.normal,
                                   pair.depth, force_of(solver_, pair, world.clock().dt)});
    }
    contact_store_.record(touching_pairs_, world);
    has_stepped_ = true;
  }

  void resolve(Motion& motion) {
    if (!has_stepped_) return motion.collide(0);
    has_stepped_ = false;

    stuck_.clear();
    for (const Pair& pair : solver_.pairs) {
      if (pair.meeting.gap < -deep_overlap) stuck_.push_back({pair.a, pair.b});
    }
    add_still_buried(solver_, motion.world(), stuck_);
    motion.report(stuck_);
  }

 private:
  /// The drive follows the command with its lag, and as fast as the wheels' grip allows.
  void follow_command(Motion& motion, Index i) const {
    const Material& material = solver_.materials[i];
    if (!material.layout->driven) return;
    const Table<double> velocity = motion.state().last_command;
    const double dt = motion.world().clock().dt;
    const std::span<double> drive = drive_[i].first(material.layout->command_size());
    double squared_change = 0;  // of the linear velocity, to reach the command
    for (std::size_t k = 0; k < drive.size(); ++k) {
      const double change = velocity[k][i] - drive[k];
      if (is_translation(material.layout->axis(k))) squared_change += change * change;
    }

    // The shares of that change which this step makes.
    const double lag_share = material.drive_lag > dt ? dt / material.drive_lag : 1;
    const double most_change = material.friction * solver_.gravity * dt;  // m/s
    const bool slips = lag_share * lag_share * squared_change > most_change * most_change;
    const double linear_share = slips ? most_change / std::sqrt(squared_change) : lag_share;
    for (std::size_t k = 0; k < drive.size(); ++k) {
      const double share = is_translation(material.layout->axis(k)) ? linear_share : lag_share;
      drive[k] += share * (velocity[k][i] - drive[k]);
      velocity[k][i] = drive[k];
    }
  }

  void coast(Motion& motion, Index i) const {
    const Material& material = solver_.materials[i];
    const Table<double> velocity = motion.state().last_command;
    const double loss = material.friction * solver_.gravity * motion.world().clock().dt;
    const double speed = length({velocity[0][i], velocity[1][i]}), spin = velocity[2][i];
    for (const std::size_t k : {0U, 1U})
      velocity[k][i] = speed > loss ? velocity[k][i] * (1 - loss / speed) : 0;
    if (spin == 0) return;
    const double spin_loss = loss * std::sqrt(material.inverse_inertia / material.inverse_mass);
    velocity[2][i] = std::copysign(std::max(std::abs(spin) - spin_loss, 0.0), spin);
  }

  /// What the kinematics models have done, as the motion of each centroid.
  void take_velocities(Motion& motion, std::span<const Vec2> headings) {
    const Motion::State& state = motion.state();
    const Bodies& bodies = motion.world().bodies();
    const double dt = motion.world().clock().dt;
    for (Index i = 0; i < bodies.moving; ++i) {
      const Material& material = solver_.materials[i];
      Body& body = solver_.bodies[i];
      const Vec2 shift = bodies.position(i) - Vec2{state.previous_x[i], state.previous_y[i]} +
                         rotate(material.centroid, bodies.heading(i) - headings[i]);
      body.velocity = material.passive ? Vec2{state.last_command[0][i], state.last_command[1][i]}
                                       : 1 / dt * shift;
      body.spin = material.passive ? state.last_command[2][i]
                                   : wrap_angle(state.theta[i] - state.previous_theta[i]) / dt;
      body.shift = {};
      body.turn = 0;
    }
  }

  /// Takes the bodies through the step, in substeps so short that none passes the middle of
  /// another.
  void move_and_separate(World& world) {
    constexpr double longest_substep = 0.9;  // of a body's thickness
    constexpr double most_substeps = 64;
    constexpr double longest_push = 4;  // times a body's reach; it bounds the search for pairs
    constexpr std::size_t islands_per_task = 64;
    const std::size_t count = world.bodies().moving;
    const double dt = world.clock().dt;
    const std::span<double> margins = world.scratch<double>(count);
    double longest_move = 0, substeps_needed = 1;
    for (Index i = 0; i < count; ++i) {
      const Body& body = solver_.bodies[i];
      const Material& material = solver_.materials[i];
      const double rim_speed = material.is_disc ? 0 : std::abs(body.spin) * material.reach;
      margins[i] = dt * (length(body.velocity) + rim_speed);
      if (!material.takes_part) continue;
      longest_move = std::max(longest_move, margins[i]);
      substeps_needed =
          std::max(substeps_needed, margins[i] / (longest_substep * material.hull->thickness));
    }
    // A body may be pushed as far as any has moved, and the geometry has it where the step began.
    for (Index i = 0; i < count; ++i) {
      const double push = std::min(longest_move, longest_push * solver_.materials[i].reach);
      margins[i] = std::max(margins[i], push) + solver_.bodies[i].travel + touching_gap;
    }
    find_pairs(solver_, world, margins);
    solver_.find_islands(count);

    const int substeps = static_cast<int>(std::ceil(std::min(substeps_needed, most_substeps)));
    for (int substep = 0; substep < substeps; ++substep) {
      for (Index i = 0; i < count; ++i) solver_.advance(i, dt / substeps);
      world.parallel_for(solver_.island_count(), islands_per_task,
                         [&](std::size_t begin, std::size_t end) {
                           for (std::size_t island = begin; island < end; ++island)
                             solver_.separate(island);
                         });
    }
  }

  /// Writes the poses, and adds the pushes to the stored commands.
  void write_back(Motion& motion, std::span<const Vec2> headings) {
    const Motion::State& state = motion.state();
    const double dt = motion.world().clock().dt;
    const std::span<Velocity> velocities = motion.world().scratch<Velocity>(headings.size());
    for (Index i = 0; i < velocities.size(); ++i) {
      const Body& body = solver_.bodies[i];
      velocities[i] = {body.velocity + 1 / dt * body.shift, body.spin + body.turn / dt};
    }
    rebound(solver_, velocities, motion.world());
    for (Index i = 0; i < velocities.size(); ++i) {
      const Body& body = solver_.bodies[i];
      const Material& material = solver_.materials[i];
      const Vec2 position = body.center - rotate(material.centroid, body.heading);
      state.x[i] = position.x;
      state.y[i] = position.y;
      state.theta[i] = body.theta;
      if (material.passive) {
        state.last_command[0][i] = velocities[i].linear.x;
        state.last_command[1][i] = velocities[i].linear.y;
        state.last_command[2][i] = velocities[i].spin;
        continue;
      }
      const Velocity pushed{unrotate(1 / dt * body.shift, headings[i]), body.turn / dt};
      for (std::size_t k = 0; k < state.last_command.count; ++k)
        state.last_command[k][i] += component_on(material.layout->axis(k), pushed);
    }
    motion.moved();
  }

  Solver solver_;
  ContactStore contact_store_;
  Channel<double> drive_;
  std::vector<TouchingPair> touching_pairs_;
  std::vector<CollisionPair> stuck_;
  bool is_stale_ = true, has_stepped_ = false;
};

}  // namespace
}  // namespace contact

PADDOCK_EXPORT(paddock::physics<contact::ContactPhysics>(
    "contact", "Bodies push each other, with mass, friction and restitution"))
