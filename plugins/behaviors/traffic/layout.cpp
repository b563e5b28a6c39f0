#include "layout.hpp"

#include <bit>
#include <paddock/footprint.hpp>

namespace traffic {
namespace {

template <class Body>
auto find_by_id(std::vector<Body>& bodies, ObjectId id) {
  const auto found = std::ranges::lower_bound(bodies, id, {}, &Body::id);
  return found != bodies.end() && found->id == id ? found : bodies.end();
}

Robot new_robot(const World& world, Index index) {
  Robot robot;
  robot.id = world.bodies().id[index];
  robot.last_pose = world.bodies().pose(index);
  robot.track_from = robot.track_to = robot.last_pose.position();
  robot.moved_at = robot.progress_at = world.clock().time;
  robot.is_intruder = world.clock().step > 0 ? 1 : 0;
  robot.is_woken = 1;  // it is less in the way on the roadmap
  return robot;
}

std::uint64_t digest_of_walls(const World& world) {
  std::uint64_t digest = 0;
  const auto add = [&](double number) {
    digest = derive_key(digest, std::bit_cast<std::uint64_t>(number));
  };
  const Bodies& bodies = world.bodies();
  for (const Index i : world.in_id_order()) {
    if (i < bodies.moving || bodies.is(i, flag::unobstructed)) continue;
    for (const double number : {bodies.x[i], bodies.y[i], bodies.theta[i]}) add(number);
    for (const Part& part : world.geometry().shape(i).parts) {
      add(part.radius);
      for (const Vec2 point : part.points) {
        add(point.x);
        add(point.y);
      }
    }
  }
  return digest;
}

/// The places of one roadmap on another.
class PlaceMatch {
 public:
  PlaceMatch(const Roadmap& before, const Roadmap& after) : before_(before), after_(after) {}

  Place operator()(Place place) const {
    const auto any = [](Place) { return true; };
    return after_.nearest(before_.position(place), touch_distance, any).value_or(no_place);
  }

  /// How many of these visits it has, with the same straight moves between them.
  std::size_t count_kept(std::span<const Schedule::Visit> visits) const {
    for (std::size_t k = 0; k < visits.size(); ++k) {
      const Place to = (*this)(visits[k].place);
      if (to == no_place) return k;
      if (k == 0) continue;
      const Place from = (*this)(visits[k - 1].place);
      if (after_.side_of(from, to) == 4 || after_.corner_count(from, to) > 0 ||
          before_.corner_count(visits[k - 1].place, visits[k].place) > 0)
        return k;
    }
    return visits.size();
  }

 private:
  const Roadmap &before_, &after_;
};

void move_to(Fleet& fleet, Floor floor, bool keeps_places) {
  const PlaceMatch match(fleet.map(), floor.map());
  for (Member member = 0; member < fleet.size(); ++member) {
    Robot& robot = fleet.robots[member];
    fleet.set_target(member, no_place);
    robot.needs_target = 1;
    const Schedule::Itinerary& own = fleet.schedule.of(member);
    const std::size_t kept = keeps_places ? match.count_kept(own.visits) : 0;
    if (robot.mode == Mode::on_roadmap && kept >= own.granted) {
      fleet.cut(member, kept);
    } else if (robot.mode != Mode::off_roadmap) {
      fleet.take_off_roadmap(member);
      robot.track_from = robot.track_to = fleet.position_of(member);
      robot.is_intruder = 1;
    }
    robot.joined_place = no_place;
  }
  std::vector<Schedule::Itinerary> itineraries;
  for (Member member = 0; member < fleet.size(); ++member) {
    itineraries.push_back(fleet.schedule.of(member));
    for (Schedule::Visit& visit : itineraries.back().visits) visit.place = match(visit.place);
  }
  fleet.rebuild(std::move(floor), std::move(itineraries), fleet.schedule.next_order());
  for (const Robot& robot : fleet.robots) {
    if (robot.is_intruder != 0)
      fleet.cut_near({robot.track_from, robot.track_to}, fleet.floor.closing_distance(robot.reach));
  }
}

}  // namespace

void update_members(Fleet& fleet, std::span<const Index> members) {
  const World& world = *fleet.world;
  const Bodies& bodies = world.bodies();
  fleet.member_at.assign(bodies.size, no_member);
  fleet.reach_at.resize(bodies.moving);
  for (const Index index : members) fleet.member_at[index] = 0;

  std::vector<Robot> robots;
  std::vector<Schedule::Itinerary> itineraries;
  std::vector<Outsider> outsiders;
  for (const Index index : world.in_id_order()) {
    if (index >= bodies.moving) continue;
    const double reach = Footprint(world.geometry().shape(index)).reach;
    fleet.reach_at[index] = reach;
    if (fleet.member_at[index] != no_member) {
      const auto known = find_by_id(fleet.robots, bodies.id[index]);
      const bool is_new = known == fleet.robots.end();
      itineraries.push_back(
          is_new ? Schedule::Itinerary{}
                 : fleet.schedule.of(static_cast<Member>(known - fleet.robots.begin())));
      fleet.member_at[index] = static_cast<Member>(robots.size());
      robots.push_back(is_new ? new_robot(world, index) : std::move(*known));
      robots.back().index = index;
      robots.back().reach = reach;
    } else if (!bodies.is(index, flag::unobstructed)) {
      const auto known = find_by_id(fleet.outsiders, bodies.id[index]);
      const Outsider fresh{{}, bodies.position(index), world.clock().time, reach, bodies.id[index]};
      outsiders.push_back(known == fleet.outsiders.end() ? fresh : *known);
      outsiders.back().index = index;
      outsiders.back().reach = reach;
    }
  }
  fleet.robots = std::move(robots);
  fleet.outsiders = std::move(outsiders);
  fleet.rebuild({fleet.floor.shared_map(), fleet.floor.radius()}, std::move(itineraries),
                fleet.schedule.next_order());
}

void update_roadmap(Fleet& fleet, RoadmapInputs& laid_for, double margin,
                    std::span<const Vec2> stations) {
  const World& world = *fleet.world;
  constexpr double least_radius = 0.01;  // m, for points
  double radius = std::max(laid_for.radius, least_radius);
  std::vector<Vec2> landmarks;
  constexpr std::size_t weight_of_station = 3;  // against a start or a goal
  for (const Vec2 station : stations) landmarks.insert(landmarks.end(), weight_of_station, station);
  for (const Robot& robot : fleet.robots) {
    radius = std::max(radius, robot.reach);
    landmarks.push_back(world.bodies().position(robot.index));
    for (const Pose goal : world.goals(robot.index)) landmarks.push_back(goal.position());
  }
  const std::uint64_t walls = digest_of_walls(world);
  const bool keeps_lines = radius == laid_for.radius && margin == laid_for.margin;
  if (keeps_lines && walls == laid_for.walls) return;

  if (!keeps_lines) laid_for.lines = {};
  laid_for = {std::move(laid_for.lines), walls, radius, margin};
  constexpr double usual_margin = 0.25;  // of the radius
  const roadmap::Request request{.radius = radius,
                                 .spacing = 2 * radius,
                                 .gap = margin > 0 ? margin : usual_margin * radius,
                                 .filter = {.skip = flag::unobstructed | flag::mobile},
                                 .landmarks = landmarks,
                                 .with_passages = true};
  move_to(fleet, {std::make_shared<Roadmap>(roadmap::lay(world, request, laid_for.lines)), radius},
          keeps_lines);
}

}  // namespace traffic
