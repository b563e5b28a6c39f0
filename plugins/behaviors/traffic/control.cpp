#include "control.hpp"

#include <paddock/status.hpp>

#include <paddock/overlay.hpp>

#include "../../kinematics/standstill.hpp"
#include "following.hpp"
#include "joint_plan.hpp"
#include "outsiders.hpp"
#include "saving.hpp"

namespace traffic {

void Control::build(Setup& setup) {
  setup.offer<Control>(*this);
  setup.offer<Traffic>(*this);
  jam_planner_ = &setup.planner(setup.parse("{name: lacam, max_moves: 500000}"));
}

void Control::reset(World& world) {
  fleet_ = {};
  fleet_.world = &world;
  laid_for_ = {};
  totals_ = {};
  revision_ = 0;
  groups_.clear();
}

void Control::objects_changed(World&) { revision_ = 0; }

void Control::enrol(std::span<const Index> robots, const Settings& settings) {
  if (groups_.empty()) settings_ = settings;
  groups_.push_back(robots);
  settings_.margin = std::max(settings_.margin, settings.margin);
  settings_.patience = std::max(settings_.patience, settings.patience);
  settings_.iterations = std::max(settings_.iterations, settings.iterations);
  settings_.shows_roadmap = settings_.shows_roadmap || settings.shows_roadmap;
  if (settings_.planner == nullptr) settings_.planner = settings.planner;
}

void Control::pre_step(World& world) {
  if (groups_.empty()) settings_ = {};
  follow_world(world);
  groups_.clear();
  stations_.clear();
  if (fleet_.robots.empty()) return;

  watch_outsiders(fleet_);
  for (Member member = 0; member < fleet_.size(); ++member) {
    follow_hold(member);
    follow(fleet_, member);
    follow_goal(member);
    parking_.update_claim(member);
  }
  // Their paces are known once they have decided for the first time.
  if (world.clock().step == 0) return set_legs();

  const auto steps_in_a_second = static_cast<std::uint64_t>(1 / world.clock().dt) + 1;
  if (world.clock().step % steps_in_a_second == 0) queues_.update(fleet_);
  needy_.clear();
  for (Member member = 0; member < fleet_.size(); ++member) {
    parking_.update(member);
    parking_.update_claim(member);
    grant_moves(fleet_, member);
    const Robot& robot = fleet_.robots[member];
    const bool has_way_to_go =
        !robot.route.empty() || (robot.needs_route != 0 && robot.target != no_place);
    if (has_way_to_go && robot.is_movable() && needs_moves(fleet_, member))
      needy_.push_back(member);
  }
  if (settings_.planner != nullptr && totals_.needs_planner != 0) ask_named_planner();
  totals_.joint_plans += right_of_way_.extend_plans(needy_, *jam_planner_);
  set_legs();
}

void Control::follow_world(World& world) {
  fleet_.world = &world;
  // A robot must have some steps in which to show that it moves.
  fleet_.patience = std::max(settings_.patience, 3 * world.clock().dt);
  const bool has_new_objects = revision_ != world.revision();
  if (has_new_objects) {
    std::vector<Index> members;
    for (const std::span<const Index> group : groups_)
      members.insert(members.end(), group.begin(), group.end());
    update_members(fleet_, members);
  }
  if (!fleet_.robots.empty() && (has_new_objects || walls_revision_ != world.geometry().revision()))
    update_roadmap(fleet_, laid_for_, settings_.margin, stations_);
  revision_ = world.revision();
  walls_revision_ = world.geometry().revision();
}

void Control::follow_hold(Member member) {
  Robot& robot = fleet_.robots[member];
  const bool has_crashed = fleet_.world->bodies().is(robot.index, flag::stopped);
  const Hold hold = has_crashed ? Hold::fixed : robot.next_hold;
  robot.next_hold = Hold::none;
  if (hold == robot.hold) return;
  if (hold == Hold::fixed && !robot.is_fixed()) robot.fixed_since = fleet_.now();
  if (robot.hold == Hold::fixed) {
    robot.is_stalled = 0;
    robot.moved_at = fleet_.now();
  }
  robot.hold = hold;
  robot.progress_at = fleet_.now();
  if (hold != Hold::none && robot.mode == Mode::on_roadmap)
    fleet_.cut(member, fleet_.schedule.of(member).granted);
}

void Control::follow_goal(Member member) {
  Robot& robot = fleet_.robots[member];
  const Bodies& bodies = fleet_.world->bodies();
  const Index i = robot.index;
  const bool has_none = std::isnan(bodies.goal_x[i]);
  const Vec2 goal{bodies.goal_x[i], bodies.goal_y[i]};
  if (has_none ? robot.has_goal() : goal != robot.goal.position()) {
    robot.goal = has_none ? RobotState().goal : Pose{goal.x, goal.y};
    fleet_.set_target(member, no_place);
    robot.needs_target = 1;
    robot.reached_at = robot.blocked_since = robot.due_at = infinity;
    robot.waits_at = 0;
    robot.progress_at = robot.retry_at = robot.reroute_at = fleet_.now();
    robot.setbacks = robot.jam_level = 0;
    // Moves by which it makes way for others stand, unless they are many.
    constexpr std::size_t most_kept = 8;
    const Schedule::Itinerary& own = fleet_.schedule.of(member);
    const std::size_t reserve = own.visits.size() - own.granted;
    if (reserve == 1 || reserve > most_kept) fleet_.cut(member, own.granted);
    totals_.needs_planner = 1;
  }
  if (!has_none) robot.goal.theta = bodies.goal_theta[i];
  if (bodies.is(i, flag::arrived)) robot.reached_at = std::min(robot.reached_at, fleet_.now());

  fleet_.end_approach_if_over(member);
}

/// It plans for all once they are on the roadmap, and again after new goals, but not in every step.
void Control::ask_named_planner() {
  const auto is_joining = [](const Robot& robot) {
    return !robot.is_fixed() &&
           (robot.mode == Mode::joining || robot.mode == Mode::waiting_to_join);
  };
  const bool is_first = totals_.planned_at == -infinity;
  if (is_first && fleet_.now() < timeout::first_plan * fleet_.patience &&
      std::ranges::any_of(fleet_.robots, is_joining)) {
    needy_.clear();
    return;
  }
  if (fleet_.now() < totals_.planned_at + fleet_.patience) return;
  totals_.planned_at = fleet_.now();
  totals_.needs_planner = 0;
  if (plan_for_all(fleet_, *settings_.planner, settings_.iterations)) ++totals_.joint_plans;
}

void Control::set_legs() {
  intruders_.clear();
  for (Member member = 0; member < fleet_.size(); ++member) {
    Robot& robot = fleet_.robots[member];
    robot.leg = next_leg(fleet_, member);
    robot.is_braked = 0;
    if (robot.leg.kind == Leg::Kind::drive) robot.drove_at = fleet_.now();
    else if (robot.is_stalled == 0) robot.moved_at = fleet_.now();
    if (robot.route.empty() && (robot.has_reached_goal() || robot.target == no_place)) {
      robot.progress_at = fleet_.now();
      const bool has_settled = fleet_.now() > robot.drove_at + timeout::settled * fleet_.patience;
      if (has_settled) robot.setbacks = robot.jam_level = 0;
    }
    if (robot.is_intruder != 0) intruders_.push_back(member);
    if (robot.is_movable() && robot.blocked_since < infinity && fleet_.is_under_way(member))
      totals_.longest_wait = std::max(totals_.longest_wait, fleet_.now() - robot.progress_at);
  }
  brake_for_outsiders(fleet_, intruders_);
}

/// It works between steps too, when the world may have changed since the last.
Member Control::find_member(const World& world, Index index) const {
  if (revision_ == world.revision()) return fleet_.member_at[index];
  const auto found =
      std::ranges::lower_bound(fleet_.robots, world.bodies().id[index], {}, &Robot::id);
  const bool is_found = found != fleet_.robots.end() && found->id == world.bodies().id[index];
  return is_found ? static_cast<Member>(found - fleet_.robots.begin()) : no_member;
}

bool Control::hold(Index robot, Hold how) noexcept {
  const Member member = find_member(*fleet_.world, robot);
  if (member == no_member) return false;
  Hold& next = fleet_.robots[member].next_hold;
  next = std::max(next, how);
  return true;
}

Vec2 Control::place_at_share(double share) const noexcept {
  const Roadmap& map = fleet_.map();
  const auto any = [](Place) { return true; };
  const std::optional<Place> first =
      fleet_.robots.empty()
          ? std::nullopt
          : map.nearest(fleet_.robots[0].last_pose.position(), 4 * map.spacing(), any);
  if (!first) return {std::nan(""), std::nan("")};
  const std::span<const Place> places = fleet_.floor.places_of_part(fleet_.floor.part_of(*first));
  const auto count = static_cast<double>(places.size());
  return map.position(
      places[static_cast<std::size_t>(std::fmin(std::fmax(share * count, 0), count - 1))]);
}

Member Control::awaited_by(Member member) const {
  const Robot& robot = fleet_.robots[member];
  const Schedule::Itinerary& own = fleet_.schedule.of(member);
  Place next = robot.mode == Mode::waiting_to_join ? robot.joined_place : no_place;
  if (own.granted < own.visits.size()) next = own.visits[own.granted].place;
  else if (!robot.route.empty()) next = robot.ahead(0);
  if (next == no_place) return no_member;
  for (const Schedule::Visit& visit : fleet_.schedule.visits_to(next)) {
    if (visit.member != member) return visit.member;
  }
  return no_member;
}

void Control::tell_status(const StatusQuery& query) const {
  const World& world = query.world;
  const Bodies& bodies = world.bodies();
  const Member member = find_member(world, query.object);
  const bool stands = has_zero_velocity(bodies, query.object);
  if (member == no_member || !stands || bodies.is(query.object, flag::arrived)) return;
  const Robot& robot = fleet_.robots[member];
  if (!robot.has_goal()) return;
  if (robot.is_stalled != 0) return query.report({"stuck", "", true});
  if (robot.is_braked != 0) return query.report({"waiting", "for something in its way"});
  if (robot.leg.kind == Leg::Kind::drive || robot.leg.kind == Leg::Kind::turn) return;
  if (robot.has_way == 0) return query.report({"no path", "", true});
  const Member other = awaited_by(member);
  const Index awaited = other != no_member ? world.index_of(fleet_.robots[other].id) : nobody;
  query.report({"waiting", awaited != nobody ? "for " + std::string(world.object(awaited).name)
                                             : "for its turn"});
}

void Control::trace_path(const World& world, Index index, FunctionRef<void(Pose)> add) const {
  const Member member = find_member(world, index);
  if (member == no_member || fleet_.schedule.of(member).visits.empty()) return;
  const Roadmap& map = fleet_.map();
  const std::vector<Schedule::Visit>& visits = fleet_.schedule.of(member).visits;
  Place here = visits[0].place;
  std::size_t first_point = fleet_.robots[member].corner + 1;
  const auto go_to = [&](Place next) {
    for (std::size_t k = first_point; k <= map.corner_count(here, next) + 1; ++k) {
      const Vec2 point = map.point_of(here, next, k), way = point - map.point_of(here, next, k - 1);
      add({point.x, point.y, std::atan2(way.y, way.x)});
    }
    here = next;
    first_point = 1;
  };
  for (std::size_t k = 1; k < visits.size(); ++k) go_to(visits[k].place);
  for (std::size_t k = 0; k < fleet_.robots[member].route.size(); ++k)
    go_to(fleet_.robots[member].ahead(k));
}

void Control::measure(Metrics report) const {
  report("joint_plans", totals_.joint_plans);
  report("longest_hold_up", totals_.longest_wait);
}

void Control::render(const World&, Frame& frame) const {
  if (!settings_.shows_roadmap) return;
  const Roadmap& map = fleet_.map();
  std::array<std::vector<Vec2>, 2> pieces;  // the open and the closed
  for (Place from = 0; from < map.size(); ++from) {
    for (const Place to : map.neighbors_of(from)) {
      for (std::size_t k = 0; to > from && k <= map.corner_count(from, to); ++k) {
        std::vector<Vec2>& kind = pieces[fleet_.floor.is_closed(from, to) ? 1 : 0];
        kind.insert(kind.end(), {map.point_of(from, to, k), map.point_of(from, to, k + 1)});
      }
    }
  }
  frame.add({Primitive::Form::segments,
             {.line = rgb(0xB8C4D0), .line_width = 0.6F, .layer = 0.2F},
             pieces[0]});
  frame.add({Primitive::Form::segments,
             {.line = overlay::ink, .line_width = 0.6F, .layer = 0.2F},
             pieces[1]});
}

void Control::save(ByteSink sink) const {
  ByteWriter out(sink);
  out.put(totals_);
  save_fleet(out, fleet_, laid_for_);
}

void Control::load(std::span<const std::byte> bytes) {
  ByteReader in(bytes);
  totals_ = in.get<Totals>();
  load_fleet(in, fleet_, laid_for_);
  revision_ = 0;
}

}  // namespace traffic
