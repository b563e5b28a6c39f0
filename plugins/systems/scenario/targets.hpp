// What the actions on joints, tools and faults come to for one object, as it stands.
#pragma once

#include <paddock/physics3d.hpp>

#include "keys.hpp"

namespace scenario {

/// The target channels of the built-in controllers and the 3D physics.
namespace target {
inline constexpr std::string_view joints = "joint_targets", tool = "cartesian_target",
                                  gripper = "gripper_target", belt = "belt_speed",
                                  door = "door_open";
}  // namespace target

/// In the order of the channel `gripper_ends`.
enum class FingerEnd : std::uint8_t { open, closed };

struct NamedValue {
  std::string name;
  double value = 0;
};

// Each throws, without a key, if the object lacks what is asked for.

/// Checks that it has the target channel. `holder` says what kind of object would.
void require_target(const World& world, Index i, std::string_view channel, std::string_view holder);
/// Puts these joints' values into its row of `joint_targets`. An empty row is first filled with
/// NaN.
void fill_joint_row(const World& world, Index i, std::span<const NamedValue> joints,
                    std::vector<double>& row);
/// The one number of `gripper_target` that takes its finger to this end.
std::span<const double> finger_position(const World& world, Index i, FingerEnd end);
/// The text of the `set` request that switches one of its faults.
std::string fault_change(const World& world, Index i, const std::string& name, bool is_active);

/// A row of `cartesian_target`. `anchor` is the object of `relative_to`, or `nobody`.
std::array<double, 7> tool_row(const World& world, Service<Physics3d> physics,
                               const ToolTarget& tool, Index anchor);

}  // namespace scenario
