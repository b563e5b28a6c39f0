// The keys of a hivebr config, with the values that its program takes for those left out.
#pragma once

#include <paddock/params.hpp>

namespace paddock::tools::hivebr {

using Point = std::vector<double>;
using Number = std::optional<double>;

constexpr Param for_display(const char* name) {
  return retired(name, "it is for hivebr's display");
}

struct WorldKeys {
  double width = 20, height = 12, resolution = 0.1, obstacle_radius = 0.4;
  InputFile map_image, line_map_image;
  std::vector<Point> places, obstacles;

  using K = WorldKeys;
  static constexpr std::array params{
      param<&K::width>("width", "").above(0),
      param<&K::height>("height", "").above(0),
      param<&K::resolution>("resolution", "").above(0),
      param<&K::obstacle_radius>("default_obstacle_radius", "").above(0),
      param<&K::map_image>("map_image", ""),
      param<&K::line_map_image>("line_map_image", ""),
      param<&K::places>("recharge_places", "").of_items(2, 3),
      param<&K::obstacles>("obstacles", ""),
      for_display("grid_size"),
      for_display("obstacle_radius"),
      for_display("show_origin"),
      for_display("show_axes"),
      for_display("show_inflation"),
      for_display("drawn_line_map_image")};
};

struct Obstacle {
  double x = 0, y = 0;
  Number radius;

  static constexpr std::array params{param<&Obstacle::x>("x", "of its centre").required(),
                                     param<&Obstacle::y>("y", "of its centre").required(),
                                     param<&Obstacle::radius>("radius", "").above(0)};
};

struct Noise {
  bool enabled = false;
  double sigma_v = 0, sigma_omega = 0, sigma = 0, limit = 3;

  static constexpr std::array params{param<&Noise::enabled>("enabled", ""),
                                     param<&Noise::sigma_v>("sigma_v", "").at_least(0),
                                     param<&Noise::sigma_omega>("sigma_omega", "").at_least(0),
                                     param<&Noise::sigma>("sigma", "").at_least(0),
                                     param<&Noise::limit>("limit", "").above(0),
                                     retired("seed", "give --seed to the run")};
};

/// Every key is optional, as an entry of `robots` is laid over the template `robot`.
struct Robot {
  std::optional<std::string> type;
  std::optional<Point> pose;
  std::optional<std::array<int, 3>> color;
  std::optional<std::vector<Point>> waypoints;
  std::optional<Noise> noise;
  std::optional<bool> has_battery;
  std::optional<int> id, trail, line_sensors;
  Number radius, length, width, wheel_base, max_speed, max_omega, max_steer, tau_v, wheel_radius,
      max_wheel_speed, c_idle, c_v, c_w, critical, charge_rate, line_width, sensor_offset,
      sensor_span, sensor_aperture, sensor_noise, line_threshold, lap_radius, min_lap_time,
      lost_timeout, min_lap_distance;

  using K = Robot;
  static constexpr std::array params{
      param<&K::type>("type", ""),
      param<&K::pose>("initial_pose", "").items(2, 3),
      param<&K::color>("color", "").between(0, 255),
      param<&K::waypoints>("waypoints", "").or_nan().of_items(2, 3),
      param<&K::noise>("noise", ""),
      param<&K::has_battery>("enable_battery", ""),
      param<&K::id>("id", ""),
      param<&K::trail>("path_max_length", "").at_least(0),
      param<&K::line_sensors>("num_sensors", "").between(1, 1024),
      param<&K::radius>("radius", "").above(0),
      param<&K::length>("length", "").above(0),
      param<&K::width>("width", "").above(0),
      param<&K::wheel_base>("wheel_base", "").above(0),
      param<&K::max_speed>("max_speed", "").at_least(0),
      param<&K::max_omega>("max_omega", "").at_least(0),
      param<&K::max_steer>("max_steer", "").at_least(0),
      param<&K::tau_v>("tau_v", "").at_least(0),
      param<&K::wheel_radius>("wheel_radius", "").above(0),
      param<&K::max_wheel_speed>("max_wheel_speed", "").at_least(0),
      param<&K::c_idle>("c_idle", "").at_least(0),
      param<&K::c_v>("c_v", "").at_least(0),
      param<&K::c_w>("c_w", "").at_least(0),
      param<&K::critical>("critical_battery", "").between(0, 99),
      param<&K::charge_rate>("battery_charge_rate", "").above(0),
      param<&K::line_width>("line_width", "").above(0),
      param<&K::sensor_offset>("sensor_offset", ""),
      param<&K::sensor_span>("sensor_span", "").at_least(0),
      param<&K::sensor_aperture>("sensor_aperture", "").between(1e-6, 1),
      param<&K::sensor_noise>("sensor_noise", "").at_least(0),
      param<&K::line_threshold>("line_threshold", "").between(0, 1),
      param<&K::lap_radius>("lap_detection_radius", "").above(0),
      param<&K::min_lap_time>("min_lap_time", "").at_least(0),
      param<&K::lost_timeout>("lost_timeout", "").above(0),
      param<&K::min_lap_distance>("min_lap_distance", "").at_least(0),
      retired("servo_max_speed", "it has no effect on the motion"),
      retired("servo_torque", "it has no effect on the motion")};
};

struct Lidar {
  bool is_shown = true;
  int rays = 41;
  double range = 4, degrees = 180;

  static constexpr std::array params{param<&Lidar::is_shown>("enabled", ""),
                                     param<&Lidar::rays>("num_rays", "").between(1, 65536),
                                     param<&Lidar::range>("range", "").above(0),
                                     param<&Lidar::degrees>("fov_deg", "").between(0, 360)};
};

struct Waypoints {
  double tolerance = 0.35;
  std::vector<Point> points;

  static constexpr std::array params{
      param<&Waypoints::tolerance>("goal_tolerance", "").at_least(0),
      param<&Waypoints::points>("points", "").or_nan().of_items(2, 3),
      for_display("define_orientation"), for_display("show_tolerance_circle")};
};

struct Interaction {
  enum class Policy { stop, resolve, none, off, ignore };
  Policy policy = Policy::stop;
  bool collides = true, shows_links = false;
  double margin = 0, push = 0.05;
  Number comm_radius;

  using K = Interaction;
  static constexpr std::array params{
      param<&K::policy>("collision_policy", "").one_of("stop resolve none off ignore"),
      param<&K::collides>("robot_collision", ""),
      param<&K::margin>("robot_safety_margin", "").at_least(0),
      param<&K::push>("resolve_push", "").above(0),
      param<&K::comm_radius>("comm_radius", "").at_least(0),
      param<&K::shows_links>("show_robot_links", "")};
};

struct LinePid {
  Number base_speed, kp, ki, integral_limit;

  static constexpr std::array params{
      param<&LinePid::base_speed>("base_speed", "").at_least(0),
      param<&LinePid::kp>("kp", "").at_least(0), param<&LinePid::ki>("ki", "").at_least(0),
      param<&LinePid::integral_limit>("integral_limit", "").at_least(0),
      retired("kd", "line_pid's own is for the error's rate in 1/s; tune that")};
};

struct Config {
  WorldKeys world;
  std::vector<Obstacle> obstacles;
  Robot robot;
  std::vector<Robot> robots;
  Lidar lidar;
  Waypoints waypoints;
  Interaction interaction;
  std::optional<Noise> noise;
  LinePid line_pid;

  using K = Config;
  static constexpr std::array params{
      param<&K::world>("world", ""),
      param<&K::obstacles>("obstacles", ""),
      param<&K::robot>("robot", ""),
      param<&K::robots>("robots", ""),
      param<&K::lidar>("lidar", ""),
      param<&K::waypoints>("waypoints", ""),
      param<&K::interaction>("interaction", ""),
      param<&K::noise>("noise", ""),
      param<&K::line_pid>("line_pid", ""),
      retired("controller", "its gains are for hivebr's own fields; see vortex_field"),
      for_display("window"),
      for_display("camera"),
      for_display("theme"),
      for_display("colors"),
      for_display("gui"),
      for_display("show_times"),
      for_display("running_simulation")};
};

}  // namespace paddock::tools::hivebr
