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
      param<&Reading::channel>("channel", "A channel of the object's, such as ranges").required(),
      param<&Reading::item>("item", "Which of its values, from 0; by default any").at_least(0),
      param<&Reading::below>("below", "One of its values is below this"),
      param<&Reading::above>("above", "One of its values is above this"),
      param<&Reading::equals>("equals", "One of its values is just this")};
};

struct Near {
  std::string object;
  std::array<double, 3> offset{};
  double distance = 0;

  static constexpr std::array params{
      param<&Near::object>("object", "Another object; by default the world's origin"),
      param<&Near::offset>("offset", "From its position, along the world's axes").in("m"),
      param<&Near::distance>("distance", "At most this far from there")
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
      param<&C::time>("time", "This long has passed, since the start or since 'after'")
          .in("s")
          .at_least(0),
      param<&C::object>("object", "The object to watch; by default each robot"),
      param<&C::all>("all", "It must hold for all robots at once"),
      param<&C::dwell>("dwell", "The rest has held for this long without a break")
          .in("s")
          .at_least(0),
      param<&C::enters>("enters", "It passes through [x, y, radius] or [xmin, ymin, xmax, ymax]")
          .in("m")
          .items(3, 4),
      param<&C::moved>("moved", "It has covered this length of path").in("m").above(0),
      param<&C::turned>("turned", "It has turned this far, either way").in("rad").above(0),
      param<&C::displaced>("displaced", "It is this far from where it was, in a straight line")
          .in("m"),
      param<&C::along>("along", "Makes 'displaced' count along this axis alone, and with its sign")
          .one_of("x y z"),
      param<&C::rotated>("rotated", "Its orientation is this far from what it was, about any axis")
          .in("rad")
          .above(0)
          .at_most(pi),
      param<&C::height>("height", "The z of its origin lies within [low, high]")
          .in("m")
          .items(2, 2)
          .or_infinite(),
      param<&C::near>("near", "It is near another object, or a point"),
      param<&C::site>("site",
                      "The site or link that displaced, rotated, height and near are about"),
      param<&C::arrives>("arrives", "It is at its last goal; with false, it is not"),
      param<&C::collides>("collides", "It touches something; with false, nothing"),
      param<&C::tipped>("tipped", "Its base has tipped over; with false, it has not"),
      param<&C::gripper>("gripper", "Its gripper's status; one that is stalled holds something")
          .one_of("moving reached stalled gave_up"),
      param<&C::tool_within>("tool_within", "Its tool is this near to its target, in m and in rad")
          .above(0),
      param<&C::joints_within>("joints_within", "Each of its joints is this near to its target")
          .in("rad or m")
          .above(0),
      param<&C::reading>("reading", "One of its channels has a value")};
};

struct ToolTarget {
  std::array<double, 3> position{};
  std::optional<std::array<double, 3>> rpy;
  std::string relative_to;
  bool follow = false;
  double lead = 0;

  using T = ToolTarget;
  static constexpr std::array params{
      param<&T::position>("position", "Along the world's axes").in("m"),
      param<&T::rpy>("rpy", "Roll, pitch and yaw in the world; by default as they are").in("rad"),
      param<&T::relative_to>("relative_to", "The object from whose position 'position' counts"),
      param<&T::follow>("follow", "The target moves with that object, until the next is given"),
      param<&T::lead>("lead", "Aim at where that object will be after this time, at its velocity")
          .in("s")
          .between(0, 1000)};
};

struct ChannelWrite {
  std::string channel;
  Setting values;

  static constexpr std::array params{
      param<&ChannelWrite::channel>("channel", "One that a plugin declares as a target").required(),
      param<&ChannelWrite::values>("values", "A number or a list, which fills the object's row")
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
      param<&Action::teleport>("teleport", "Move it to x, y, theta and any more of its state")
          .items(3, 64),
      param<&Action::z>("z", "With 'teleport': its new z, the height of what it stands on")
          .in("m")
          .between(-1e6, 1e6),
      param<&Action::rpy>("rpy", "With 'teleport': its new roll, pitch and yaw").in("rad"),
      param<&Action::set_goal>("set_goal", "Give it a goal: x, y and perhaps theta").items(2, 3),
      param<&Action::set_waypoints>("set_waypoints", "Give it a list of such goals")
          .items(1, 1'000'000),
      param<&Action::set>("set",
                          "Change its keys, or those under world or plugins, by dotted path"),
      param<&Action::joints>("joints", "Its joints' targets: a list, or a mapping from their names")
          .in("rad or m"),
      param<&Action::tool>("tool", "The target of its cartesian controller"),
      param<&Action::gripper>("gripper", "The target of its finger: open, closed or a position"),
      param<&Action::belt>("belt", "A conveyor's speed").in("m/s").between(-100, 100),
      param<&Action::door>("door", "How far a door is to be open").between(0, 1),
      param<&Action::fault>("fault", "Switch on the one of its 'faults' that has this name"),
      param<&Action::clear_fault>("clear_fault", "Switch that one off"),
      param<&Action::write>("write", "Fill any target channel of its"),
      param<&Action::remove>("remove", "Take it out of the world")};
};

/// A condition, and what to do when it is met.
struct Stage {
  std::string name;
  Condition when;
  std::vector<Action> actions;

  static constexpr std::array params{param<&Stage::name>("name", "For another trigger's 'after'"),
                                     param<&Stage::when>("when", "The condition").required(),
                                     param<&Stage::actions>("do", "The actions")};
};

struct Trigger {
  Stage first;
  std::string after, object;
  bool repeat = false;
  std::vector<Stage> then;

  static constexpr std::array params{
      include<&Trigger::first>(),
      param<&Trigger::after>("after", "Wait until this earlier trigger has fired"),
      param<&Trigger::object>("object", "For those of its conditions and actions that name none"),
      param<&Trigger::repeat>("repeat", "Fire each time that the condition is met anew"),
      param<&Trigger::then>("then", "Further stages, each of which waits for the one before")};
};

struct Expectation {
  std::string name, object;
  std::optional<double> all_arrive_within, never_closer_than, within;
  std::optional<Condition> never, eventually;

  using E = Expectation;
  static constexpr std::array params{
      param<&E::name>("name", "What reports call it"),
      param<&E::all_arrive_within>("all_arrive_within", "Every robot has arrived by this time")
          .in("s")
          .above(0),
      param<&E::never_closer_than>("never_closer_than",
                                   "No robot's outline comes this near to anything")
          .in("m")
          .between(1e-6, 1000),
      param<&E::object>("object", "Expect either of those of this object alone"),
      param<&E::never>("never", "A condition that is never met"),
      param<&E::eventually>("eventually", "A condition that is met at some time"),
      param<&E::within>("within", "The time by which that happens").in("s").above(0)};
};

}  // namespace scenario
