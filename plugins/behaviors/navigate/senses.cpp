#include "senses.hpp"

#include <bit>
#include <paddock/text.hpp>
#include <paddock/tree.hpp>

namespace navigation {
namespace {

bool is_word(Setting setting, std::string_view word) {
  return setting && node_of(setting)->is_scalar() &&
         equal_ignoring_case(node_of(setting)->text, word);
}

std::uint64_t hash_of(std::span<const float> ranges) {
  std::uint64_t hash = 0;
  for (const float range : ranges) hash = 31 * hash + std::bit_cast<std::uint32_t>(range);
  return hash;
}

}  // namespace

void Senses::build(Setup& setup, bool maps_by_default, bool is_team) {
  is_team_ = is_team;
  if (is_word(map_choice, "sensed") || (!map_choice && maps_by_default)) {
    source_ = Source::lidar;
    ranges_ = setup.input<float>("ranges");
    view_ = setup.input<double>(view::channel);
  } else if (map_choice && !is_word(map_choice, "known")) {
    source_ = Source::mapper;
    setup.sensor(map_choice);
    map_points_ = setup.input<double>("map_points");
  }
  estimates_pose_ = pose_choice && !is_word(pose_choice, "exact");
  if (!estimates_pose_) return;
  setup.sensor(pose_choice);
  estimated_pose_ = setup.input<double>("estimated_pose");
  if (source_ != Source::truth) return;
  ranges_ = setup.input<float>("ranges", Setup::Need::optional);
  view_ = setup.input<double>(view::channel, Setup::Need::optional);
}

std::span<Belief* const> Senses::update(const Agents& agents) {
  const Bodies& bodies = agents.world.bodies();
  of_agents_.clear();
  for (std::size_t i = 0; i < agents.size; ++i) {
    const Index robot = agents.first_index + static_cast<Index>(i);
    Belief& belief = beliefs_[bodies.id[robot]];
    of_agents_.push_back(&belief);
    belief.robot = robot;
    belief.pose = bodies.pose(robot);
    belief.has_pose = true;
    if (estimates_pose_) {
      const std::span<const double> estimate = estimated_pose_.of(agents, i);
      if (estimate.size() < 3)
        throw Error("the channel 'estimated_pose' must hold x, y and theta", "pose");
      belief.pose = {estimate[0], estimate[1], estimate[2]};
      // The sensor of a robot that has just been added first reads after this step.
      const bool has_read = belief.marks.steps > 0 || agents.world.clock().step == 0;
      belief.has_pose = has_read && std::isfinite(estimate[0] + estimate[1] + estimate[2]);
    }
    belief.marks.steps += 1;
    if (!has_own_map()) continue;
    constexpr double usual_resolution = 0.05;  // m
    const double cell = resolution.value_or(std::max(usual_resolution, agents.radius[i] / 10));
    belief.map = &maps_.try_emplace(is_team_ ? nobody : bodies.id[robot], cell).first->second;
  }

  const std::size_t grain = is_team_ || !has_own_map() ? agents.size : 2;  // robots
  agents.world.parallel_for(agents.size, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      Belief& belief = *of_agents_[i];
      if (source_ == Source::lidar && belief.has_pose) take_scan(agents, i, belief);
      if (source_ == Source::mapper) belief.map->assign(map_points_.of(agents, i));
    }
  });
  return of_agents_;
}

void Senses::take_scan(const Agents& agents, std::size_t i, Belief& belief) const {
  const Scan scan = Scan::of(belief.pose, ranges_.of(agents, i), view_.of(agents, i));
  constexpr double nearly_all_round = 1.9 * pi;
  belief.sees_all_round = scan.angle > nearly_all_round;
  // A lidar with a low rate repeats its scan, which then doesn't belong to this pose.
  const std::uint64_t hash = hash_of(scan.ranges);
  const bool has_hits = std::ranges::min(scan.ranges) < static_cast<float>(scan.range_max);
  if (hash == belief.marks.scan_hash && has_hits) return;
  belief.marks.scan_hash = hash;

  const double now = agents.world.clock().time;
  belief.tracker.update(scan, now);

  // What is near counts in every step. The rest of the map can wait until the view has changed.
  constexpr double cells_to_move = 8, angle_to_turn = 0.2, time_to_wait = 1;  // rad; s
  constexpr double near_range = 2;                                            // m beyond the robot
  Belief::Marks& marks = belief.marks;
  const double shift = length(scan.pose.position() - marks.seen_from.position());
  const double turn = std::abs(wrap_angle(scan.pose.theta - marks.seen_from.theta));
  const bool is_whole = shift >= cells_to_move * belief.map->resolution() ||
                        (turn >= angle_to_turn && !belief.sees_all_round) ||
                        now - marks.seen_at >= time_to_wait;
  const double range = is_whole ? scan.range_max : near_range + 2 * agents.radius[i];

  std::vector<Obstacle> team;
  append_team(agents, belief, range, team);
  const auto is_no_member = [&](Vec2 hit) {
    constexpr double spare = 0.1;  // m, for noise
    return std::ranges::none_of(
        team, [&](const Obstacle& member) { return distance_between(hit, member) < spare; });
  };
  belief.map->add(scan, range, team.empty() ? FunctionRef<bool(Vec2)>() : is_no_member);
  if (!is_whole) return;
  belief.map->mark_seen(scan);
  marks.seen_from = scan.pose;
  marks.seen_at = now;
}

void Senses::append_team(const Agents& agents, const Belief& belief, double distance,
                         std::vector<Obstacle>& obstacles) const {
  if (!is_team_) return;
  const World& world = agents.world;
  const Bodies& bodies = world.bodies();
  const Filter others{belief.robot, flag::fixed | flag::unobstructed};
  world.geometry().neighbors(bodies.position(belief.robot), distance, others, [&](Index other) {
    if (other - agents.first_index >= agents.size) return;
    const Shape& shape = world.geometry().shape(other);
    const Vec2 center = world.center_of(other);
    obstacles.push_back({center, center, shape.radius, {bodies.vx[other], bodies.vy[other]}, true});
  });
}

void Senses::trust_scan(const Agents& agents, const Belief& belief, double distance,
                        std::vector<Obstacle>& obstacles) const {
  const std::size_t i = belief.robot - agents.first_index;
  if (ranges_.of(agents, i).empty() || view_.of(agents, i).empty()) return;
  const Scan scan = Scan::of(belief.pose, ranges_.of(agents, i), view_.of(agents, i));
  const Vec2 sensor = scan.pose.position();
  // Further walls stay, as parts of them may be hidden.
  constexpr double beyond_its_width = 0.3;  // m
  const double nearby = std::min(2 * agents.radius[i] + beyond_its_width, scan.range_max);
  std::erase_if(obstacles, [&](const Obstacle& obstacle) {
    const Vec2 way = Wall{obstacle.a, obstacle.b}.nearest_to(sensor) - sensor;
    const double bearing = wrap_angle(std::atan2(way.y, way.x) - scan.pose.theta);
    return !obstacle.can_move && std::abs(bearing) < scan.angle / 2 && length(way) < nearby;
  });
  scan.for_each_beam([&](std::size_t k, Vec2 way) {
    const double range = scan.ranges[k];
    constexpr double widest = 0.05;  // m
    const double half_spacing = std::min(range * scan.step() / 2, widest);
    const Vec2 hit = sensor + range * way;
    if (scan.is_hit(k) && range < distance) obstacles.push_back({hit, hit, half_spacing});
  });
}

void Senses::gather(const Agents& agents, const Belief& belief, double distance, Filter filter,
                    std::vector<Obstacle>& obstacles) const {
  obstacles.clear();
  const Vec2 position = belief.pose.position();
  if (belief.map == nullptr) {
    for_each_obstacle(agents.world, position, distance, filter,
                      [&](const Obstacle& obstacle) { obstacles.push_back(obstacle); });
    if (estimates_pose_) trust_scan(agents, belief, distance, obstacles);
    return;
  }
  const Vec2 reach{distance, distance};
  belief.map->for_each_spot({position - reach, position + reach}, [&](const SensedMap::Spot& spot) {
    const Vec2 offset = spot.center - position;
    if (dot(offset, offset) < distance * distance)
      obstacles.push_back({spot.center, spot.center, spot.radius, {}, spot.is_transient});
  });
  belief.tracker.append_movers(agents.world.clock().time, obstacles);
  append_team(agents, belief, distance, obstacles);
}

void Senses::clear() {
  beliefs_.clear();
  maps_.clear();
}

void Senses::forget_removed(const World& world) {
  const auto is_gone = [&](const auto& entry) {
    return entry.first != nobody && world.index_of(entry.first) == nobody;
  };
  std::erase_if(beliefs_, is_gone);
  std::erase_if(maps_, is_gone);
}

void Senses::save(ByteWriter& out) const {
  out.put(std::uint64_t{beliefs_.size()});
  for (const auto& [id, belief] : beliefs_) {
    out.put(id);
    out.put(belief.marks);
    belief.tracker.save(out);
  }
  out.put(std::uint64_t{maps_.size()});
  for (const auto& [id, map] : maps_) {
    out.put(id);
    map.save(out);
  }
}

void Senses::load(ByteReader& in) {
  clear();
  for (auto left = in.get<std::uint64_t>(); left > 0; --left) {
    Belief& belief = beliefs_[in.get<ObjectId>()];
    belief.marks = in.get<Belief::Marks>();
    belief.tracker.load(in);
  }
  for (auto left = in.get<std::uint64_t>(); left > 0; --left) {
    const auto id = in.get<ObjectId>();
    SensedMap map(1);  // the saved resolution replaces this one
    map.load(in);
    maps_.insert_or_assign(id, std::move(map));
  }
}

}  // namespace navigation
