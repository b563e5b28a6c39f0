#include "query.hpp"

#include <paddock/footprint.hpp>
#include <unordered_map>

#include "../roadmap/laying.hpp"

namespace mapf {

GraphQuery::GraphQuery(const FleetQuery& query) : query_(query), first_time_(infinity) {
  for (const FleetProblem::Robot& robot : query.robots)
    first_time_ = std::min(first_time_, robot.start_time);
  if (query.roadmap == nullptr || !query.reservations.empty()) {
    for (const FleetProblem::Robot& robot : query.robots)
      radius_ = std::max(radius_, Footprint(*robot.shape).reach);
  }

  if (const RoadmapProblem* const given = query.roadmap) {
    positions_ = given->positions;
    problem_ = {given->neighbors, given->starts, given->goals, given->allows_rotations};
    if (!query.reservations.empty()) own_ = roadmap::Roadmap(*given);
  } else {
    lay_own_roadmap();
  }
  refuse_shared(problem_.starts, "start");
  refuse_shared(problem_.goals, "goal");
  if (!objection_.empty()) return;

  hold_late_starters();
  for (const FleetProblem::Reservation& reservation : query.reservations) close_for(reservation);
  settle_closures();
}

void GraphQuery::lay_own_roadmap() {
  std::vector<Vec2> landmarks;
  double speed = infinity;
  for (const FleetProblem::Robot& robot : query_.robots) {
    if (!std::isfinite(robot.start.x + robot.start.y + robot.goal.x + robot.goal.y)) {
      objection_ = "a robot has no goal";
      return;
    }
    if (!(robot.speed > 0)) throw Error("a robot's speed must be above 0");
    landmarks.insert(landmarks.end(), {robot.start.position(), robot.goal.position()});
    speed = std::min(speed, robot.speed);
  }
  constexpr double gap = 0.01;  // m
  roadmap::GridLines lines;
  own_ = roadmap::lay(query_.world,
                      {.radius = radius_,
                       .spacing = 2 * std::sqrt(2.0) * radius_,
                       .gap = gap,
                       .filter = query_.filter,
                       .landmarks = landmarks},
                      lines);
  starts_ = connect(&FleetProblem::Robot::start, "start");
  if (objection_.empty()) goals_ = connect(&FleetProblem::Robot::goal, "goal");
  if (!objection_.empty()) return;
  positions_ = own_.positions();
  problem_ = {own_.neighbors(), starts_, goals_};
  step_time_ = std::max(own_.longest_move(), longest_connection_) / speed;
  if (longest_connection_ > 0) first_time_ += step_time_;
}

/// For each robot the nearest place to its start or goal whose way there is its own.
std::vector<Place> GraphQuery::connect(Pose FleetProblem::Robot::*end, std::string_view name) {
  const Geometry& geometry = query_.world.geometry();
  std::vector<Wall> ways;
  for (const FleetProblem::Robot& robot : query_.robots)
    ways.push_back({(robot.*end).position(), (robot.*end).position()});
  std::vector<Place> places;
  for (const FleetProblem::Robot& robot : query_.robots) {
    const Vec2 point = (robot.*end).position();
    Wall& own_way = ways[places.size()];
    const auto is_usable = [&](Place place) {
      const Wall way{point, own_.position(place)};
      const auto is_near = [&](const Wall& other) {
        return &other != &own_way && roadmap::are_within(way, other, 2 * radius_ + touch_distance);
      };
      const Pose from{point.x, point.y, robot.start.theta}, to{way.b.x, way.b.y, from.theta};
      return geometry.sweep(*robot.shape, from, to, query_.filter).object == nobody &&
             std::ranges::none_of(ways, is_near);
    };
    const std::optional<Place> place = own_.nearest(point, 3 * own_.spacing(), is_usable);
    if (!place) {
      objection_ = "the " + std::string(name) + " of robot " + std::to_string(places.size()) +
                   " is too near to an obstacle or to another's";
      return {};
    }
    own_way.b = own_.position(*place);
    longest_connection_ = std::max(longest_connection_, length(own_way.b - point));
    places.push_back(*place);
    connections_.emplace_back(*place, own_way);
  }
  return places;
}

void GraphQuery::refuse_shared(std::span<const Place> places, std::string_view name) {
  std::unordered_map<Place, Robot> owners(places.size());
  for (Robot robot = 0; robot < places.size() && objection_.empty(); ++robot) {
    const auto [owner, is_first] = owners.emplace(places[robot], robot);
    if (is_first) continue;
    objection_ = "robots " + std::to_string(owner->second) + " and " + std::to_string(robot) +
                 " have the same " + std::string(name);
  }
}

/// The last step that begins at or before this time.
Step GraphQuery::step_at(double time) const {
  constexpr double latest = 1e7;
  return static_cast<Step>(std::clamp(std::floor((time - first_time_) / step_time_), -1.0, latest));
}

void GraphQuery::hold_late_starters() {
  const double connecting_time = longest_connection_ > 0 ? step_time_ : 0;
  for (Robot robot = 0; robot < problem_.robot_count(); ++robot) {
    const FleetProblem::Robot& given = query_.robots[robot];
    const double ready = given.start_time + connecting_time;
    if (ready <= first_time_) continue;
    const Step release = step_at(std::nextafter(ready, -infinity)) + 1;
    problem_.releases.resize(problem_.robot_count());
    problem_.releases[robot] = release;
    problem_.horizon = std::max(problem_.horizon, release);
    const Place start = problem_.starts[robot];
    if (connecting_time > 0)
      close_near({given.start.position(), positions_[start]}, 2 * radius_, {1, release}, start);
  }
}

void GraphQuery::close_for(const FleetProblem::Reservation& reservation) {
  if (reservation.path.empty()) return;
  const double distance = radius_ + Footprint(*reservation.shape).reach + touch_distance;
  const auto close = [&](Vec2 from, Vec2 to, Step first, Step last) {
    const Interval when{std::max(first, 0), last};
    close_near({from, to}, distance, when);
    for (const auto& [place, way] : connections_) {
      if (roadmap::are_within(way, {from, to}, distance)) problem_.closed[place].push_back(when);
    }
  };
  const TimedPose first = reservation.path.front(), last = reservation.path.back();
  if (first.time > first_time_)
    close(first.pose.position(), first.pose.position(), 0, step_at(first.time) + 1);
  for (std::size_t k = 1; k < reservation.path.size(); ++k) {
    const TimedPose from = reservation.path[k - 1], to = reservation.path[k];
    const auto position_at = [&](Step step) {
      const double share = (first_time_ + step * step_time_ - from.time) / (to.time - from.time);
      return between(from.pose, to.pose, std::fmin(std::fmax(share, 0), 1)).position();
    };
    for (Step step = step_at(from.time); step <= step_at(to.time); ++step)
      close(position_at(step), position_at(step + 1), step, step + 1);
  }
  close(last.pose.position(), last.pose.position(), step_at(last.time), forever);
}

/// Closes each place from which the first half of a move comes so near to the track.
void GraphQuery::close_near(Wall track, double distance, Interval when, Place spared) {
  problem_.closed.resize(problem_.neighbors.size());
  own_.visit_near(track, distance + own_.longest_move() / 2, [&](Place place) {
    const auto comes_near = [&](Place next) {
      const Vec2 middle = 0.5 * (positions_[place] + positions_[next]);
      return next != spared && roadmap::are_within({positions_[place], middle}, track, distance);
    };
    if (place != spared && std::ranges::any_of(problem_.neighbors[place], comes_near))
      problem_.closed[place].push_back(when);
  });
}

/// Joins the intervals that overlap, and takes out of the graph what never opens again.
void GraphQuery::settle_closures() {
  for (Place place = 0; place < problem_.closed.size(); ++place) {
    std::vector<Interval> joined;
    std::ranges::sort(problem_.closed[place], {}, &Interval::first);
    for (const Interval when : problem_.closed[place]) {
      if (joined.empty() || when.first > joined.back().last + 1) joined.push_back(when);
      joined.back().last = std::max(joined.back().last, when.last);
    }
    for (const Interval when : joined) {
      const Step last_change = when.last == forever ? when.first : when.last;
      problem_.horizon = std::max(problem_.horizon, last_change + 1);
    }
    problem_.closed[place] = std::move(joined);
  }
  if (problem_.closed.empty()) return;

  const auto is_closed_for_good = [&](Place place) {
    return !problem_.closed[place].empty() && problem_.closed[place].back().last == forever;
  };
  for (Robot robot = 0; robot < problem_.robot_count(); ++robot) {
    const Place start = problem_.starts[robot];
    if (problem_.is_closed(start, 0) || is_closed_for_good(start) ||
        is_closed_for_good(problem_.goals[robot]))
      objection_ = "a reservation covers the start or the goal of robot " + std::to_string(robot);
  }
  for (Place place = 0; place < problem_.closed.size(); ++place) {
    if (is_closed_for_good(place)) own_.isolate(place);
  }
  problem_.neighbors = own_.neighbors();
}

/// The last step in which another robot passes the way from this one's last place to its goal.
Step GraphQuery::last_step_near(const Plan& plan, Robot robot) const {
  const Wall way{positions_[problem_.goals[robot]], query_.robots[robot].goal.position()};
  Step last = cost_of(plan[robot]);
  for (const Path& path : plan) {
    for (Step step = cost_of(path); step > last; --step) {
      const Wall move{positions_[place_at(path, step - 1)], positions_[place_at(path, step)]};
      if (roadmap::are_within(move, way, 2 * radius_ + touch_distance)) last = step;
    }
  }
  return last;
}

void GraphQuery::deliver(const Plan& plan) const {
  for (Robot robot = 0; robot < plan.size(); ++robot) {
    const FleetProblem::Robot& given = query_.robots[robot];
    const Path& path = plan[robot];
    TimedPose last{given.start_time, given.start};
    query_.add(robot, last);
    // It goes there in the step that ends at `step`, and waits until then.
    const auto go_to = [&](Vec2 position, Step step) {
      const double arrival = first_time_ + step * step_time_, departure = arrival - step_time_;
      if (position == last.pose.position()) return;
      if (departure > last.time + step_time_ * 1e-9) query_.add(robot, {departure, last.pose});
      last = {arrival, {position.x, position.y, last.pose.theta}};
      query_.add(robot, last);
    };
    const bool has_connections = query_.roadmap == nullptr;
    if (has_connections) go_to(positions_[path.front()], problem_.release_of(robot));
    for (Step step = 1; step <= cost_of(path); ++step) {
      if (place_at(path, step) != place_at(path, step - 1))
        go_to(positions_[place_at(path, step)], step);
    }
    if (has_connections && positions_[path.back()] != given.goal.position())
      go_to(given.goal.position(),
            std::max(last_step_near(plan, robot), problem_.release_of(robot)) + 1);
  }
}

}  // namespace mapf
