// The engine's own keys of a world file, but for those of shapes. Only the readers include this.
#pragma once

#include <algorithm>

#include "base/limits.hpp"
#include "paddock/params.hpp"
#include "paddock/text.hpp"

namespace paddock::core {

constexpr Param as_coordinates(const Param& param) {
  return param.between(-limit::coordinate, limit::coordinate);
}
constexpr Param as_size(const Param& param) {
  return param.in("m").above(0).at_most(limit::coordinate);
}

struct WorldKeys {
  enum class StepMode { internal, external };

  std::string name, status = "None";
  double width = 10, height = 10, step_time = 0.1;
  std::vector<double> offset{0, 0};
  std::optional<double> sample_time;
  StepMode step_mode = StepMode::internal;
  Setting collision_mode, obstacle_map, renderers;
  int mdownsample = 1;

  using K = WorldKeys;
  static constexpr std::array params{
      param<&K::name>("name", "The world's name; by default the file's name"),
      as_size(param<&K::width>("width", "Size of the world along x; the edge is not a wall")),
      as_size(param<&K::height>("height", "Size of the world along y")),
      as_coordinates(param<&K::offset>("offset", "Position of the world's lower-left corner")
                         .in("m")
                         .items(2, 3)),
      param<&K::step_time>("step_time", "Length of a step").in("s").above(0),
      param<&K::sample_time>("sample_time", "Time between drawn frames; by default one step")
          .in("s")
          .above(0),
      param<&K::step_mode>(
          "step_mode",
          "With external, the calling program sets the poses and Paddock does not move the objects")
          .one_of("internal external"),
      param<&K::collision_mode>("collision_mode",
                                "The physics plugin; by default, colliding bodies stop"),
      param<&K::obstacle_map>("obstacle_map", "A map plugin, or the path of an image"),
      param<&K::mdownsample>("mdownsample", "Keep every n-th cell of the map on each axis")
          .at_least(1),
      param<&K::renderers>("renderers", "Renderer plugins"),
      param<&K::status>("status", "The status text that the world has before its first step")};
};

struct FileKeys {
  Setting extends, world, robot, obstacle, plugins;

  static constexpr std::array params{
      param<&FileKeys::extends>(
          "extends",
          "A world file, or a list of them, whose keys this file inherits and may override"),
      param<&FileKeys::world>("world", "The world's size, time step, map and physics"),
      param<&FileKeys::robot>("robot", "The robots, as one entry or a list of entries"),
      param<&FileKeys::obstacle>("obstacle", "The obstacles, as one entry or a list of entries"),
      param<&FileKeys::plugins>("plugins", "System plugins, in the order that they run")};
};

/// Whether a section of the file holds entries.
inline bool is_object_section(std::string_view key) {
  return equal_ignoring_case(key, "robot") || equal_ignoring_case(key, "obstacle");
}

struct DistributionKeys {
  enum class Name { manual, circle, random };

  Name name = Name::manual;
  std::vector<double> center, range_low, range_high;
  std::optional<double> radius;
  double min_distance = 1;
  bool non_overlapping = false, three_d = false;

  using K = DistributionKeys;
  static constexpr std::array params{
      param<&K::name>("name", "How objects are placed").one_of("manual circle random"),
      as_coordinates(
          param<&K::center>("center", "Centre of the circle; by default the centre of the world")
              .in("m")
              .items(2, 3)),
      param<&K::radius>("radius",
                        "Radius of the circle; by default it lies 0.5 m inside the world's edge")
          .in("m")
          .between(0, limit::coordinate),
      as_coordinates(
          param<&K::range_low>("range_low", "Lower bounds of a random x, y and theta").items(3, 3)),
      as_coordinates(param<&K::range_high>("range_high", "Upper bounds of a random x, y and theta")
                         .items(3, 3)),
      param<&K::min_distance>("min_distance",
                              "Minimum distance between random starts, and between random goals")
          .in("m")
          .at_least(0),
      param<&K::non_overlapping>("non_overlapping",
                                 "Pick random starts and goals again until they overlap nothing"),
      param<&K::three_d>("3d", "Must be false, because objects can't be distributed in 3D")};
};

/// An entry's keys that are not read as part of a blueprint.
struct EntryKeys {
  int number = 1;
  DistributionKeys distribution;
  Setting name, shape, state, goal;

  using K = EntryKeys;
  static constexpr std::array params{
      param<&K::number>("number", "How many objects this entry creates").between(0, limit::objects),
      param<&K::distribution>("distribution",
                              "How the starts and goals of the entry's objects are chosen"),
      param<&K::name>("name", "A unique name; by default the role and the id, such as robot_0"),
      param<&K::shape>("shape",
                       "The object's shape in its body frame; by default a circle of radius 1"),
      param<&K::state>("state",
                       "The starting x, y, theta and any further state; by default [1, 1, 0]"),
      param<&K::goal>(
          "goal",
          "[x, y], [x, y, theta], a list of waypoints, or [] for no goal; by default [1, 9, 0]")};
};

/// An entry's other keys, once they are spread over its objects.
struct ObjectKeys {
  enum class ArriveMode { position, state };

  Setting kinematics, behavior, group_behavior, sensors, controllers;
  std::optional<int> group, state_dim, vel_dim;
  std::string group_name;
  std::vector<double> velocity, vel_min, vel_max, acce;
  double goal_threshold = 0.1;
  ArriveMode arrive_mode = ArriveMode::position;
  std::array<double, 2> angle_range{-pi, pi};
  bool is_static = false;

  using K = ObjectKeys;
  static constexpr std::array params{
      param<&K::kinematics>("kinematics",
                            "A kinematics plugin; without one the object does not drive"),
      param<&K::behavior>("behavior", "A behavior plugin; without one the command is zero"),
      param<&K::group_behavior>(
          "group_behavior",
          "One behavior for the whole group, used instead of each object's own behavior"),
      param<&K::sensors>("sensors", "Sensor plugins"),
      param<&K::controllers>("controllers", "Controller plugins"),
      param<&K::group>("group", "The group's number; by default each entry is a group")
          .between(0, 1e9),
      param<&K::group_name>("group_name", "The group's name"),
      param<&K::velocity>("velocity", "The command before the first step")
          .items(1, limit::command_size),
      param<&K::vel_min>("vel_min", "Lower limit of each component of the command; by default -1")
          .or_infinite()
          .items(1, limit::command_size),
      param<&K::vel_max>("vel_max", "Upper limit of each component of the command; by default 1")
          .or_infinite()
          .items(1, limit::command_size),
      param<&K::acce>(
          "acce",
          "Acceleration limit: the largest change per second in each component of the command")
          .at_least(0)
          .or_infinite()
          .items(1, limit::command_size),
      param<&K::goal_threshold>("goal_threshold", "A goal counts as reached within this distance")
          .in("m")
          .at_least(0),
      param<&K::arrive_mode>("arrive_mode",
                             "With state, the heading must also match the goal's theta")
          .one_of("position state"),
      param<&K::angle_range>("angle_range",
                             "The interval, one full turn long, into which theta is wrapped")
          .in("rad")
          .between(-1000, 1000),
      param<&K::state_dim>("state_dim",
                           "Number of state values; by default the kinematics model decides")
          .between(2, limit::state_size),
      param<&K::vel_dim>("vel_dim",
                         "Number of command values; by default the kinematics model decides")
          .between(1, limit::command_size),
      param<&K::is_static>("static",
                           "With true, the object never moves, even if it has kinematics")};
};

/// Keys that stand beside any plugin's own.
struct NameKey {
  std::string name;

  static constexpr std::array params{param<&NameKey::name>("name", "The plugin's name")};
};

struct SensorKeys {
  std::string type;
  std::optional<double> rate;

  static constexpr std::array params{
      param<&SensorKeys::type>("type", "The sensor plugin's name; an alternative to the key name"),
      param<&SensorKeys::rate>(
          "rate",
          "Readings per second; by default the sensor's own rate, or else one in every step")
          .in("Hz")
          .above(0)};
};

struct SystemKeys {
  std::string id;

  static constexpr std::array params{param<&SystemKeys::id>(
      "id", "A label that tells two uses of the same plugin apart; by default the plugin's name")};
};

/// Of an entry, a sensor, a system or a renderer. It is gone before their other keys are read.
struct EnabledKey {
  bool enabled = true;

  static constexpr std::array params{
      param<&EnabledKey::enabled>("enabled", "With false, this item is left out of the world")};
};

struct BehaviorKeys {
  enum class Roles { all, robot, obstacle };

  std::optional<Roles> target_roles;
  bool loop = false;

  using K = BehaviorKeys;
  static constexpr std::array params{
      param<&K::target_roles>(
          "target_roles",
          "Which objects the behavior reacts to; by default all, or obstacles for a group behavior")
          .one_of("all robot obstacle"),
      param<&K::loop>("loop", "Start again from the first waypoint after the last")};
};

}  // namespace paddock::core
