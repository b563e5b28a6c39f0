#include "pursuit.hpp"

#include "aim.hpp"
#include "safety.hpp"

namespace planning {
namespace {

constexpr double widest_bearing = 0.7;  // rad; beyond it, what can turn on the spot does so first
constexpr double least_reach = 0.1;     // m, so that the heading of a tiny robot still counts

}  // namespace

Pursuit::Pursuit(const Task& task, const Reference& reference, std::optional<double> lookahead_time)
    : task_(task),
      reference_(reference),
      time_(lookahead_time.value_or(reference.response_time)),
      speed_(0) {
  if (reference.is_turn_on_the_spot()) return;
  speed_ = reference.speed_at(0);
  speed_ = std::min(speed_, speed_for_room_ahead());
  if (!task.guidance.stops_at_end || task.is_car()) return;
  // What is beside the end still has some way to go.
  const double to_end = length(task.path.back().position() - task.pose.position());
  if (to_end > reference.length() && to_end < lookahead_for(task.mobility().speed))
    speed_ = std::max(speed_, std::min(reference.speed_to_stop_in(to_end), to_end / time_));
  speed_ = std::min(speed_, task.mobility().speed);
}

double Pursuit::speed_for_room_ahead() const {
  constexpr double usable_share = 0.5;      // of its brakes
  constexpr double creeping = 0.1;          // m/s
  constexpr double shortest_stride = 0.05;  // m
  constexpr double least_delay = 1e-3;      // s; keeps the speed finite for instant brakes
  const Mobility& mobility = task_.mobility();
  const double deceleration = usable_share * mobility.deceleration,
               delay = mobility.lag / usable_share + least_delay;
  const double needed = speed_ * speed_ / (2 * deceleration) + speed_ * delay;  // m
  if (mobility.slides || needed < shortest_stride) return infinity;
  const std::span<const Obstacle> near = task_.obstacles_within(needed);
  const Vec2 way = reference_.gear * direction(task_.pose.theta);
  for (double room = shortest_stride; room < needed;) {
    const Vec2 place = task_.pose.position() + room * way;
    const double gap =
        task_.footprint.least_gap({place.x, place.y, task_.pose.theta}, near, needed);
    if (gap <= 0) return std::max(stoppable_speed(room, deceleration, delay), creeping);
    room += std::max(gap, shortest_stride);
  }
  return infinity;
}

double Pursuit::lookahead_for(double speed) const {
  const double off_path = length(task_.path.front().position() - task_.pose.position());
  constexpr double share_of_reach = 0.25, share_of_turning_radius = 0.2;
  constexpr double shortest = 1e-3;                                               // m
  double least = std::max(share_of_reach * task_.footprint.reach, 2 * off_path);  // m
  if (task_.is_car()) {
    // It must be able to turn onto the path and straighten out within that distance.
    const double radius = task_.mobility().turning_radius;
    least = std::max(share_of_turning_radius * radius, 3 * std::sqrt(off_path * radius));
  }
  return std::max({speed * time_, least, shortest});
}

Pose Pursuit::carrot_at(double lookahead) const {
  const Pose end = task_.path.back();
  const Vec2 to_end = end.position() - task_.pose.position();
  const bool aims_at_end =
      task_.guidance.stops_at_end && !task_.is_car() && lookahead > reference_.length();
  if (!aims_at_end || to_end == Vec2{}) return reference_.at(lookahead);
  const Vec2 beyond = task_.pose.position() + lookahead / length(to_end) * to_end;
  return {beyond.x, beyond.y, end.theta};
}

double Pursuit::bearing_of(Vec2 point) const {
  const Vec2 way =
      unrotate(point - task_.pose.position(), reference_.gear * direction(task_.pose.theta));
  return std::atan2(way.y, way.x);
}

bool Pursuit::must_face_its_way() const {
  return task_.mobility().turning == Mobility::Turning::on_the_spot && !task_.mobility().slides;
}

bool Pursuit::needs_precision() const {
  if (reference_.is_turn_on_the_spot()) return true;
  const double approach = std::max(task_.is_car() ? task_.mobility().turning_radius : 0,
                                   task_.footprint.reach + task_.speed() * time_);  // m
  if (task_.guidance.stops_at_end && reference_.length() < approach) return true;
  constexpr double widest_for_sampling = 1.5 * widest_bearing;  // rad
  return must_face_its_way() && std::abs(bearing_of(carrot().position())) > widest_for_sampling;
}

Command Pursuit::command_at(double speed) const {
  const Base& base = task_.base;
  const Mobility& mobility = task_.mobility();
  double lookahead = lookahead_for(speed);
  if (must_face_its_way()) {
    // On a curve the carrot has a bearing that the turn rate makes up for. Beyond that it slows.
    constexpr double share_of_turn_rate = 0.4, least_speed_share = 0.1;
    constexpr double widest_at_full_speed = 0.7 * widest_bearing;  // rad
    const double usual =
        std::min(share_of_turn_rate * mobility.turn_rate * time_, widest_at_full_speed);
    const double bearing = std::abs(bearing_of(carrot_at(lookahead).position()));
    speed *=
        std::clamp((widest_bearing - bearing) / (widest_bearing - usual), least_speed_share, 1.0);
  }

  constexpr double most_steps = 12, rounding = 1e-9;
  const double time = lookahead / speed;
  const double steps = std::min(std::ceil(time / task_.dt() - rounding), most_steps);
  Aim aim{.steps = static_cast<std::size_t>(steps),
          .dt = std::max(task_.dt(), time / steps),
          .heading_weight = task_.turns_freely() ? std::max(task_.footprint.reach, least_reach) : 0,
          .least = base.least,
          .most = base.most};
  lookahead = speed * steps * aim.dt;
  aim.target = carrot_at(lookahead);
  if (base.layout.axis(0) == Axis::forward && !mobility.slides) {
    aim.least[0] = std::max(aim.least[0], -mobility.speed);
    aim.most[0] = std::min(aim.most[0], mobility.speed);
    aim.guess[0] = reference_.gear * speed;
    if (base.layout.axis(1) == Axis::steer) aim.guess[1] = task_.steering_angle();
    // Where the first component is the speed itself, only the steering is left to find.
    constexpr std::size_t pose_size = 3;
    const bool has_hidden_state = base.layout.state_size > pose_size && !task_.is_car();
    if (!has_hidden_state) aim.least[0] = aim.most[0] = reference_.gear * speed;
  }
  const Command command = within_speed(task_, command_toward(task_, aim));
  return base.layout.axis(1) == Axis::steer ? held_for_steering(command) : command;
}

Command Pursuit::held_for_steering(Command command) const {
  const Base& base = task_.base;
  const bool is_rate = task_.mobility().steers_by_rate;
  const double change =
      std::abs(is_rate ? command[1] * task_.dt() : command[1] - task_.steering_angle());
  const double delay = task_.dt() + change / (is_rate ? base.most[1] : base.acce[1]);  // s
  // Its heading may go wrong by this much meanwhile. At full lock the angle is about a radian.
  constexpr double heading_error = 0.03;  // rad
  const double most = heading_error * task_.mobility().turning_radius / (change * delay);
  command[0] = std::clamp(command[0], -most, most);
  return command;
}

double Pursuit::turn_left_to_do() const {
  const std::span<const Pose> path = task_.path;
  double angle = wrap_angle(path[0].theta - task_.pose.theta);
  for (std::size_t k = 1; k < path.size(); ++k)
    angle += wrap_angle(path[k].theta - path[k - 1].theta);
  return angle;
}

Command Pursuit::turn_on_the_spot(double angle) const {
  const Mobility& mobility = task_.mobility();
  constexpr double usable_share = 0.6, most_turn = 1;  // rad in a step
  const double braking_time =
      mobility.turning_time / (usable_share * mobility.turn_rate);  // s^2/rad
  const double dt = task_.dt(), size = std::abs(angle);
  const double rate = 2 * size / (dt + std::sqrt(dt * dt + 2 * size * braking_time));
  const double turn = std::min({rate * dt, mobility.turn_rate * dt, most_turn});
  constexpr double heading_share = 0.1;  // of its usual weight, as keeping its place counts more
  const Aim aim{
      .target = {task_.pose.x, task_.pose.y, task_.pose.theta + std::copysign(turn, angle)},
      .dt = dt,
      .heading_weight = heading_share * std::max(task_.footprint.reach, least_reach),
      .least = task_.base.least,
      .most = task_.base.most};
  return command_toward(task_, aim);
}

double Pursuit::speed_among_movers(double wanted) const {
  constexpr double horizon = 3, interval = 0.15;  // s
  constexpr double comfortable_gap = 0.2;         // m
  const std::span<Obstacle> movers =
      task_.agents.world.scratch<Obstacle>(task_.guidance.obstacles.size());
  std::size_t count = 0;
  const Vec2 position = task_.pose.position(), way = carrot().position() - position;
  for (const Obstacle& obstacle : task_.guidance.obstacles) {
    // Slowing down is no help against what comes from behind.
    if (obstacle.velocity == Vec2{} || dot(obstacle.a - position, way) < 0) continue;
    movers[count] = obstacle;
    ++count;
  }
  if (count == 0) return wanted;

  double best = wanted, widest = -infinity;
  for (const double share : {1.0, 0.7, 0.4, 0.0}) {
    double gap = comfortable_gap;
    for (int k = 1; k * interval <= horizon; ++k) {
      const Pose pose = reference_.at(std::min(share * wanted * k * interval, reference_.length()));
      for (const Obstacle& mover : movers.first(count))
        gap = task_.footprint.least_gap(pose, std::array{predicted(mover, k * interval)}, gap);
    }
    if (gap == comfortable_gap) return share * wanted;
    if (gap > widest + comfortable_gap / 2) {
      widest = gap;
      best = share * wanted;
    }
  }
  return best;
}

Command Pursuit::command() const {
  const auto if_safe = [&](const Command& command) {
    return can_stop_after(task_, command) ? command : stop_or_evade(task_);
  };
  if (reference_.is_turn_on_the_spot()) {
    const bool spins = task_.mobility().turning == Mobility::Turning::on_the_spot;
    return spins ? if_safe(turn_on_the_spot(turn_left_to_do())) : stop_or_evade(task_);
  }
  const double bearing = bearing_of(carrot().position());
  if (must_face_its_way() && std::abs(bearing) > widest_bearing)
    return if_safe(turn_on_the_spot(bearing));

  const double speed = speed_among_movers(speed_);
  if (speed == 0) return stop_or_evade(task_);
  Command command{};
  for (const double share : {1.0, 0.6, 0.3, 0.1}) {
    command = command_at(share * speed);
    if (can_stop_after(task_, command)) return command;
  }
  // It can't drive on as it stands, but it may turn itself or its wheels.
  if (task_.turns_freely())
    return if_safe(turn_on_the_spot(wrap_angle(carrot().theta - task_.pose.theta)));
  if (task_.base.layout.axis(0) != Axis::forward || task_.mobility().slides)
    return stop_or_evade(task_);
  command[0] = 0;
  if (must_face_its_way() && task_.base.last[0] == 0) command = turn_on_the_spot(bearing);
  return if_safe(command);
}

}  // namespace planning
