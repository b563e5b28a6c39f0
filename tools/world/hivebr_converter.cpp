#include "world/hivebr_converter.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <paddock/sdk.hpp>
#include <paddock/text.hpp>

#include "world/hivebr.hpp"

namespace paddock::tools::hivebr {
namespace {

// What hivebr takes for a robot's keys that are left out, whatever its type.
constexpr double default_wheel_base = 0.5;      // m
constexpr double default_max_steer = 0.6;       // rad
constexpr double default_wheel_radius = 0.05;   // m
constexpr double default_max_wheel_speed = 10;  // rad/s
constexpr int default_line_sensors = 5;
constexpr double default_line_width = 0.02;      // m
constexpr double default_critical_battery = 40;  // %
constexpr Vec2 default_position{2, 2};           // m

/// One of hivebr's robot types, with its defaults in m, m/s and rad/s.
struct Type {
  std::string_view names, kinematics;
  double radius = 0.3, max_speed = 2, max_omega = 2;
  bool follows_line = false;
};

constexpr std::array<Type, 8> types{{
    {"differential diff unicycle nonholonomic", "diff"},
    {"differential_firstorder firstorder diff_tau", "diff_lag"},
    {"boat", "boat", 0.35, 2, 1},
    {"holonomic omni omnidirectional", "holonomic"},
    {"ackermann car racecar", "acker", 0.4, 3},
    {"hexagonal_holonomic hexagonal hex_holonomic 3wheel_holonomic", "omni3"},
    {"line_follower linefollower line line_tracker tcrt5000 differential_line_follower", "diff",
     0.05, 2, 2, true},
    {"hexagonal_holonomic_line_follower hex_holonomic_line_follower 3wheel_holonomic_line_follower",
     "omni3", 0.3, 2, 4, true},
}};

/// ", key: value", or nothing without a value.
template <class T>
std::string given(std::string_view key, const std::optional<T>& value) {
  return value ? fmt::format(", {}: {}", key, *value) : "";
}

class Converter {
 public:
  Converter(Host& host, const std::string& path) : host_(host), path_(path) {
    host.read(path, config_, [&](std::string_view line) { dropped.emplace_back(trim(line)); });
    if (config_.robots.empty()) config_.robots.emplace_back();
    if (!config_.world.obstacles.empty())
      warn("'world.obstacles' is dropped, as hivebr discards it too; give top-level 'obstacles'");
  }

  std::string text() {
    std::string body = "robot:\n";
    for (std::size_t k = 0; k < config_.robots.size(); ++k) body += robot(k);
    body += config_.obstacles.empty() ? "" : "obstacle:\n";
    for (const Obstacle& disc : config_.obstacles) {
      const double radius = disc.radius.value_or(config_.world.obstacle_radius);
      body += fmt::format("  - {{shape: {{name: circle, radius: {}}}, state: [{}, {}, 0]}}\n",
                          radius, disc.x, disc.y);
      cover({disc.x, disc.y}, radius);
    }
    body += plugins();
    return fmt::format("# Imported from the hivebr config {}.\n{}{}",
                       quote(std::filesystem::path(path_).filename().string()), world(), body);
  }

  std::vector<std::string> dropped;

 private:
  void warn(std::string_view what) {
    dropped.push_back(fmt::format("{}: warning: {}", path_, what));
  }

  /// The robot's own value, or else the template's.
  template <class T>
  const std::optional<T>& key(const Robot& robot, std::optional<T> Robot::*member) const {
    return (robot.*member) ? robot.*member : config_.robot.*member;
  }

  /// For a key that is a robot's in hivebr, and a whole system's here.
  template <class T>
  std::optional<T> common(std::string_view name, std::optional<T> Robot::*member) {
    const std::optional<T>& first = key(config_.robots[0], member);
    if (std::ranges::any_of(config_.robots,
                            [&](const Robot& robot) { return key(robot, member) != first; }))
      warn(fmt::format("the robots differ in '{}', so the first robot's value is used for all",
                       name));
    return first;
  }
  std::string for_all(std::string_view name, Number Robot::*member) {
    return given(name, common(name, member));
  }

  void cover(Vec2 point, double margin) {
    used_ = used_.including(point - Vec2{margin, margin}).including(point + Vec2{margin, margin});
  }

  const Type& type_of(const Robot& robot) {
    const std::string name = lower_case(key(robot, &Robot::type).value_or("ackermann"));
    for (const Type& type : types) {
      if (std::ranges::count(split(type.names, ' '), name) > 0) return type;
    }
    warn(
        fmt::format("the type {} is unknown, and becomes differential, as in hivebr", quote(name)));
    return types[0];
  }

  std::string points(const std::vector<Point>& list, std::string_view what) {
    std::vector<std::string> texts;
    for (const Point& point : list) {
      if (std::isnan(point[0] + point[1]))
        throw Error(fmt::format("{}: error: item {} of {} has an x or a y that is NaN", path_,
                                texts.size() + 1, what));
      const bool has_third = point.size() == 3 && !std::isnan(point[2]);
      texts.push_back(
          fmt::format("[{}]", fmt::join(point.begin(), point.begin() + (has_third ? 3 : 2), ", ")));
      cover({point[0], point[1]}, config_.waypoints.tolerance);
    }
    return fmt::format("[{}]", fmt::join(texts, ", "));
  }

  std::string drive(const Robot& own, const Type& type, double radius) const {
    const auto value = [&](Number Robot::*member, double otherwise) {
      return key(own, member).value_or(otherwise);
    };
    const double speed = value(&Robot::max_speed, type.max_speed);
    std::vector<double> most{speed, value(&Robot::max_omega, type.max_omega)};
    std::string keys;
    if (type.kinematics == "diff_lag") keys = given("tau_v", key(own, &Robot::tau_v));
    if (type.kinematics == "holonomic") most[1] = speed;
    if (type.kinematics == "acker") {
      keys = fmt::format(", wheelbase: {}", value(&Robot::wheel_base, default_wheel_base));
      most[1] = value(&Robot::max_steer, default_max_steer);
    }
    if (type.kinematics == "omni3") {
      keys = fmt::format(", wheel_radius: {}, base_radius: {}{}",
                         value(&Robot::wheel_radius, default_wheel_radius), radius,
                         type.follows_line ? ", turn_gain: 10" : "");
      most.assign(3, value(&Robot::max_wheel_speed, default_max_wheel_speed));
    }
    return fmt::format(
        "    kinematics: {{name: {0}{1}}}\n    vel_min: [-{2}]\n    vel_max: [{3}]\n",
        type.kinematics, keys, fmt::join(most, ", -"), fmt::join(most, ", "));
  }

  std::string line_bar(const Robot& own, const Type& type) const {
    const int count = key(own, &Robot::line_sensors).value_or(default_line_sensors);
    const double line = key(own, &Robot::line_width).value_or(default_line_width);
    const double body = 2 * type.radius;
    // As in hivebr, sensors lie closer together than the line is wide, and within the body.
    constexpr double share_of_body = 0.9, spacing_in_line_widths = 0.75;
    const double span = std::min(share_of_body * key(own, &Robot::width).value_or(body),
                                 std::max(line, spacing_in_line_widths * line * (count - 1)));
    return fmt::format(
        "      - {{name: line_bar, number: {}, offset: {:.6g}, span: {:.6g}{}{}{}{}}}\n", count,
        key(own, &Robot::sensor_offset).value_or(key(own, &Robot::length).value_or(body) / 2),
        key(own, &Robot::sensor_span).value_or(span),
        given("aperture", key(own, &Robot::sensor_aperture)),
        given("std", key(own, &Robot::sensor_noise)),
        type.kinematics == "omni3" ? ", plain: true, threshold: 0" : "",
        type.kinematics == "omni3" ? "" : given("threshold", key(own, &Robot::line_threshold)));
  }

  std::string behavior(const Type& type) const {
    if (type.follows_line) {
      const LinePid& pid = config_.line_pid;
      return "line_pid" + given("base_speed", pid.base_speed) + given("kp", pid.kp) +
             given("ki", pid.ki) + given("integral_limit", pid.integral_limit);
    }
    const bool has_things_to_avoid =
        !config_.obstacles.empty() || !config_.world.map_image.empty() || config_.robots.size() > 1;
    return has_things_to_avoid ? "vortex_field" : "waypoints";
  }

  std::string robot(std::size_t k) {
    const Robot& own = config_.robots[k];
    const Type& type = type_of(own);
    const double radius = key(own, &Robot::radius).value_or(type.radius);
    Point pose = key(own, &Robot::pose).value_or(Point{default_position.x, default_position.y});
    pose.resize(3);
    cover({pose[0], pose[1]}, radius);
    std::string text = fmt::format("  - shape: {{name: circle, radius: {}}}\n    state: [{}]\n{}",
                                   radius, fmt::join(pose, ", "), drive(own, type, radius));

    std::vector<Point> route = key(own, &Robot::waypoints).value_or(std::vector<Point>());
    // A saved config has the first robot's route in both places.
    if (k == 0 &&
        points(route, "waypoints") != points(config_.waypoints.points, "waypoints.points"))
      route.insert(route.end(), config_.waypoints.points.begin(), config_.waypoints.points.end());
    text += route.empty() ? "    goal: []\n"
                          : fmt::format("    goal: [{}]\n", points(route, "waypoints"));
    text += fmt::format("    goal_threshold: {}\n    behavior: {{name: {}}}\n",
                        config_.waypoints.tolerance, behavior(type));
    const Lidar& lidar = config_.lidar;
    text += fmt::format(
        "    sensors:\n      - {{name: lidar2d, number: {}, range_max: {}, angle_range: "
        "{:.6g}}}\n{}",
        lidar.rays, lidar.range, lidar.degrees * pi / 180,
        type.follows_line ? line_bar(own, type) : "");
    if (const auto& color = key(own, &Robot::color))
      text += fmt::format("    color: '#{:02x}'\n", fmt::join(*color, ""));
    follows_line_ = follows_line_ || type.follows_line;
    if (key(own, &Robot::has_battery) == true && type.kinematics == "diff")
      with_battery_.push_back(fmt::format("robot_{}", k));
    const double trail_width = radius / 4;
    return text +
           fmt::format(
               "    plot: {{show_sensor: {}, show_trajectory: true, traj_width: {:.3g}{}}}\n",
               lidar.is_shown, trail_width, given("keep_traj_length", key(own, &Robot::trail)));
  }

  std::string plugins() {
    const Interaction& interaction = config_.interaction;
    std::string text = fmt::format("plugins:\n  - {{name: radio{}{}}}\n",
                                   given("comm_radius", interaction.comm_radius),
                                   interaction.shows_links ? ", show_links: true" : "");
    const Noise robot_noise = key(config_.robots[0], &Robot::noise).value_or(Noise());
    const Noise noise = config_.noise.value_or(robot_noise);
    if (noise.enabled) {
      text += fmt::format("  - {{name: command_noise, sigma_v: {}, sigma_omega: {}, limit: {}}}\n",
                          noise.sigma_v > 0 ? noise.sigma_v : noise.sigma,
                          noise.sigma_omega > 0 ? noise.sigma_omega : noise.sigma, noise.limit);
    }
    if (!with_battery_.empty()) {
      const double critical =
          common("critical_battery", &Robot::critical).value_or(default_critical_battery);
      constexpr double nearly_full = 90, full = 100;  // %
      text += fmt::format(
          "  - {{name: battery, robots: [{}], critical: {}, resume: {}{}{}{}{}, places: {}}}\n",
          fmt::join(with_battery_, ", "), critical, critical < nearly_full ? nearly_full : full,
          for_all("c_idle", &Robot::c_idle), for_all("c_v", &Robot::c_v),
          for_all("c_w", &Robot::c_w), for_all("charge_rate", &Robot::charge_rate),
          points(config_.world.places, "world.recharge_places"));
    } else if (!config_.world.places.empty()) {
      warn("'world.recharge_places' is dropped, as no robot has a battery");
    }
    if (!config_.world.line_map_image.empty()) {
      text += fmt::format("  - {{name: floor, image: {}, resolution: {}}}\n",
                          quote(config_.world.line_map_image), config_.world.resolution);
    } else if (follows_line_) {
      warn("there is no 'world.line_map_image' to follow, so the floor gets a random track");
      text += "  - {name: floor, map: {name: track}}\n";
    }
    if (!follows_line_) return text;
    return text + fmt::format("  - {{name: laps{}{}{}{}}}\n", for_all("radius", &Robot::lap_radius),
                              for_all("min_lap_time", &Robot::min_lap_time),
                              for_all("lost_timeout", &Robot::lost_timeout),
                              for_all("min_lap_distance", &Robot::min_lap_distance));
  }

  /// An image lies from the origin and sets the size. Otherwise the view moves to hold everything.
  Box extent() const {
    const WorldKeys& keys = config_.world;
    const std::string& image = keys.map_image.empty() ? keys.line_map_image : keys.map_image;
    if (!image.empty()) {
      const auto probe = host_.load(
          {.path = path_,
           .text = fmt::format("world: {{obstacle_map: {{name: image, path: {}, resolution: {}}}}}",
                               quote(image), keys.resolution)});
      return probe->extent();
    }
    const auto start = [](double low, double high, double size) {
      if (low >= 0) return 0.0;
      constexpr double grid = 0.5;  // m, so that the offset is a round number
      const double centred = (low + high - size) / 2;
      return std::floor(std::min(centred, low) / grid) * grid;
    };
    const Vec2 low{start(used_.low.x, used_.high.x, keys.width),
                   start(used_.low.y, used_.high.y, keys.height)};
    return {
        low,
        {std::max(low.x + keys.width, used_.high.x), std::max(low.y + keys.height, used_.high.y)}};
  }

  std::string_view collision_policy() const {
    const Interaction& rules = config_.interaction;
    if (!rules.collides) return "none";
    if (rules.policy == Interaction::Policy::stop) return "stop";
    return rules.policy == Interaction::Policy::resolve ? "resolve" : "none";
  }

  std::string world() const {
    const Interaction& rules = config_.interaction;
    const auto [low, high] = extent();
    const std::string_view policy = collision_policy();
    return fmt::format(
        "world:\n  width: {:.9g}\n  height: {:.9g}\n  offset: [{}, {}]\n  step_time: 0.03\n"
        "  collision_mode: {{name: fleet, policy: {}{}{}}}\n{}",
        high.x - low.x, high.y - low.y, low.x, low.y, policy,
        policy == "none" ? "" : fmt::format(", margin: {}", rules.margin),
        policy == "resolve" ? fmt::format(", push: {}", rules.push) : "",
        config_.world.map_image.empty() ? ""
                                        : fmt::format("  obstacle_map: {{name: image, path: {}}}\n",
                                                      quote(config_.world.map_image)));
  }

  Host& host_;
  std::string path_;
  Config config_;
  Box used_{{infinity, infinity}, {-infinity, -infinity}};  // by robots, obstacles and waypoints
  std::vector<std::string> with_battery_;
  bool follows_line_ = false;
};

}  // namespace

Converted convert(Host& host, const std::string& path) {
  Converter converter(host, path);
  std::string text = converter.text();
  return {std::move(text), {converter.dropped.begin(), converter.dropped.end()}};
}

}  // namespace paddock::tools::hivebr
