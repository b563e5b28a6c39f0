#include "twist_drive.hpp"

#include <paddock/object_channels.hpp>
#include <paddock/twist_gains.hpp>
#include <paddock/wheelbase.hpp>

namespace ros {
namespace {

double value_on(Axis axis, Twist twist, double wheelbase) {
  if (axis == Axis::forward) return twist.linear.x;
  if (axis == Axis::leftward) return twist.linear.y;
  if (axis == Axis::turn_rate) return twist.angular;
  // The steering angle that gives this turn rate. At rest, none does.
  return twist.linear.x != 0 ? std::atan(wheelbase * twist.angular / twist.linear.x) : 0;
}

}  // namespace

TwistDrive::TwistDrive(const World& world, Index object)
    : object_(world.object(object)), wheelbase_(world.keys<WheelbaseKey>(object).or_default()) {
  if (object_.layout == nullptr || std::ranges::count(object_.layout->command, Axis::other) == 0)
    return;
  const ObjectChannels* const channels = world.service<ObjectChannels>();
  gains_ = channels->find(object, twist_gains::in_body).values<double>();
  if (!gains_.empty()) return;
  gains_ = channels->find(object, twist_gains::in_world).values<double>();
  is_in_world_ = true;
}

bool TwistDrive::is_possible() const {
  if (object_.layout == nullptr) return false;
  if (!gains_.empty()) return gains_.size() == 3 * object_.command_size;
  return object_.layout->more_commands == 0 &&
         std::ranges::count(object_.layout->command, Axis::other) == 0;
}

std::vector<double> TwistDrive::command(Twist twist, double heading) const {
  if (is_in_world_) twist.linear = rotate(twist.linear, direction(heading));
  std::vector<double> command(object_.command_size);
  for (std::size_t k = 0; k < command.size(); ++k) {
    if (gains_.empty()) command[k] = value_on(object_.layout->axis(k), twist, wheelbase_);
    else
      command[k] =
          dot({gains_[3 * k], gains_[3 * k + 1]}, twist.linear) + gains_[3 * k + 2] * twist.angular;
  }
  return command;
}

}  // namespace ros
