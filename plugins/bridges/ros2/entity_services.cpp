// The services that find, place and delete objects.
#include <paddock/text.hpp>

#include "entity_filters.hpp"
#include "results.hpp"
#include "services.hpp"
#include "twist_drive.hpp"

namespace ros {
namespace {

Index find_entity(const World& world, const std::string& name) {
  const Index i = world.find(name);
  if (i == nobody) throw Refusal{result::not_found, "no object is named " + quote(name)};
  return i;
}

}  // namespace

void Services::put_state(Writer& out, Stamp stamp, Pose pose, Twist twist) {
  const Twist acceleration;
  out.append(stamp, map_frame, pose, twist, acceleration);
}

Services::When Services::get_entities(World& world, Reader& in, Writer& out) {
  const std::vector<Index> found = filtered_entities(world, in);
  out.append(result::ok, no_text, static_cast<std::uint32_t>(found.size()));
  for (const Index i : found) out.append(world.object(i).name);
  return When::now;
}

Services::When Services::remove(World& world, Reader& in, Writer& out) {
  world.post({Request::Kind::remove, world.bodies().id[find_entity(world, in.text())]});
  out.append(result::ok, no_text);
  return When::after_change;
}

Services::When Services::get_entity(World& world, Reader& in, Writer& out) {
  const Bodies& bodies = world.bodies();
  const Index i = find_entity(world, in.text());
  const auto object = reporter_.objects().find(bodies.id[i]);
  const double turn_rate = object != reporter_.objects().end() ? object->second.turn_rate() : 0;
  out.append(result::ok, no_text);
  put_state(out, Stamp::at(world.clock().time), bodies.pose(i),
            {{bodies.vx[i], bodies.vy[i]}, turn_rate});
  return When::now;
}

Services::When Services::set_entity(World& world, Reader& in, Writer& out) {
  constexpr std::uint8_t invalid_pose = 101;
  const Index i = find_entity(world, in.text());
  require_map_frame(in.frame());
  const auto pose_fields = in.read<PoseFields>();  // checked only if it is to be set
  Twist twist = in.twist();
  in.read<TwistFields>();  // the acceleration
  // Version 1 of the service has no switches, and sets all.
  using Switches = std::array<std::uint8_t, 3>;  // pose, twist and acceleration
  const Switches switches = in.left() >= sizeof(Switches) ? in.read<Switches>() : Switches{1, 1, 1};
  const bool sets_pose = switches[0] != 0, sets_twist = switches[1] != 0;
  const Pose pose = sets_pose ? or_refuse(invalid_pose, [&] { return planar_pose(pose_fields); })
                              : world.bodies().pose(i);
  const ObjectId id = world.bodies().id[i];
  const ObjectInfo object = world.object(i);
  std::vector<double> command(object.command_size);
  if (sets_twist && (twist.linear != Vec2{} || twist.angular != 0)) {
    if (world.bodies().is(i, flag::fixed)) throw Refusal{result::failed, "this object never moves"};
    const TwistDrive drive(world, i);
    if (!drive.is_possible())
      throw Refusal{result::unsupported, "this object's velocity is no Twist"};
    twist.linear = unrotate(twist.linear, direction(pose.theta));
    command = drive.command(twist, pose.theta);
  }
  if (sets_pose)
    or_refuse(invalid_pose, [&] {
      return world.post({Request::Kind::teleport, id, std::array{pose.x, pose.y, pose.theta}});
    });
  if (sets_twist) world.post({Request::Kind::set_last_command, id, command});
  out.append(result::ok, no_text);
  return When::after_change;
}

}  // namespace ros
