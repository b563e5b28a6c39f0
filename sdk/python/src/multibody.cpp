// What a view gives about objects in a 3D world: their joints, actuators and frames.
#include <paddock/controller_channels.hpp>
#include <paddock/object_channels.hpp>
#include <paddock/physics3d.hpp>
#include <paddock/rotation.hpp>
#include <paddock/tree.hpp>

#include "view.hpp"

namespace paddock::python {
namespace {

constexpr std::size_t pose3d_size = 7, twist3d_size = 6;

const Multibody& body_at(const World& world, Index i) {
  Physics3d* const physics = world.service<Physics3d>();
  if (physics == nullptr)
    throw Error("this needs a world with 3D physics; name that in 'world.collision_mode'");
  return physics->body(i);
}

/// Where among the body's joints those of its `joint_targets` are.
std::vector<std::int32_t> controlled_joints(const World& world, Index i) {
  const ChannelOwner owner = world.service<ObjectChannels>()->owner_of_target(i, "joint_targets");
  const auto places = owner.find(controlled_joints_channel).values<std::int32_t>();
  return {places.begin(), places.end()};
}

/// The fields of Python's `BodyInfo`.
nb::tuple body_info(WorldView& view, nb::handle key) {
  const World& world = view.world(UpToDate::readings);
  const Index i = index_of(world, key);
  const Multibody& body = body_at(world, i);
  std::vector<std::string_view> joints, actuators, frames;
  const std::size_t count = body.joints().size();
  const Array<double> low({count}), high({count}), home({count});
  for (const JointInfo& joint : body.joints()) {
    low.values()[joints.size()] = joint.low;
    high.values()[joints.size()] = joint.high;
    home.values()[joints.size()] = joint.home;
    joints.push_back(joint.name);
  }
  for (const ActuatorInfo& actuator : body.actuators()) actuators.push_back(actuator.name);
  for (const FrameInfo& frame : body.frames()) frames.push_back(frame.name);
  return nb::make_tuple(joints, low, high, home, controlled_joints(world, i), actuators, frames);
}

double JointState::*joint_field(std::string_view name) {
  if (name == "position") return &JointState::position;
  if (name == "velocity") return &JointState::velocity;
  if (name == "effort") return &JointState::effort;
  throw Error("joints have no field " + quote(name));
}

/// A row for each object. NaN fills those of objects with fewer joints than others.
Array<double> joint_rows(WorldView& view, std::string_view field, const Ids& ids) {
  const World& world = view.world(UpToDate::readings);
  const auto member = joint_field(field);
  std::vector<const Multibody*> bodies;
  std::size_t width = 0;
  for (const std::int64_t id : span_of(ids)) {
    bodies.push_back(&body_at(world, index_of(world, id)));
    width = std::max(width, bodies.back()->joints().size());
  }
  Array<double> array({bodies.size(), width});
  std::ranges::fill(array.values(), std::nan(""));
  for (std::size_t row = 0; row < bodies.size(); ++row) {
    for (std::size_t k = 0; k < bodies[row]->joints().size(); ++k)
      array.row(row)[k] = bodies[row]->joint(k).*member;
  }
  return array;
}

/// Without a name it is the base. A site goes before a link of the same name.
std::size_t find_frame(const World& world, Index i, std::optional<std::string_view> name) {
  if (!name) return Multibody::base;
  const std::span<const FrameInfo> frames = body_at(world, i).frames();
  std::optional<std::size_t> found;
  for (std::size_t k = 0; k < frames.size(); ++k) {
    if (frames[k].name == *name && (!found || frames[k].is_site)) found = k;
  }
  if (!found) throw Error(quote(world.object(i).name) + " has no site or link " + quote(*name));
  return *found;
}

/// A row for each object, which `numbers(body, frame)` gives.
template <std::size_t Width, class Numbers>
Array<double> frame_rows(WorldView& view, const Ids& ids, std::optional<std::string_view> frame,
                         const Numbers& numbers) {
  const World& world = view.world(UpToDate::readings);
  Array<double> array({ids.size(), Width});
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const Index i = index_of(world, ids.data()[row]);
    const std::array<double, Width> own = numbers(body_at(world, i), find_frame(world, i, frame));
    std::ranges::copy(own, array.row(row).begin());
  }
  return array;
}

Array<double> poses3d(WorldView& view, const Ids& ids, std::optional<std::string_view> frame) {
  return frame_rows<pose3d_size>(view, ids, frame, [](const Multibody& body, std::size_t k) {
    return to_numbers(body.pose(k));
  });
}

Array<double> twists3d(WorldView& view, const Ids& ids, std::optional<std::string_view> frame) {
  return frame_rows<twist3d_size>(view, ids, frame, [](const Multibody& body, std::size_t k) {
    const auto [linear, angular] = body.twist(k);
    return std::array{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
  });
}

/// What has been written to a target channel and not yet taken; nothing without that channel.
std::optional<Array<double>> target_row(WorldView& view, std::string_view name, nb::handle key) {
  const World& world = view.world();
  const ChannelRow row =
      world.service<ObjectChannels>()->owner_of_target(index_of(world, key), name).find(name);
  std::optional<Array<double>> array;
  if (row) row.visit([&](auto values) { array = copy_array<double>(values, {values.size()}); });
  return array;
}

struct PropKeys {
  static constexpr Section section = Section::object;
  Setting conveyor, door, faults;

  static constexpr std::array params{param<&PropKeys::conveyor>("conveyor", ""),
                                     param<&PropKeys::door>("door", ""),
                                     param<&PropKeys::faults>("faults", "")};
};

/// Whether it is a conveyor, whether it is a door, and the names of its faults.
nb::tuple prop_keys(WorldView& view, nb::handle key) {
  const World& world = view.world();
  const auto keys = world.keys<PropKeys>(index_of(world, key));
  const Node* const faults = node_of(keys.faults);
  std::vector<std::string_view> names;
  for (const Node* fault : as_list(faults)) {
    const Node* const name = fault->find("name");
    names.push_back(name != nullptr ? name->text : "");
  }
  return nb::make_tuple(static_cast<bool>(keys.conveyor), static_cast<bool>(keys.door), names);
}

}  // namespace

void bind_multibody(nb::class_<WorldView>& view) {
  using namespace nb::literals;
  view.def("body_info", body_info)
      .def("joint_rows", joint_rows)
      .def("poses3d", poses3d, "ids"_a, "frame"_a.none())
      .def("twists3d", twists3d, "ids"_a, "frame"_a.none())
      .def("prop_keys", prop_keys)
      .def("target_row", target_row);
}

}  // namespace paddock::python
