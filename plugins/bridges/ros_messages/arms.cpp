#include "arms.hpp"

#include <paddock/controller_channels.hpp>
#include <paddock/physics3d.hpp>

namespace ros {

std::vector<std::string> prefixes_of_target(const World& world, Index object,
                                            std::string_view target) {
  std::vector<std::string> prefixes;
  world.service<ObjectChannels>()->owners(object, [&](const ChannelOwner& owner) {
    for (const ChannelData* channel : owner.channels) {
      if (channel->role == ChannelData::Role::target && channel->name.ends_with(target))
        prefixes.emplace_back(channel->name.substr(0, channel->name.size() - target.size()));
    }
  });
  return prefixes;
}

ArmState::ArmState(const World& world, Index object, const std::string& prefix) {
  auto* const physics = world.service<Physics3d>();
  if (physics == nullptr) return;
  const ChannelOwner owner =
      world.service<ObjectChannels>()->owner_of_target(object, prefix + "joint_trajectory");
  const auto places =
      owner.find(prefix + std::string(controlled_joints_channel)).values<std::int32_t>();
  const auto held = owner.find(prefix + "joint_setpoints").values<double>();
  if (places.size() != held.size()) return;
  const Multibody& body = physics->body(object);
  for (std::size_t k = 0; k < places.size(); ++k) {
    const auto joint = static_cast<std::size_t>(places[k]);
    if (joint >= body.joints().size()) continue;
    names.push_back(body.joints()[joint].name);
    setpoints.push_back(held[k]);
    positions.push_back(body.joint(joint).position);
    velocities.push_back(body.joint(joint).velocity);
  }
}

void ArmState::put_points(Writer& out) const {
  std::vector<double> errors;
  for (std::size_t k = 0; k < names.size(); ++k) errors.push_back(setpoints[k] - positions[k]);
  put_point(out, setpoints);
  put_point(out, positions, velocities);
  put_point(out, errors);
}

void put_point(Writer& out, std::span<const double> positions, std::span<const double> velocities) {
  const std::span<const double> accelerations, efforts;
  out.append(positions, velocities, accelerations, efforts, Stamp());
}

void put_no_multi_dof(Writer& out, int points) {
  constexpr std::uint32_t empty_list = 0;
  out.append(empty_list);
  for (int point = 0; point < points; ++point)
    out.append(empty_list, empty_list, empty_list, Stamp());
}

}  // namespace ros
