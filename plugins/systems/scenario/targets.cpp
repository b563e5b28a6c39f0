#include "targets.hpp"

#include <paddock/controller_channels.hpp>
#include <paddock/keys.hpp>
#include <paddock/object_channels.hpp>
#include <paddock/rotation.hpp>

#include "names.hpp"
#include "spatial_condition.hpp"

namespace scenario {
namespace {

struct PropKeys {
  static constexpr Section section = Section::object;
  Setting conveyor, door, faults;

  static constexpr std::array params{param<&PropKeys::conveyor>("conveyor", ""),
                                     param<&PropKeys::door>("door", ""),
                                     param<&PropKeys::faults>("faults", "")};
};

}  // namespace

void require_target(const World& world, Index i, std::string_view channel,
                    std::string_view holder) {
  bool has_it = !world.service<ObjectChannels>()->owner_of_target(i, channel).channels.empty();
  // The physics has a row of its channels for every object.
  if (channel == target::belt) has_it = has_it && world.keys<PropKeys>(i).conveyor;
  if (channel == target::door) has_it = has_it && world.keys<PropKeys>(i).door;
  if (has_it) return;
  throw Error(fmt::format("{} is not {}", quote(world.object(i).name), holder));
}

void fill_joint_row(const World& world, Index i, std::span<const NamedValue> joints,
                    std::vector<double>& row) {
  const ChannelOwner owner = world.service<ObjectChannels>()->owner_of_target(i, target::joints);
  row.resize(owner.find(target::joints).channel->width, std::nan(""));

  std::vector<std::string_view> names;
  if (Physics3d* const physics = world.service<Physics3d>()) {
    const std::span<const JointInfo> all = physics->body(i).joints();
    for (const std::int32_t index : owner.find(controlled_joints_channel).values<std::int32_t>()) {
      if (static_cast<std::size_t>(index) < all.size())
        names.push_back(all[static_cast<std::size_t>(index)].name);
    }
  }
  if (names.size() != row.size())
    throw Error(fmt::format("{} doesn't name its joints, so give a list", quote(owner.name)));
  for (const auto& [name, value] : joints) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      throw Error(fmt::format("the controller {} of {} has no joint {}{}", quote(owner.name),
                              quote(world.object(i).name), quote(name), suggestion(name, names)));
    }
    row[static_cast<std::size_t>(found - names.begin())] = value;
  }
}

std::span<const double> finger_position(const World& world, Index i, FingerEnd end) {
  const ChannelOwner owner = world.service<ObjectChannels>()->owner_of_target(i, target::gripper);
  const std::span<const double> ends = owner.find("gripper_ends").values<double>();
  const auto place = static_cast<std::size_t>(end);
  if (place < ends.size() && !std::isnan(ends[place])) return ends.subspan(place, 1);
  throw Error(
      fmt::format("the gripper of {} doesn't know which end is open; give it the key "
                  "'open', or give a position here",
                  quote(world.object(i).name)));
}

std::string fault_change(const World& world, Index i, const std::string& name, bool is_active) {
  const Node* const faults = node_of(world.keys<PropKeys>(i).faults);
  std::vector<std::string_view> names;
  for (const Node* fault : as_list(faults)) {
    const Node* const own_name = fault->find("name");
    names.push_back(own_name != nullptr ? own_name->text : "");
  }
  std::string changes;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (names[k] == name) changes += fmt::format("faults.{}.active: {}, ", k, is_active);
  }
  if (!changes.empty()) return "{" + changes + "}";
  throw Error(fmt::format("{} has no fault {}{}", quote(world.object(i).name), quote(name),
                          suggestion(name, names)));
}

std::array<double, 7> tool_row(const World& world, Service<Physics3d> physics,
                               const ToolTarget& tool, Index anchor) {
  const double none = std::nan("");
  Pose3 pose{{tool.position[0], tool.position[1], tool.position[2]}, {none, none, none, none}};
  if (tool.rpy) pose.rotation = from_rpy(*tool.rpy);
  if (anchor != nobody) {
    Vec3 velocity{world.bodies().vx[anchor], world.bodies().vy[anchor], 0};
    if (physics) velocity = physics->body(anchor).twist(Multibody::base).linear;
    const Vec3 ahead = base_pose(world, physics, anchor).position + tool.lead * velocity;
    pose.position = pose.position + ahead;
  }
  return to_numbers(pose);
}

}  // namespace scenario
