// The world as ROS 2 messages, for the bridge and for the recorder alike.
#pragma once

#include <map>
#include <set>

#include "cdr.hpp"

namespace ros {

struct Topic {
  std::string name;       // as "/scout/scan"
  std::string_view type;  // as "sensor_msgs/msg/LaserScan"
  bool is_latched = false;

  /// How many messages are kept for a slow subscriber.
  int history_depth() const { return is_latched ? 1 : 10; }
};

/// The handle of a topic that has not been opened yet.
inline constexpr int unopened = -1;

/// Where messages go. `open` gives the handle by which a topic is known from then on.
class MessageSink {
 public:
  virtual int open(const Topic& topic) = 0;
  virtual void close(int handle) = 0;
  virtual void publish(int handle, std::string_view message) = 0;

 protected:
  ~MessageSink() = default;
};

struct ReportKeys {
  std::optional<std::vector<std::string>> robots;
  bool namespaces = true, localize = true;
  std::optional<double> map_resolution;

  static constexpr std::array params{
      param<&ReportKeys::robots>("robots", "The names of those that have topics; by default, all"),
      param<&ReportKeys::namespaces>(
          "namespaces", "If false, the first robot's topics and frames have no prefix"),
      param<&ReportKeys::localize>("localize", "Publish the true transform from map to odom"),
      param<&ReportKeys::map_resolution>("map_resolution",
                                         "Of /map; by default the map's, or else 0.05")
          .in("m")
          .above(0)};
};

class Reporter {
 public:
  struct Robot {
    std::string name, prefix;  // the prefix of its topics and frames is "scout/", or empty
    std::vector<int> scans;
    int odometry = unopened;
    Pose before;  // as the step began
    Pose origin;  // of its odom frame
    Twist twist;
  };

  Reporter(Setup& setup, ReportKeys keys, MessageSink& sink);

  /// The hooks of these names.
  void reset(const World& world);
  void objects_changed(const World& world);
  void pre_step(const World& world);
  void post_step(const World& world);

  /// All topics, but for the latched ones that haven't changed.
  void publish(const World& world, Stamp stamp);
  const std::map<ObjectId, Robot>& robots() const { return robots_; }

 private:
  void add_robot(const World& world, Index i);
  void close_topics(Robot& robot);
  void publish_odometry(Robot& robot, Stamp stamp);
  void publish_scans(const World& world, Index i, Robot& robot, Stamp stamp);
  void publish_transforms(Stamp stamp);
  void publish_mounts(const World& world, Stamp stamp);
  void publish_map(const World& world, Stamp stamp);
  void send(int& handle, const std::string& prefix, std::string_view name, std::string_view type,
            bool is_latched = false);

  ReportKeys keys_;
  MessageSink& sink_;
  std::map<ObjectId, Robot> robots_;
  std::set<std::string> prefixes_;
  int clock_ = unopened, transforms_ = unopened, mounts_ = unopened, map_ = unopened;
  std::uint64_t revision_ = 0;
  std::size_t map_hash_ = 0;
  bool are_mounts_stale_ = true;
  Writer out_;
  std::vector<float> ranges_;
};

}  // namespace ros
