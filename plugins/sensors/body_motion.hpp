// How fast each point of a body moves, which takes its turn rate as well as its velocity.
#pragma once

#include <algorithm>
#include <cstring>
#include <paddock/sdk.hpp>

/// The motion of a rigid body, in the world frame.
struct Twist {
  paddock::Vec2 pivot, velocity;  // a point of the body, and that point's velocity
  double turn_rate = 0;           // rad/s

  paddock::Vec2 velocity_at(paddock::Vec2 point) const {
    const paddock::Vec2 arm = point - pivot;
    return velocity + turn_rate * paddock::Vec2{-arm.y, arm.x};
  }
};

/// The engine knows velocities, but no turn rates: a car's command has none, and a push may add
/// one. So this notes each body's pose before and after a step. Its owner passes on the hooks.
class BodyMotion {
 public:
  void reset() {
    moves_.clear();
    open_step_ = 0;
  }

  void pre_step(const paddock::World& world) {
    const paddock::Bodies& bodies = world.bodies();
    moves_.clear();
    for (const paddock::Index i : world.in_id_order()) {
      if (i < bodies.moving)
        moves_.push_back({to_number(bodies.id[i]), bodies.pose(i), bodies.pose(i)});
    }
    open_step_ = world.clock().step + 1;
  }

  void post_step(const paddock::World& world) {
    for (Move& move : moves_)
      move.to = world.bodies().pose(world.index_of(static_cast<paddock::ObjectId>(move.id)));
    open_step_ = 0;
  }

  void save(paddock::ByteSink sink) const { sink(std::as_bytes(std::span(moves_))); }

  void load(std::span<const std::byte> bytes) {
    reset();
    moves_.resize(bytes.size() / sizeof(Move));
    if (!moves_.empty()) std::memcpy(moves_.data(), bytes.data(), moves_.size() * sizeof(Move));
  }

  /// A body that hasn't turned in a step, as at load, is taken to turn as its command says.
  Twist twist_of(const paddock::World& world, paddock::Index i) const {
    const paddock::Bodies& bodies = world.bodies();
    if (i >= bodies.moving) return {};
    const paddock::Layout& layout = *world.object(i).layout;
    Twist twist{bodies.position(i), {bodies.vx[i], bodies.vy[i]}};
    for (std::size_t k = 0; k < layout.command_size(); ++k) {
      if (layout.axis(k) == paddock::Axis::turn_rate) twist.turn_rate = bodies.last_command[k][i];
    }
    const Move move = last_move(world, i);
    if (move.to.theta == move.from.theta) return twist;

    // Headings don't show whole turns, so those come from the command.
    const double dt = world.clock().dt;
    const double turn = move.to.theta - move.from.theta;
    twist.turn_rate += paddock::wrap_angle(turn - twist.turn_rate * dt) / dt;
    if (layout.driven) return twist;

    // What is pushed turns about its centroid, which may lie far from its origin.
    const paddock::Vec2 centroid = world.geometry().shape(i).centroid;
    const auto centroid_at = [&](paddock::Pose pose) {
      return pose.position() + rotate(centroid, paddock::direction(pose.theta));
    };
    twist.pivot = centroid_at(bodies.pose(i));
    twist.velocity = 1 / dt * (centroid_at(move.to) - centroid_at(move.from));
    return twist;
  }

 private:
  struct Move {
    std::uint64_t id = 0;  // as wide as a double, so that no padding is saved
    paddock::Pose from, to;
  };

  Move last_move(const paddock::World& world, paddock::Index i) const {
    const std::uint64_t id = to_number(world.bodies().id[i]);
    const auto found = std::ranges::lower_bound(moves_, id, {}, &Move::id);
    if (found == moves_.end() || found->id != id) return {};
    const bool is_in_step = open_step_ != 0 && world.clock().step == open_step_;
    return {id, found->from, is_in_step ? world.bodies().pose(i) : found->to};
  }

  std::vector<Move> moves_;      // in the order of their ids
  std::uint64_t open_step_ = 0;  // the step whose `to` poses are still to come, or 0
};

/// The velocities of the points that a fan hits. Neighbouring beams mostly hit one body.
class HitVelocities {
 public:
  HitVelocities(const BodyMotion& motion, const paddock::World& world)
      : motion_(motion), world_(world) {}

  paddock::Vec2 at(paddock::Index body, paddock::Vec2 point) {
    if (body != body_) {
      body_ = body;
      twist_ = motion_.twist_of(world_, body);
    }
    return twist_.velocity_at(point);
  }

 private:
  const BodyMotion& motion_;
  const paddock::World& world_;
  paddock::Index body_ = paddock::nobody;
  Twist twist_;
};
