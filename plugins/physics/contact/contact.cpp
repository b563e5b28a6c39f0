// Physics in which bodies push each other. docs/guides/contact.md gives the rules.
#include <algorithm>
#include <utility>

#include "../common/contact_store.hpp"
#include "heaps.hpp"
#include "materials.hpp"
#include "pairs.hpp"
#include "rebound.hpp"

namespace contact {
namespace {

bool is_translation(Axis axis) { return axis == Axis::forward || axis == Axis::leftward; }

/// A driven body's wheels slip before it can push any harder.
double force_of(const Solver& solver, const Pair& pair, double dt) {
  double most = -1;
  for (const auto& [i, sign] : {std::pair(pair.a, 1), {pair.b, -1}}) {
    if (solver.materials[i].driven &&
        sign * dot(solver.bodies[i].velocity, pair.meeting.normal) > 0)
      most = std::max(most, solver.materials[i].grip);
  }
  return std::min(pair.impulse / (dt * dt), most < 0 ? infinity : most);
}

class ContactPhysics {
 public:
  void build(Setup& setup) {
    drive_ = setup.state<double>("drive_velocity", Layout{}.command.size(), std::nan(""));
    ledger_.build(setup);
  }

  void reset(World& world) {
    ledger_.clear();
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

  void save(ByteSink sink) const { ledger_.save(sink); }
  void load(std::span<const std::byte> bytes) { ledger_.load(bytes); }

  void integrate(Motion& motion) {
    World& world = motion.world();
    const std::size_t count = world.bodies().moving;
    const bool has_jumps = std::ranges::any_of(world.events(), [](const Event& event) {
      return event.kind == "spawn" || event.kind == "teleport";
    });
    if (std::exchange(is_stale_, false) || has_jumps) describe_bodies(solver_, world);
    solver_.has_heaps = false;
    for (Index i = 0; i < count; ++i) {
      solver_.bodies[i] = {world.bodies().position(i) +
                               rotate(solver_.materials[i].centroid, world.bodies().heading(i)),
                           world.bodies().heading(i), world.bodies().theta[i]};
      if (solver_.materials[i].passive) coast(motion, i);
      else power(motion, i);
    }
    // Bodies that were put down overlapping are parted first, and get no speed from that.
    if (world.clock().step == 0 || has_jumps) {
      solver_.has_heaps = mark_heaps(solver_, world);
      travel(world);
    }

    const std::span<Vec2> headings = world.scratch<Vec2>(count);
    for (Index i = 0; i < count; ++i) headings[i] = world.bodies().heading(i);
    motion.drive();
    take_velocities(motion, headings);
    travel(world);
    give_back(motion, headings);
    presses_.clear();
    for (const Pair& pair : solver_.pairs) {
      if (pair.collisions())
        presses_.push_back({pair.a, pair.b, pair.meeting.point, pair.meeting.normal, pair.depth,
                            force_of(solver_, pair, world.clock().dt)});
    }
    ledger_.record(presses_, world);
    has_stepped_ = true;
  }

  void resolve(Motion& motion) {
    if (!std::exchange(has_stepped_, false)) return motion.collide(0);

    stuck_.clear();
    for (const Pair& pair : solver_.pairs) {
      if (pair.meeting.gap < -deep_overlap) stuck_.push_back({pair.a, pair.b});
    }
    add_still_buried(solver_, motion.world(), stuck_);
    motion.report(stuck_);
  }

 private:
  /// The drive follows the command with its lag, and as fast as the wheels' grip allows.
  void power(Motion& motion, Index i) const {
    const Material& material = solver_.materials[i];
    if (!material.layout->driven) return;
    const Table<double> velocity = motion.state().last_command;
    const double dt = motion.world().clock().dt,
                 share = material.drive_lag > dt ? dt / material.drive_lag : 1;
    const std::span<double> drive = drive_[i].first(material.layout->command_size());
    double square = 0;
    for (std::size_t k = 0; k < drive.size(); ++k) {
      if (is_translation(material.layout->axis(k)))
        square += (velocity[k][i] - drive[k]) * (velocity[k][i] - drive[k]);
    }
    const double most = material.friction * solver_.gravity * dt,
                 gripped = share * share * square > most * most ? most / std::sqrt(square) : share;
    for (std::size_t k = 0; k < drive.size(); ++k) {
      velocity[k][i] = drive[k] += (is_translation(material.layout->axis(k)) ? gripped : share) *
                                   (velocity[k][i] - drive[k]);
    }
  }

  void coast(Motion& motion, Index i) const {
    const Material& material = solver_.materials[i];
    const Table<double> velocity = motion.state().last_command;
    const double loss = material.friction * solver_.gravity * motion.world().clock().dt;
    const double speed = length({velocity[0][i], velocity[1][i]}), spin = velocity[2][i];
    for (const std::size_t k : {0U, 1U})
      velocity[k][i] = speed > loss ? velocity[k][i] * (1 - loss / speed) : 0;
    if (spin != 0)
      velocity[2][i] = std::copysign(
          std::max(std::abs(spin) - loss * std::sqrt(material.per_inertia / material.per_mass),
                   0.0),
          spin);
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

  /// Takes the bodies through the step, in parts so short that none passes the middle of another.
  void travel(World& world) {
    const std::size_t count = world.bodies().moving;
    const double dt = world.clock().dt;
    const std::span<double> margins = world.scratch<double>(count);
    double longest = 0, haste = 1;
    for (Index i = 0; i < count; ++i) {
      const Body& body = solver_.bodies[i];
      const Material& material = solver_.materials[i];

      margins[i] = dt * (length(body.velocity) +
                         (material.is_disc ? 0 : std::abs(body.spin) * material.reach));
      if (!material.takes_part) continue;
      longest = std::max(longest, margins[i]);
      haste = std::max(haste, margins[i] / (0.9 * material.hull->thickness));
    }
    // A body may be pushed as far as any has moved, and the geometry has it where the step began.
    for (Index i = 0; i < count; ++i)
      margins[i] = std::max(margins[i], std::min(longest, 4 * solver_.materials[i].reach)) +
                   solver_.bodies[i].travel + touching_gap;
    find_pairs(solver_, world, margins);
    solver_.find_islands(count);

    const int parts = static_cast<int>(std::ceil(std::min(haste, 64.0)));
    for (int part = 0; part < parts; ++part) {
      for (Index i = 0; i < count; ++i) solver_.advance(i, dt / parts);
      world.parallel_for(solver_.island_count(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t island = begin; island < end; ++island) solver_.separate(island);
      });
    }
  }

  /// Writes the poses, and adds the pushes to the stored commands.
  void give_back(Motion& motion, std::span<const Vec2> headings) {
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
      const Vec2 position = body.center - rotate(material.centroid, body.heading),
                 own = unrotate(1 / dt * body.shift, headings[i]);
      state.x[i] = position.x;
      state.y[i] = position.y;
      state.theta[i] = body.theta;
      if (material.passive) {
        state.last_command[0][i] = velocities[i].linear.x;
        state.last_command[1][i] = velocities[i].linear.y;
        state.last_command[2][i] = velocities[i].spin;
        continue;
      }
      for (std::size_t k = 0; k < state.last_command.count; ++k) {
        const Axis axis = material.layout->axis(k);
        state.last_command[k][i] += axis == Axis::forward     ? own.x
                                    : axis == Axis::leftward  ? own.y
                                    : axis == Axis::turn_rate ? body.turn / dt
                                                              : 0;
      }
    }
    motion.moved();
  }

  Solver solver_;
  Ledger ledger_;
  Channel<double> drive_;
  std::vector<Press> presses_;
  std::vector<CollisionPair> stuck_;
  bool is_stale_ = true, has_stepped_ = false;
};

}  // namespace
}  // namespace contact

PADDOCK_EXPORT(paddock::physics<contact::ContactPhysics>(
    "contact", "Bodies push each other, with mass, friction and restitution"))
