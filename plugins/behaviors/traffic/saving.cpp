#include "saving.hpp"

namespace traffic {
namespace {

void require(bool is_so) {
  if (!is_so) ByteReader::fail();
}

bool is_a_position(Vec2 point) { return length(point) < 1e10; }
bool is_a_claim(const Claim& claim) {
  return is_a_position(claim.from) && is_a_position(claim.to) && claim.toll >= 0 &&
         claim.toll < 1e6;
}

void save_roadmap(ByteWriter& out, const Roadmap& map) {
  out.put_list(map.positions());
  out.put_list(map.neighbors());
  out.put(std::uint64_t{map.corners().size()});
  for (const auto& [ends, points] : map.corners()) {
    out.put(std::array{ends.first, ends.second});
    out.put_list<Vec2>(points);
  }
  out.put(std::array{map.spacing(), map.gap()});
}

Roadmap load_roadmap(ByteReader& in) {
  std::vector<Vec2> positions = in.get_list<Vec2>();
  std::vector<Neighbors> neighbors = in.get_list<Neighbors>();
  require(neighbors.size() == positions.size() && std::ranges::all_of(positions, is_a_position));
  for (Place place = 0; place < neighbors.size(); ++place) {
    for (const Place other : neighbors[place])
      require(other < neighbors.size() &&
              (other == place || std::ranges::count(neighbors[other], place) == 1));
  }
  Roadmap::Corners corners;
  for (auto left = in.get<std::uint64_t>(); left > 0; --left) {
    const auto [first, second] = in.get<std::array<Place, 2>>();
    require(first < second && second < positions.size());
    corners[{first, second}] = in.get_list<Vec2>();
  }
  const auto [spacing, gap] = in.get<std::array<double, 2>>();
  require(spacing > 0 && gap >= 0);
  return {std::move(positions), std::move(neighbors), std::move(corners), spacing, gap};
}

/// Whatever is used as a place in an array must lie within it.
void check_robot(const Robot& robot, const Schedule::Itinerary& own, const Roadmap& map) {
  for (const Place place : {robot.target, robot.joined_place, robot.awaited_lane})
    require(place == no_place || place < map.size());
  const bool holds_places = robot.mode == Mode::joining || robot.mode == Mode::on_roadmap ||
                            robot.mode == Mode::waiting_to_leave;
  require(robot.mode <= Mode::leaving && holds_places == !own.visits.empty() &&
          is_a_claim(robot.claim));
  require(own.granted <= own.visits.size() && (own.granted > 0) == holds_places);
  require((!own.has_left || own.granted > 1) && robot.jam_level < 32);
  require(robot.target != no_place || (robot.route.empty() && robot.is_approaching == 0));
  require(holds_places || robot.route.empty());

  std::vector<Place> places;
  for (const Schedule::Visit& visit : own.visits) places.push_back(visit.place);
  places.insert(places.end(), robot.route.rbegin(), robot.route.rend());
  for (std::size_t k = 0; k < places.size(); ++k) {
    require(places[k] < map.size());
    require(k == 0 || (places[k] != places[k - 1] && map.side_of(places[k - 1], places[k]) < 4));
  }
}

}  // namespace

void save_fleet(ByteWriter& out, const Fleet& fleet, const RoadmapInputs& laid_for) {
  out.put(laid_for.lines.area);
  out.put_list<double>(laid_for.lines.xs);
  out.put_list<double>(laid_for.lines.ys);
  out.put(laid_for.walls);
  out.put(std::array{laid_for.radius, laid_for.margin});
  save_roadmap(out, fleet.map());

  out.put(fleet.schedule.next_order());
  out.put(std::uint64_t{fleet.size()});
  for (Member member = 0; member < fleet.size(); ++member) {
    const Schedule::Itinerary& own = fleet.schedule.of(member);
    out.put<RobotState>(fleet.robots[member]);
    out.put_list<Place>(fleet.robots[member].route);
    out.put_list<Schedule::Visit>(own.visits);
    out.put(std::array{own.granted, own.has_left ? 1U : 0U});
  }
  std::vector<Outsider> outsiders = fleet.outsiders;
  for (Outsider& outsider : outsiders) outsider.index = nobody;  // a restored world may have others
  out.put_list<Outsider>(outsiders);
}

void load_fleet(ByteReader& in, Fleet& fleet, RoadmapInputs& laid_for) {
  laid_for.lines = {in.get<Box>(), in.get_list<double>(), in.get_list<double>()};
  laid_for.walls = in.get<std::uint64_t>();
  laid_for.radius = in.get<double>();
  laid_for.margin = in.get<double>();
  const auto map = std::make_shared<const Roadmap>(load_roadmap(in));

  const auto next_order = in.get<std::uint64_t>();
  std::vector<Schedule::Itinerary> itineraries;
  fleet.robots.clear();
  for (auto left = in.get<std::uint64_t>(); left > 0; --left) {
    fleet.robots.push_back({in.get<RobotState>(), in.get_list<Place>()});
    itineraries.push_back(
        {in.get_list<Schedule::Visit>(), in.get<std::uint32_t>(), in.get<std::uint32_t>() != 0});
    check_robot(fleet.robots.back(), itineraries.back(), *map);
  }
  fleet.outsiders = in.get_list<Outsider>();
  require(std::ranges::all_of(fleet.outsiders, is_a_claim, &Outsider::claim));
  fleet.rebuild({map, laid_for.radius}, std::move(itineraries), next_order);
  require(fleet.schedule.is_sound());
}

}  // namespace traffic
