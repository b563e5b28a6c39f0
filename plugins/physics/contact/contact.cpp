// Physics in which bodies push each other. docs/contact.md gives the rules.
#include <algorithm>

#include "../common/contact_recorder.hpp"
#include "heaps.hpp"
#include "pairs.hpp"
#include "rebound.hpp"

namespace contact {
namespace {

bool is_translation(Axis axis) { return axis == Axis::forward || axis == Axis::leftward; }

/// A driven body's wheels slip before it can push any harder.
double force_of(const Solver& solver, const Pair& pair, double dt) {
  double most = -1;
  for (const auto& [i, sign] : {std::pair(pair.a, 1), {pair.b, -1}}) {
    if (solver.defs[i].driven && sign * dot(solver.bodies[i].velocity, pair.manifold.normal) > 0)
      most = std::max(most, solver.defs[i].grip);
  }
  return std::min(pair.impulse / (dt * dt), most < 0 ? infinity : most);
}

class ContactPhysics {
 public:
  void build(Setup& setup) {
    drive_ = setup.state<double>("drive_velocity", Layout{}.command.size(), std::nan(""));
    recorder_.build(setup);
  }

  void reset(World& world) {
    recorder_.clear();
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

  void save(ByteSink sink) const { recorder_.save(sink); }
  void load(std::span<const std::byte> bytes) { recorder_.load(bytes); }

  void integrate(Motion& motion) {
    World& world = motion.world();
    const std::size_t count = world.bodies().moving;
    const bool has_placements = std::ranges::any_of(world.events(), [](const Event& event) {
      return event.kind == "spawn" || event.kind == "teleport";
    });
    if (is_stale_ || has_placements) describe_bodies(solver_, world);
    is_stale_ = false;
    solver_.has_heaps = false;
    for (Index i = 0; i < count; ++i) {
      solver_.bodies[i] = {
          world.bodies().position(i) + rotate(solver_.defs[i].centroid, world.bodies().heading(i)),
          world.bodies().heading(i), world.bodies().theta[i]};
      if (solver_.defs[i].passive) coast(motion, i);
      else follow_command(motion, i);
    }
    // Bodies that were put down overlapping are parted first, and get no speed from that.
    if (world.clock().step == 0 || has_placements) {
      solver_.has_heaps = mark_heaps(solver_, world);
      advance_all(world);
    }

    const std::span<Vec2> headings = world.scratch<Vec2>(count);
    for (Index i = 0; i < count; ++i) headings[i] = world.bodies().heading(i);
    motion.drive();
    take_velocities(motion, headings);
    advance_all(world);
    write_back(motion, headings);
    pair_contacts_.clear();
    for (const Pair& pair : solver_.pairs) {
      if (pair.touches())
        pair_contacts_.push_back({pair.a, pair.b, pair.manifold.point, pair.manifold.normal,
                                  pair.depth, force_of(solver_, pair, world.clock().dt)});
    }
    recorder_.record(pair_contacts_, world);
    has_stepped_ = true;
  }

  void resolve(Motion& motion) {
    if (!has_stepped_) {
      motion.collide(0);
      return;
    }
    has_stepped_ = false;

    stuck_.clear();
    for (const Pair& pair : solver_.pairs) {
      if (pair.manifold.gap < -deep_overlap) stuck_.push_back({pair.a, pair.b});
    }
    add_still_buried(solver_, motion.world(), stuck_);
    motion.report(stuck_);
  }

 private:
  /// The drive follows the command with its lag, and as fast as the wheels' grip allows.
  void follow_command(Motion& motion, Index i) const {
    const BodyDef& def = solver_.defs[i];
    if (!def.layout->driven) return;
    const Table<double> velocity = motion.state().last_command;
    const double dt = motion.world().clock().dt;
    const double share = def.drive_lag > dt ? dt / def.drive_lag : 1;
    const std::span<double> drive = drive_[i].first(def.layout->command_size());
    double square = 0;
    for (std::size_t k = 0; k < drive.size(); ++k) {
      if (is_translation(def.layout->axis(k)))
        square += (velocity[k][i] - drive[k]) * (velocity[k][i] - drive[k]);
    }
    const double most = def.friction * solver_.gravity * dt;
    const double gripped = share * share * square > most * most ? most / std::sqrt(square) : share;
    for (std::size_t k = 0; k < drive.size(); ++k) {
      const double own_share = is_translation(def.layout->command[k]) ? gripped : share;
      drive[k] += own_share * (velocity[k][i] - drive[k]);
      velocity[k][i] = drive[k];
    }
  }

  /// A passive body slides and spins on, against the floor's friction.
  void coast(Motion& motion, Index i) const {
    const BodyDef& def = solver_.defs[i];
    const Table<double> velocity = motion.state().last_command;
    const double loss = def.friction * solver_.gravity * motion.world().clock().dt;
    const double speed = length({velocity[0][i], velocity[1][i]}), spin = velocity[2][i];
    for (const std::size_t k : {0U, 1U})
      velocity[k][i] = speed > loss ? velocity[k][i] * (1 - loss / speed) : 0;
    if (spin == 0) return;
    const double spin_loss = loss * std::sqrt(def.inverse_inertia / def.inverse_mass);
    velocity[2][i] = std::copysign(std::max(std::abs(spin) - spin_loss, 0.0), spin);
  }

  /// What the kinematics models have done, as the motion of each centroid.
  void take_velocities(Motion& motion, std::span<const Vec2> headings) {
    const Motion::State& state = motion.state();
    const Bodies& bodies = motion.world().bodies();
    const double dt = motion.world().clock().dt;
    for (Index i = 0; i < bodies.moving; ++i) {
      const BodyDef& def = solver_.defs[i];
      Body& body = solver_.bodies[i];
      const Vec2 shift = bodies.position(i) - Vec2{state.previous_x[i], state.previous_y[i]} +
                         rotate(def.centroid, bodies.heading(i) - headings[i]);
      body.velocity =
          def.passive ? Vec2{state.last_command[0][i], state.last_command[1][i]} : 1 / dt * shift;
      body.spin = def.passive ? state.last_command[2][i]
                              : wrap_angle(state.theta[i] - state.previous_theta[i]) / dt;
      body.shift = {};
      body.turn = 0;
    }
  }

  /// Takes the bodies through the step, in parts so short that none passes the middle of another.
  void advance_all(World& world) {
    const std::size_t count = world.bodies().moving;
    const double dt = world.clock().dt;
    const std::span<double> margins = world.scratch<double>(count);
    constexpr double longest_part = 0.9;  // of a body's thickness
    constexpr double most_parts = 64;
    constexpr double longest_push = 4;  // in a body's own reach
    constexpr std::size_t grain = 64;   // islands
    double longest = 0, parts_needed = 1;
    for (Index i = 0; i < count; ++i) {
      const Body& body = solver_.bodies[i];
      const BodyDef& def = solver_.defs[i];

      margins[i] =
          dt * (length(body.velocity) + (def.is_disc ? 0 : std::abs(body.spin) * def.reach));
      if (!def.takes_part) continue;
      longest = std::max(longest, margins[i]);
      parts_needed = std::max(parts_needed, margins[i] / (longest_part * def.hull->thickness));
    }
    // A body may be pushed as far as any has moved, and the geometry has it where the step began.
    for (Index i = 0; i < count; ++i)
      margins[i] = std::max(margins[i], std::min(longest, longest_push * solver_.defs[i].reach)) +
                   solver_.bodies[i].travel + touching_gap;
    find_pairs(solver_, world, margins);
    solver_.find_islands(count);

    const int parts = static_cast<int>(std::ceil(std::min(parts_needed, most_parts)));
    for (int part = 0; part < parts; ++part) {
      for (Index i = 0; i < count; ++i) solver_.advance(i, dt / parts);
      world.parallel_for(solver_.island_count(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t island = begin; island < end; ++island) solver_.separate(island);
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
      const BodyDef& def = solver_.defs[i];
      const Vec2 position = body.center - rotate(def.centroid, body.heading);
      const Vec2 own = unrotate(1 / dt * body.shift, headings[i]);
      state.x[i] = position.x;
      state.y[i] = position.y;
      state.theta[i] = body.theta;
      if (def.passive) {
        state.last_command[0][i] = velocities[i].linear.x;
        state.last_command[1][i] = velocities[i].linear.y;
        state.last_command[2][i] = velocities[i].spin;
        continue;
      }
      for (std::size_t k = 0; k < state.last_command.count; ++k) {
        const Axis axis = def.layout->axis(k);
        double pushed = 0;
        if (axis == Axis::forward) pushed = own.x;
        else if (axis == Axis::leftward) pushed = own.y;
        else if (axis == Axis::turn_rate) pushed = body.turn / dt;
        state.last_command[k][i] += pushed;
      }
    }
    motion.moved();
  }

  Solver solver_;
  ContactRecorder recorder_;
  Channel<double> drive_;  // the command as the drive has so far followed it; NaN for a new object
  std::vector<PairContact> pair_contacts_;
  std::vector<CollisionPair> stuck_;
  bool is_stale_ = true, has_stepped_ = false;
};

}  // namespace
}  // namespace contact

PADDOCK_EXPORT(paddock::physics<contact::ContactPhysics>(
    "contact", "Bodies push each other, with mass, friction and restitution"))
