// The world as ROS 2 messages, for the bridge and for the recorder alike.
#pragma once

#include <map>
#include <set>

#include "object_report.hpp"

namespace ros {

struct ReportKeys {
  std::optional<std::vector<std::string>> robots;
  bool namespaces = true, localize = true;
  std::optional<double> map_resolution;
  Setting topics;

  static constexpr std::array params{
      param<&ReportKeys::robots>("robots",
                                 "Names of the robots that get topics; by default all robots"),
      param<&ReportKeys::namespaces>(
          "namespaces", "If false, the first robot's topics and frames have no prefix"),
      param<&ReportKeys::localize>("localize", "Publish the true transform from map to odom"),
      param<&ReportKeys::map_resolution>(
          "map_resolution",
          "Cell size of the /map topic; by default that of the world's map, or else 0.05")
          .in("m")
          .above(0),
      param<&ReportKeys::topics>("topics",
                                 "New names for topics and actions, as {scan: front_scan}")};
};

class Reporter {
 public:
  Reporter(Setup& setup, ReportKeys keys, MessageSink& sink);

  /// The hooks of these names.
  void reset(const World& world);
  void objects_changed(const World& world);
  void pre_step(const World& world);
  void post_step(const World& world);

  /// All topics, but for the latched ones that haven't changed.
  void publish(const World& world, Stamp stamp);
  /// The robots, and the obstacles that have devices.
  const std::map<ObjectId, ObjectReport>& objects() const { return objects_; }

 private:
  void add_object(const World& world, Index i);
  void publish_frames(const World& world, Stamp stamp, bool are_fixed);
  void publish_map(const World& world, Stamp stamp);

  ReportKeys keys_;
  MessageSink& sink_;
  Renames renames_;
  Outlets topics_;  // of the world as a whole
  std::map<ObjectId, ObjectReport> objects_;
  std::set<std::string> prefixes_;
  std::uint64_t revision_ = 0;
  std::optional<std::size_t> map_hash_;
  bool are_mounts_stale_ = true;
  Writer out_;
};

}  // namespace ros
