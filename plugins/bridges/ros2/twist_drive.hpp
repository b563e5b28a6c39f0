// Turns a Twist into an object's own command.
#pragma once

#include "../ros_messages/cdr.hpp"

namespace ros {

/// It lasts until the world next changes.
class TwistDrive {
 public:
  TwistDrive(const World& world, Index object);

  /// Whether a Twist can say all of the command.
  bool is_possible() const;
  /// The twist is in a frame with this heading, which matters if the command is in the world's.
  std::vector<double> command(Twist twist, double heading) const;

 private:
  ObjectInfo object_;
  double wheelbase_;
  std::span<const double> gains_;
  bool is_in_world_ = false;
};

}  // namespace ros
