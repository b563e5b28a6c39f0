// With its defaults, navigate arrives untouched wherever a way has been left for the robot.
#include "support/navigation.hpp"

namespace test {
namespace {

constexpr std::array arriving_models{
    "diff",      "omni",  "omni_angular", "acker", "{name: acker, mode: angular}",
    "holonomic", "omni3", "diff_lag",     "boat"};

/// A robot of random shape and limits, and a course that is just wide enough for it.
class Trial {
 public:
  Trial(std::string_view model, std::uint64_t seed)
      : model_(model),
        is_car_(model.find("acker") != model.npos),
        random_(derive_key(seed, model)) {}

  std::string yaml(const std::string& more_robot_keys) {
    const std::string shape = draw_shape(), limits = draw_limits();
    const double step_time = pick({0.02, 0.05, 0.1, 0.2, 0.4});
    room_ = std::max(3.0, (is_car_ ? 4.5 : 3.5) * reach_ + 1);
    side_ = 3 * room_;
    double corner = room_ / 2;
    std::string map, obstacles, arrival;
    const double course = pick({0, 1, 2});
    if (course == 0) {
      const double corridor = (is_car_ ? 3 : 2) * reach_ + random_.uniform(0.3, 0.8);
      side_ = 5 * (corridor + 0.2);
      corner = side_ / 10;
      map = fmt::format(", obstacle_map: {{name: maze, corridor: {}}}", corridor);
    } else {
      obstacles = course == 1 ? draw_doors() : draw_clutter();
      const bool can_turn = model_ != "omni" && model_ != "holonomic";
      if (can_turn && random_.uniform() < 0.3) arrival = ", arrive_mode: state";
    }
    const double heading = random_.uniform(-3, 3), goal_heading = random_.uniform(-3, 3);
    return fmt::format(
        "world: {{width: {0}, height: {0}, step_time: {1}{2}}}\nobstacle: [{3}]\n"
        "robot: {{kinematics: {4}, shape: {5}, {6}{7}, state: [{8}, {8}, {9}], "
        "goal: [{10}, {10}, {11}], {12}}}",
        side_, step_time, map, obstacles, model_, shape, limits, arrival, corner, heading,
        side_ - corner, goal_heading, more_robot_keys);
  }

 private:
  double pick(std::initializer_list<double> choices) {
    return choices.begin()[random_.bits() % choices.size()];
  }

  std::string draw_shape() {
    const double along = random_.uniform(0.4, 1.5);
    width_ = random_.uniform(0.3, std::min(along, 0.8));
    const double form = is_car_ ? 1 : pick({0, 1, 1, 2});
    if (form == 0) {
      reach_ = width_ / 2;
      return fmt::format("{{radius: {}}}", reach_);
    }
    if (form == 2) {
      reach_ = std::max(2 * along / 3, std::hypot(along / 3, width_ / 2));
      return fmt::format("{{name: polygon, vertices: [[{0}, {1}], [{2}, 0], [{0}, {3}]]}}",
                         -along / 3, -width_ / 2, 2 * along / 3, width_ / 2);
    }
    const double wheelbase = is_car_ ? random_.uniform(0.5, 0.8) * along : 0;
    reach_ = std::hypot((along + wheelbase) / 2, width_ / 2);
    return fmt::format("{{name: rectangle, length: {}, width: {}{}}}", along, width_,
                       is_car_ ? fmt::format(", wheelbase: {}", wheelbase) : "");
  }

  std::string draw_limits() {
    constexpr double none = 1e9;
    const double speed = pick({0.4, 1, 2, 3}), turn = pick({0.5, 1, 2, 3});
    const double acce = pick({none, 0.5, 1, 3}), turn_acce = pick({none, 1, 4});
    const double reverse = speed * pick({1, 1, is_car_ ? 0.5 : 0});
    std::vector<double> most{speed, turn}, least{-reverse, -turn}, rates{acce, turn_acce};
    if (model_ == "acker") most[1] = random_.uniform(0.5, 1);
    if (is_car_ && model_ != "acker") rates[1] = none;
    least[1] = -most[1];
    const auto all_ways = [&](std::vector<double> tops, std::vector<double> changes) {
      most = least = std::move(tops);
      for (double& limit : least) limit = -limit;
      rates = std::move(changes);
    };
    constexpr double per_metre = 20;  // rad of omni3's wheels
    if (model_ == "omni" || model_ == "holonomic") all_ways({speed, speed}, {acce, acce});
    if (model_ == "omni_angular") all_ways({speed, speed, turn}, {acce, acce, turn_acce});
    if (model_ == "omni3")
      all_ways(std::vector(3, per_metre * speed), std::vector(3, std::min(per_metre * acce, none)));
    return fmt::format("vel_min: [{}], vel_max: [{}], acce: [{}]", fmt::join(least, ", "),
                       fmt::join(most, ", "), fmt::join(rates, ", "));
  }

  /// Two walls, each with a door that a long robot passes only lengthways.
  std::string draw_doors() {
    const double door =
        (model_ == "omni" ? 2 * reach_ : width_) + random_.uniform(0.2, 0.6) + (is_car_ ? 0.15 : 0);
    const double inset = is_car_ ? room_ / 2 : door / 2 + 0.3;
    std::vector<std::string> walls;
    for (const double x : {room_, 2 * room_}) {
      const double y = random_.uniform(inset, side_ - inset);
      walls.push_back(block({x, -1}, {x + 0.15, y - door / 2}));
      walls.push_back(block({x, y + door / 2}, {x + 0.15, side_ + 1}));
    }
    return fmt::format("{}", fmt::join(walls, ", "));
  }

  /// Discs, with room for the robot's turning circle between any two.
  std::string draw_clutter() {
    // The robot's own room at its start and its goal comes first.
    std::vector<std::pair<Vec2, double>> discs{{{room_ / 2, room_ / 2}, -reach_},
                                               {{side_ - room_ / 2, side_ - room_ / 2}, -reach_}};
    std::vector<std::string> entries;
    for (int tries = 0; tries < 200; ++tries) {
      const Vec2 center{random_.uniform(0, side_), random_.uniform(0, side_)};
      const double radius = random_.uniform(0.05, 0.6);
      const auto is_too_near = [&](const std::pair<Vec2, double>& other) {
        return length(center - other.first) < radius + other.second + 2 * reach_ + 0.2;
      };
      if (std::ranges::any_of(discs, is_too_near)) continue;
      discs.emplace_back(center, radius);
      entries.push_back(
          fmt::format("{{shape: {{radius: {}}}, state: [{}, {}, 0]}}", radius, center.x, center.y));
    }
    return fmt::format("{}", fmt::join(entries, ", "));
  }

  std::string_view model_;
  bool is_car_;
  Random random_;
  double width_ = 0, reach_ = 0, room_ = 0, side_ = 0;  // m
};

void check_trials(std::uint64_t seeds, const std::string& robot_keys) {
  for (const char* const model : arriving_models) {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const std::string text = Trial(model, seed).yaml(robot_keys);
      CAPTURE(seed, text);
      check_arrival(*load(text, {.threads = 1}), 1000);
    }
  }
}

TEST_CASE("plain navigate arrives with any model, shape, limits and step time", "[slow]") {
  check_trials(12, "behavior: navigate");
}

TEST_CASE("navigate arrives in those worlds with a sensed map", "[slow]") {
  check_trials(3, all_round_lidar + ", behavior: {name: navigate, map: sensed}");
}

TEST_CASE("navigate takes a robot that jumps from tile to tile through a room of those") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    check_arrival(
        *load("world: {width: 12, height: 12, obstacle_map: {name: tiles}}\n"
              "robot: {kinematics: tile_step, shape: {radius: 0.3}, state: [0.5, 0.5, 0], "
              "goal: [11.5, 11.5], behavior: navigate}",
              {.seed = seed}));
  }
}

TEST_CASE("dwa and mppi arrive in those worlds", "[slow]") {
  check_trials(2, "behavior: {name: navigate, local: dwa}");
  check_trials(2, "behavior: {name: navigate, local: {name: mppi, rollouts: 200}}");
}

}  // namespace
}  // namespace test
