#include "base_drive.hpp"

#include <fmt/format.h>

namespace controllers {

using namespace paddock;

void BaseDrive::connect_command(Setup& setup, std::initializer_list<Axis> needed,
                                std::initializer_list<Axis> usable, std::string_view suitable) {
  const ObjectInfo info = setup.world().object(object(0));
  if (info.layout == nullptr) {
    throw Error(
        fmt::format("'{}' takes no commands; give it 'kinematics: {}'", info.name, suitable),
        "name");
  }
  std::vector<Axis> axes;
  for (std::size_t k = 0; k < info.layout->command_size(); ++k) {
    const Axis axis = info.layout->axis(k);
    if (std::ranges::count(usable, axis) == 0) continue;
    axes.push_back(axis);
    if (axis == Axis::forward) forward_ = k;
    if (axis == Axis::leftward) leftward_ = k;
    if (axis == Axis::turn_rate) turn_ = k;
  }
  const auto has = [&](Axis axis) { return std::ranges::count(axes, axis) != 0; };
  if (axes.empty() || !std::ranges::all_of(needed, has)) {
    throw Error(fmt::format("it can't follow the commands of the kinematics '{}' of '{}'; use one "
                            "such as '{}'",
                            info.kinematics, info.name, suitable),
                "name");
  }
  if (axes.size() < info.layout->command_size()) {
    setup.warn(fmt::format("it follows only part of the commands of the kinematics '{}' of '{}'; "
                           "'{}' suits it",
                           info.kinematics, info.name, suitable),
               "name");
  }
}

void BaseDrive::declare_odometry(Setup& setup) {
  pose_ = setup.reading<double>("odometry", 3);
  twist_ = setup.reading<double>("odometry_twist", 3);
  start_.declare(setup, "odometry_started");
}

void BaseDrive::follow_keys(const World& world, std::size_t row) {
  if (!start_.is_news(row)) return;
  const Pose start = world.bodies().pose(object(row));
  std::ranges::copy(std::array{start.x, start.y, start.theta}, pose_[row].begin());
}

void BaseDrive::advance_odometry(std::size_t row, PlanarMotion way, double dt) const {
  const std::span<double> pose = pose_[row];
  const Vec2 shift = chord_over_arc(way.turn) *
                     rotate({way.forward, way.leftward}, direction(pose[2] + way.turn / 2));
  pose[0] += shift.x;
  pose[1] += shift.y;
  pose[2] = wrap_angle(pose[2] + way.turn);
  std::ranges::copy(std::array{way.forward / dt, way.leftward / dt, way.turn / dt},
                    twist_[row].begin());
}

}  // namespace controllers
