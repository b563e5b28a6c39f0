#include "reporter.hpp"

#include <paddock/text.hpp>

#include "occupancy.hpp"

namespace ros {
namespace {

bool has_topics(const World& world, Index i) {
  return world.bodies().is(i, flag::robot) || ObjectReport::has_devices(world, i);
}

}  // namespace

Reporter::Reporter(Setup& setup, ReportKeys keys, MessageSink& sink)
    : keys_(std::move(keys)), sink_(sink), renames_(keys_.topics), topics_(sink, renames_, "") {
  const World& world = setup.world();
  for (const std::string& name : keys_.robots.value_or(std::vector<std::string>())) {
    const Index i = world.find(name);
    if (i == nobody || !has_topics(world, i))
      setup.warn("no robot is named " + quote(name) + " yet", "robots");
  }
  if (keys_.map_resolution) Occupancy(world, keys_.map_resolution);  // throws if it is too fine
}

void Reporter::reset(const World& world) {
  objects_changed(world);
  for (auto& [id, object] : objects_) object.reset(world, world.index_of(id));
}

void Reporter::objects_changed(const World& world) {
  are_mounts_stale_ = true;
  for (auto place = objects_.begin(); place != objects_.end();) {
    const Index i = world.index_of(place->first);
    if (i != nobody && world.object(i).name == place->second.name()) {
      ++place;
    } else {
      prefixes_.erase(place->second.topics().prefix());
      place->second.topics().close();
      place = objects_.erase(place);
    }
  }
  for (const Index i : world.in_id_order()) {
    if (!objects_.contains(world.bodies().id[i])) add_object(world, i);
  }
  for (auto& [id, object] : objects_) object.objects_changed(world, world.index_of(id));
}

void Reporter::add_object(const World& world, Index i) {
  if (!has_topics(world, i)) return;
  const std::string name(world.object(i).name);
  if (keys_.robots && std::ranges::find(*keys_.robots, name) == keys_.robots->end()) return;
  const ObjectId id = world.bodies().id[i];
  const bool is_plain =
      world.bodies().is(i, flag::robot) && !keys_.namespaces && !prefixes_.contains("");
  std::string prefix = is_plain ? "" : as_ros_name(name) + '/';
  while (prefixes_.contains(prefix))
    prefix.insert(prefix.size() - 1, std::to_string(to_number(id)));
  prefixes_.insert(prefix);
  objects_.try_emplace(id, world, i, Outlets(sink_, renames_, prefix));
}

void Reporter::pre_step(const World& world) {
  for (auto& [id, object] : objects_) object.pre_step(world, world.index_of(id));
}

void Reporter::post_step(const World& world) {
  for (auto& [id, object] : objects_) object.post_step(world, world.index_of(id));
}

void Reporter::publish(const World& world, Stamp stamp) {
  out_.restart(stamp);
  topics_.send("clock", "rosgraph_msgs/msg/Clock", out_);
  if (revision_ != world.geometry().revision()) {
    revision_ = world.geometry().revision();
    publish_map(world, stamp);
  }
  if (std::exchange(are_mounts_stale_, false)) publish_frames(world, stamp, true);
  publish_frames(world, stamp, false);
  for (auto& [id, object] : objects_) object.publish(world, world.index_of(id), stamp, out_);
}

/// /tf has one tree for all, with prefixes. A namespaced Nav2 reads /NAME/tf, with plain names.
void Reporter::publish_frames(const World& world, Stamp stamp, bool are_fixed) {
  const auto send = [&](Outlets& topics, const std::vector<Transform>& frames) {
    out_.restart(static_cast<std::uint32_t>(frames.size()));
    for (const Transform& frame : frames) out_.append(stamp, frame.parent, frame.child, frame.pose);
    topics.send(are_fixed ? "tf_static" : "tf", "tf2_msgs/msg/TFMessage", out_, are_fixed);
  };
  std::vector<Transform> all;
  for (auto& [id, object] : objects_) {
    const std::string& prefix = object.topics().prefix();
    std::vector<Transform> own =
        are_fixed ? object.fixed_frames()
                  : object.moving_frames(world, world.index_of(id), keys_.localize);
    for (const Transform& frame : own)
      all.push_back({frame.parent == map_frame ? frame.parent : prefix + frame.parent,
                     prefix + frame.child, frame.pose});
    if (prefix.empty() || !object.is_robot()) continue;
    if (are_fixed) {
      // Messages name their frames with the prefix, so this tree must hold those names too.
      for (const std::string& frame : object.frames_in_messages())
        own.push_back({frame, prefix + frame});
    }
    send(object.topics(), own);
  }
  send(topics_, all);
}

void Reporter::publish_map(const World& world, Stamp stamp) {
  const Occupancy map(world, keys_.map_resolution);
  const std::size_t hash = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(map.cells.data()), map.cells.size()});
  if (hash == map_hash_) return;
  map_hash_ = hash;
  out_.restart(stamp, map_frame);
  out_.append(stamp, static_cast<float>(map.resolution), static_cast<std::uint32_t>(map.columns),
              static_cast<std::uint32_t>(map.rows), Pose{map.origin.x, map.origin.y});
  out_.append(map.cells);
  topics_.send("map", "nav_msgs/msg/OccupancyGrid", out_, true);
}

}  // namespace ros
