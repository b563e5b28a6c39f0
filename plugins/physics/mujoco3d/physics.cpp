#include "physics.hpp"

#include <cstring>
#include <paddock/rotation.hpp>

#include "completion.hpp"
#include "contact_marks.hpp"
#include "export.hpp"
#include "top_view.hpp"

namespace mujoco3d {

void Physics::translate(Translation& translation) { complete_entries(translation); }

void Physics::build(Setup& setup) {
  dynamics_ = std::make_unique<Dynamics>(setup.world(), keys);
  dynamics_->follow_world();
  for (const std::unique_ptr<Body>& body : dynamics_->bodies()) {
    if (!body->plan.robot) continue;
    for (const std::string& path : body->plan.robot->inputs) setup.add_input(path);
  }
  poses_ = setup.reading<double>("pose3d", 7);
  twists_ = setup.reading<double>("twist3d", 6);
  door_positions_ = setup.state<double>("door_position");
  tipped_ = setup.state<std::uint8_t>("tipped");
  belt_speeds_ = setup.target<double>("belt_speed", 1, std::nan("")).in("m/s");
  door_targets_ = setup.target<double>("door_open", 1, std::nan(""));
  contact_store_.build(setup);
  setup.offer<Physics3d>(*dynamics_);
  setup.offer<SceneSource>(*this);
  setup.offer(*this);
}

std::string_view Physics::mjcf() {
  mjcf_ = scene_as_mjcf(dynamics_->engine());
  return mjcf_;
}

void Physics::reset(World& /*world*/) {
  contact_store_.clear();
  has_stepped_ = false;
  dynamics_->restart();
  publish_poses();
}

void Physics::objects_changed(World& /*world*/) {
  dynamics_->follow_world();
  publish_poses();
}

void Physics::pre_step(World& world) {
  bool has_changed = dynamics_->follow_world();
  for (const Event& event : world.events()) {
    const Index i = world.index_of(event.object);
    if (event.kind != "teleport" || i == nobody) continue;
    dynamics_->put_back(i);
    has_changed = true;
  }
  if (has_changed) publish_poses();
}

void Physics::apply_targets() {
  for (Index i = 0; const std::unique_ptr<Body>& body : dynamics_->bodies()) {
    const auto wanted = [&](const Channel<double>& target, double otherwise) {
      return std::isfinite(target[i][0]) ? target[i][0] : otherwise;
    };
    const BodyKeys3d& own = body->plan.keys;
    if (own.conveyor) dynamics_->set_belt(i, wanted(belt_speeds_, own.conveyor->speed));
    if (own.door) dynamics_->set_door(i, wanted(door_targets_, own.door->open));
    ++i;
  }
}

void Physics::integrate(Motion& motion) {
  World& world = motion.world();
  const std::span<const std::unique_ptr<Body>> movers =
      dynamics_->bodies().first(world.bodies().moving);
  apply_targets();
  was_tipped_.clear();
  for (const std::unique_ptr<Body>& body : movers)
    was_tipped_.push_back(body->has_tipped() ? 1 : 0);
  dynamics_->step(motion);
  write_back(motion);
  for (Index i = 0; i < movers.size(); ++i) {
    if (was_tipped_[i] == 0 && movers[i]->has_tipped()) world.emit({"tipped", movers[i]->plan.id});
  }
  note_contacts(world);
  has_stepped_ = true;
}

/// A driven body keeps its command, as a limit on acceleration must not hold back a robot that
/// starts slowly. A loose thing's command is its velocity.
void Physics::write_back(Motion& motion) {
  const Motion::State& state = motion.state();
  const std::span<const std::unique_ptr<Body>> movers = dynamics_->bodies().first(state.x.size());
  for (Index i = 0; i < movers.size(); ++i) {
    Body& body = *movers[i];
    if (body.plan.mount == Mount::kinematic) continue;
    const Pose pose =
        body.plan.is_dynamic() ? body.plan.pose_in_plane(body.pose(Body::base)) : body.own.pose;
    state.x[i] = pose.x;
    state.y[i] = pose.y;
    state.theta[i] = pose.theta;
    if (body.plan.is_driven) continue;
    const Twist3 twist = body.twist(Body::base);
    body.own.velocity = {twist.linear.x, twist.linear.y, twist.angular.z};
    for (std::size_t k = 0; k < body.own.velocity.size(); ++k)
      state.last_command[k][i] = body.own.velocity[k];
  }
  motion.moved();
  for (Index i = 0; i < movers.size(); ++i) movers[i]->own.pose = motion.world().bodies().pose(i);
}

void Physics::note_contacts(const World& world) {
  constexpr double least_force = 1;  // N
  const auto is_yielding = [&](Index i) {
    const BodyPlan& plan = dynamics_->bodies()[i]->plan;
    return plan.is_dynamic() && !plan.is_driven;
  };
  touching_pairs_.clear();
  collisions_.clear();
  for (const TouchGatherer::Pair& pair : dynamics_->contacts().pairs()) {
    const Touch& side = pair.side;
    if (side.b == nobody) continue;
    const Vec2 normal{side.normal.x, side.normal.y};
    touching_pairs_.push_back({side.a,
                               side.b,
                               {side.point.x, side.point.y},
                               1 / length(normal) * normal,
                               pair.depth,
                               pair.side_sum / static_cast<double>(dynamics_->substeps())});
    // To push a box or a door is no collision.
    if (side.force > least_force && side.a < world.bodies().moving && !is_yielding(side.a) &&
        !is_yielding(side.b))
      collisions_.push_back({side.a, side.b});
  }
  contact_store_.record(touching_pairs_, world);
}

void Physics::resolve(Motion& motion) {
  const World& world = motion.world();
  if (!has_stepped_) dynamics_->follow_world();
  // 2D tests would take a cube on a table, or an arm that stands there, for a collision.
  is_own_.clear();
  for (const std::unique_ptr<Body>& body : dynamics_->bodies())
    is_own_.push_back(body->plan.is_dynamic() || body->plan.mount == Mount::fixed ? 1 : 0);
  if (!has_stepped_) {
    collisions_.clear();
    for (const CollisionPair& pair : world.collisions()) {
      if (is_own_[pair.a] != 0 || (is_own_[pair.b] != 0 && pair.b < world.bodies().moving))
        collisions_.push_back(pair);
    }
  }
  has_stepped_ = false;
  motion.collide_others(is_own_, flag::robot, collisions_);
  dynamics_->follow_world();  // a 2D robot may have been put back

  const Motion::State& state = motion.state();
  for (Index i = 0; i < state.x.size(); ++i) {
    if (is_own_[i] == 0) continue;
    const Vec3 velocity = dynamics_->bodies()[i]->twist(Body::base).linear;
    state.vx[i] = velocity.x;
    state.vy[i] = velocity.y;
  }
  publish_poses();
}

void Physics::publish_poses() const {
  for (Index i = 0; const std::unique_ptr<Body>& body : dynamics_->bodies()) {
    const Twist3 twist = body->twist(Body::base);
    std::ranges::copy(to_numbers(body->pose(Body::base)), poses_[i].begin());
    put(twist.linear, twists_[i].data(), 0);
    put(twist.angular, twists_[i].data(), 1);
    tipped_[i][0] = body->has_tipped() ? 1 : 0;
    if (body->plan.keys.door)
      door_positions_[i][0] = body->joint(0).position / open_angle(*body->plan.keys.door);
    ++i;
  }
}

void Physics::render(const World& world, Frame& frame) const {
  dynamics_->follow_world();
  for (Index i = 0; const std::unique_ptr<Body>& body : dynamics_->bodies()) {
    draw_from_above(*body, dynamics_->engine(), world.object(i).color, frame);
    ++i;
  }
  if (frame.view().with_contacts || frame.is_live()) draw_contacts(dynamics_->engine(), frame);
}

/// The count of the bodies' numbers, those numbers, and then the contacts.
void Physics::save(ByteSink sink) const {
  dynamics_->follow_world();
  const std::vector<double> numbers = dynamics_->save();
  const std::uint64_t count = numbers.size();
  sink(std::as_bytes(std::span(&count, 1)));
  sink(std::as_bytes(std::span(numbers)));
  contact_store_.save(sink);
}

void Physics::load(std::span<const std::byte> bytes) {
  std::uint64_t count = 0;
  if (bytes.size() < sizeof count) throw Error("its saved state is cut short");
  std::memcpy(&count, bytes.data(), sizeof count);
  bytes = bytes.subspan(sizeof count);
  if (count == 0 || count > bytes.size() / sizeof(double))
    throw Error("its saved state is cut short");
  std::vector<double> numbers(count);
  std::memcpy(numbers.data(), bytes.data(), count * sizeof(double));
  dynamics_->load(numbers);
  contact_store_.load(bytes.subspan(count * sizeof(double)));
}

}  // namespace mujoco3d
