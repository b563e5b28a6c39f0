// Topics by name: what each is called, and where its messages go.
#pragma once

#include <map>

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

/// ROS takes letters, digits and single underscores, and no digit first.
std::string as_ros_name(std::string_view name);

/// The key `topics`.
class Renames {
 public:
  explicit Renames(Setting topics);
  /// The whole name of a topic, service or action. `prefix` is as "scout/", or empty.
  std::string resolve(const std::string& prefix, std::string_view name) const;

 private:
  std::map<std::string, std::string, std::less<>> names_;
};

/// The topics of one namespace, each opened with its first message.
class Outlets {
 public:
  Outlets(MessageSink& sink, const Renames& renames, std::string prefix)
      : sink_(sink), renames_(renames), prefix_(std::move(prefix)) {}

  /// Of its topics and frames: "scout/", or nothing.
  const std::string& prefix() const { return prefix_; }
  std::string resolve(std::string_view name) const { return renames_.resolve(prefix_, name); }

  void send(std::string_view name, std::string_view type, const Writer& message,
            bool is_latched = false);
  void close();

 private:
  MessageSink& sink_;
  const Renames& renames_;
  std::string prefix_;
  std::map<std::string, int, std::less<>> handles_;
};

}  // namespace ros
