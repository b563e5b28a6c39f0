// What a scenario says in the world file.
#pragma once

#include <paddock/sdk.hpp>

namespace scenario {

using namespace paddock;

struct Reading {
  std::string channel;
  std::optional<double> below, above;

  static constexpr std::array params{
      param<&Reading::channel>("channel", "A sensor's channel, such as ranges").required(),
      param<&Reading::below>("below", "One of its values is below this"),
      param<&Reading::above>("above", "One of its values is above this")};
};

/// It holds for an object when all of its keys do.
struct Condition {
  std::optional<double> time, moved, turned;
  std::string object;
  std::vector<double> enters;
  bool all = false;
  std::optional<bool> arrives, collides;
  std::optional<Reading> reading;

  bool is_about_objects() const {
    return moved || turned || !enters.empty() || arrives || collides || reading;
  }

  using C = Condition;
  static constexpr std::array params{
      param<&C::time>("time", "This long has passed, since the start or since 'after'")
          .in("s")
          .at_least(0),
      param<&C::object>("object", "The object to watch; by default each robot"),
      param<&C::all>("all", "It must hold for all robots at once"),
      param<&C::enters>("enters", "It passes through [x, y, radius] or [xmin, ymin, xmax, ymax]")
          .in("m")
          .items(3, 4),
      param<&C::moved>("moved", "It has covered this length of path").in("m").above(0),
      param<&C::turned>("turned", "It has turned this far, either way").in("rad").above(0),
      param<&C::arrives>("arrives", "It is at its last goal; with false, it is not"),
      param<&C::collides>("collides", "It touches something; with false, nothing"),
      param<&C::reading>("reading", "One of its sensors reads a value")};
};

struct Action {
  std::string object;
  Setting spawn, set;
  bool remove = false;
  std::vector<double> teleport, set_goal;
  std::vector<std::vector<double>> set_waypoints;

  static constexpr std::array params{
      param<&Action::object>("object",
                             "The object to act on; by default the one that met the condition"),
      param<&Action::spawn>("spawn", "Add objects, given as 'robot' or 'obstacle' sections"),
      param<&Action::teleport>("teleport", "Move it to x, y, theta and any more of its state")
          .items(3, 64),
      param<&Action::set_goal>("set_goal", "Give it a goal: x, y and perhaps theta").items(2, 3),
      param<&Action::set_waypoints>("set_waypoints", "Give it a list of such goals")
          .items(1, 1'000'000),
      param<&Action::set>("set",
                          "Change its keys, or those under world or plugins, by dotted path"),
      param<&Action::remove>("remove", "Take it out of the world")};
};

struct Trigger {
  std::string name, after;
  Condition when;
  bool repeat = false;
  std::vector<Action> actions;

  static constexpr std::array params{
      param<&Trigger::name>("name", "For another trigger's 'after'"),
      param<&Trigger::after>("after", "Wait until this earlier trigger has fired"),
      param<&Trigger::when>("when", "The condition").required(),
      param<&Trigger::repeat>("repeat", "Fire each time that the condition is met anew"),
      param<&Trigger::actions>("do", "The actions")};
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
