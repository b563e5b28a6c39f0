// What a scenario says in the world file.
#pragma once

#include <paddock/controller_channels.hpp>
#include <paddock/sdk.hpp>

namespace scenario {

using namespace paddock;

struct Reading {
  std::string channel;
  std::optional<int> item;
  std::optional<double> below, above, equals;

  static constexpr std::array params{
      param<&Reading::channel>("channel", "Name of one of the object's channels, such as ranges")
          .required(),
      param<&Reading::item>(
          "item", "Index of the channel's value to test, counted from 0; by default any value")
          .at_least(0),
      param<&Reading::below>("below", "A value of the channel is below this number"),
      param<&Reading::above>("above", "A value of the channel is above this number"),
      param<&Reading::equals>("equals", "A value of the channel is exactly this number")};
};

struct Near {
  std::string object;
  std::array<double, 3> offset{};
  double distance = 0;

  static constexpr std::array params{
      param<&Near::object>("object",
                           "The object to measure the distance to; by default the world's origin"),
      param<&Near::offset>("offset",
                           "Offset from the other object's position, along the world's axes")
          .in("m"),
      param<&Near::distance>("distance",
                             "Maximum distance from the other object's position plus the offset")
          .in("m")
          .above(0)
          .required()};
};

/// It holds for an object when all of its keys do.
struct Condition {
  enum class WorldAxis { x, y, z };

  std::optional<double> time, moved, turned, displaced, rotated, dwell;
  std::optional<WorldAxis> along;
  std::string object, site;
  std::vector<double> enters, height;
  std::optional<Near> near;
  bool all = false;
  std::optional<bool> arrives, collides, tipped;
  std::optional<Reading> reading;
  std::optional<GripperStatus> gripper;
  std::optional<double> tool_within, joints_within;

  /// Whether it asks where the object, or its site, is in three dimensions.
  bool is_spatial() const { return displaced || rotated || !height.empty() || near; }
  /// Whether it asks about what is known only as each step ends.
  bool is_tested_at_end() const {
    return turned || arrives || collides || tipped || reading || gripper || tool_within ||
           joints_within || is_spatial();
  }
  bool is_about_objects() const { return moved || !enters.empty() || is_tested_at_end(); }
  /// The time from its start before which it is not tested.
  double delay() const { return time.value_or(0) + (is_about_objects() ? 0 : dwell.value_or(0)); }

  using C = Condition;
  static constexpr std::array params{
      param<&C::time>(
          "time",
          "This much time has passed since the start, or since the trigger named in 'after' fired")
          .in("s")
          .at_least(0),
      param<&C::object>("object", "The object to watch; by default each robot"),
      param<&C::all>("all", "The condition must hold for all robots at the same time"),
      param<&C::dwell>("dwell",
                       "The other keys of the condition have held for this long without a break")
          .in("s")
          .at_least(0),
      param<&C::enters>(
          "enters",
          "The object passes through the circle [x, y, radius] or the box [xmin, ymin, xmax, ymax]")
          .in("m")
          .items(3, 4),
      param<&C::moved>("moved", "The object has travelled a path of this length").in("m").above(0),
      param<&C::turned>("turned", "The object has turned by this angle, in either direction")
          .in("rad")
          .above(0),
      param<&C::displaced>("displaced",
                           "The object is this far from where it was, in a straight line")
          .in("m"),
      param<&C::along>("along", "Measure 'displaced' along this axis only, as a signed distance")
          .one_of("x y z"),
      param<&C::rotated>("rotated",
                         "The object's orientation has changed by this angle, about any axis")
          .in("rad")
          .above(0)
          .at_most(pi),
      param<&C::height>("height", "The z of the object's origin lies within [low, high]")
          .in("m")
          .items(2, 2)
          .or_infinite(),
      param<&C::near>("near", "The object is near another object or a point"),
      param<&C::site>(
          "site",
          "The site or link at which 'displaced', 'rotated', 'height' and 'near' are measured"),
      param<&C::arrives>("arrives",
                         "The object is at its last goal; if false, it is not at that goal"),
      param<&C::collides>("collides", "The object touches something; if false, it touches nothing"),
      param<&C::tipped>("tipped",
                        "The object's base has tipped over; if false, it has not tipped over"),
      param<&C::gripper>(
          "gripper", "The object's gripper has this status; a stalled gripper is holding something")
          .one_of("moving reached stalled gave_up"),
      param<&C::tool_within>(
          "tool_within",
          "The object's tool is within this tolerance of its target, in both m and rad")
          .above(0),
      param<&C::joints_within>("joints_within",
                               "Each of the object's joints is within this tolerance of its target")
          .in("rad or m")
          .above(0),
      param<&C::reading>("reading", "A test on the values in one of the object's channels")};
};

struct ToolTarget {
  std::array<double, 3> position{};
  std::optional<std::array<double, 3>> rpy;
  std::string relative_to;
  bool follow = false;
  double lead = 0;

  using T = ToolTarget;
  static constexpr std::array params{
      param<&T::position>("position", "Target position of the tool, along the world's axes")
          .in("m"),
      param<&T::rpy>(
          "rpy", "Target roll, pitch and yaw of the tool in the world frame; by default unchanged")
          .in("rad"),
      param<&T::relative_to>("relative_to", "The object that 'position' is measured from"),
      param<&T::follow>(
          "follow", "Move the target with the 'relative_to' object until the next target is given"),
      param<&T::lead>(
          "lead",
          "Aim at where the 'relative_to' object will be after this time, at its current velocity")
          .in("s")
          .between(0, 1000)};
};

struct ChannelWrite {
  std::string channel;
  Setting values;

  static constexpr std::array params{
      param<&ChannelWrite::channel>("channel",
                                    "Name of a channel that a plugin declares as a target")
          .required(),
      param<&ChannelWrite::values>("values",
                                   "A number or a list to write to the object's row of the channel")
          .required()};
};

struct Action {
  std::string object;
  Setting spawn, set;
  bool remove = false;
  std::vector<double> teleport, set_goal;
  std::optional<double> z;
  std::optional<std::array<double, 3>> rpy;
  std::vector<std::vector<double>> set_waypoints;
  Setting joints, gripper;
  std::optional<ToolTarget> tool;
  std::optional<double> belt, door;
  std::string fault, clear_fault;
  std::optional<ChannelWrite> write;

  static constexpr std::array params{
      param<&Action::object>("object",
                             "The object to act on; by default the one that met the condition"),
      param<&Action::spawn>("spawn", "Add objects, given as 'robot' or 'obstacle' sections"),
      param<&Action::teleport>("teleport",
                               "Move the object to this state: x, y, theta and any further values")
          .items(3, 64),
      param<&Action::z>("z",
                        "With 'teleport', the new height of the surface that the object stands on")
          .in("m")
          .between(-1e6, 1e6),
      param<&Action::rpy>("rpy", "With 'teleport', the object's new roll, pitch and yaw").in("rad"),
      param<&Action::set_goal>("set_goal", "Give the object a goal: x, y and optionally theta")
          .items(2, 3),
      param<&Action::set_waypoints>(
          "set_waypoints", "Give the object a list of goals, each x, y and optionally theta")
          .items(1, 1'000'000),
      param<&Action::set>(
          "set", "Change keys of the object, or keys under world or plugins, by dotted path"),
      param<&Action::joints>(
          "joints", "Set the object's joint targets: a list, or a mapping from joint names")
          .in("rad or m"),
      param<&Action::tool>("tool", "Set the target of the object's cartesian controller"),
      param<&Action::gripper>(
          "gripper", "Set the target of the object's gripper: open, closed or a finger position"),
      param<&Action::belt>("belt", "Set the speed of a conveyor belt").in("m/s").between(-100, 100),
      param<&Action::door>("door", "Set how far a door is open, from 0 (closed) to 1 (fully open)")
          .between(0, 1),
      param<&Action::fault>("fault", "Switch on the object's fault that has this name"),
      param<&Action::clear_fault>("clear_fault",
                                  "Switch off the object's fault that has this name"),
      param<&Action::write>("write", "Write values to one of the object's target channels"),
      param<&Action::remove>("remove", "Remove the object from the world")};
};

/// A condition, and what to do when it is met.
struct Stage {
  std::string name;
  Condition when;
  std::vector<Action> actions;

  static constexpr std::array params{
      param<&Stage::name>("name", "A name that another trigger's 'after' can refer to"),
      param<&Stage::when>("when", "The condition that fires the trigger").required(),
      param<&Stage::actions>("do", "The actions to take when the trigger fires")};
};

struct Trigger {
  Stage first;
  std::string after, object;
  bool repeat = false;
  std::vector<Stage> then;

  static constexpr std::array params{
      include<&Trigger::first>(),
      param<&Trigger::after>("after", "Wait until this earlier trigger has fired"),
      param<&Trigger::object>("object",
                              "The default object for this trigger's conditions and actions"),
      param<&Trigger::repeat>(
          "repeat", "Fire each time that the condition becomes true, instead of only once"),
      param<&Trigger::then>("then", "Further stages, each of which waits for the one before")};
};

struct Expectation {
  std::string name, object;
  std::optional<double> all_arrive_within, never_closer_than, within;
  std::optional<Condition> never, eventually;

  using E = Expectation;
  static constexpr std::array params{
      param<&E::name>("name", "Name of the expectation in reports"),
      param<&E::all_arrive_within>("all_arrive_within", "Every robot has arrived by this time")
          .in("s")
          .above(0),
      param<&E::never_closer_than>("never_closer_than",
                                   "No robot's outline comes within this distance of anything")
          .in("m")
          .between(1e-6, 1000),
      param<&E::object>("object",
                        "Apply 'all_arrive_within' or 'never_closer_than' to this object only"),
      param<&E::never>("never", "A condition that must never be met"),
      param<&E::eventually>("eventually", "A condition that must be met at some time"),
      param<&E::within>("within", "The time by which the 'eventually' condition must be met")
          .in("s")
          .above(0)};
};

}  // namespace scenario
