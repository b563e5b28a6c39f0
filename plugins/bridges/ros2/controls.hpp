// The actions, topics and services by which ROS steers one object, other than its `cmd_vel`.
#pragma once

#include <list>

#include "action_server.hpp"
#include "commands.hpp"

namespace ros {

class TrajectoryTask;

/// What an object has that can be steered. Its controls are made anew when this changes.
struct Abilities {
  Abilities(const World& world, Index i);
  bool operator==(const Abilities&) const = default;

  std::vector<std::string> arms, grippers;  // the prefixes of their channels
  std::vector<std::string> faults;
  bool navigates = false, is_person = false, is_belt = false, is_door = false;
};

class Controls {
 public:
  Controls(World& world, ObjectId id, const Outlets& names, Node& node, Routes& routes,
           Commands& commands);

  /// Whether they still suit the object and its namespace.
  bool suit(const Outlets& names) const;
  void post_step();
  /// Ends all goals.
  void abort(std::string_view why);

 private:
  void add_navigation(const Outlets& names, Commands& commands);
  void add_arm(const Outlets& names, const std::string& prefix);
  void add_number(const std::string& topic, const char* channel);
  void add_fault(const Outlets& names, const std::string& fault);

  World& world_;
  ObjectId id_;
  Abilities abilities_;
  std::string namespace_;
  Ports ports_;
  std::list<ActionServer> actions_;  // the ports hold their addresses
  std::vector<TrajectoryTask*> arms_;
};

}  // namespace ros
