// A DDS participant that names its topics and types as ROS 2 does.
#pragma once

#include <atomic>
#include <memory>

#include "../ros_messages/reporter.hpp"

namespace ros {

enum class Network { loopback, any };

class Node final : public MessageSink {
 public:
  Node(int domain, Network network);
  ~Node();
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  int open(const Topic& topic) override;
  void close(int handle) override;
  void publish(int handle, std::string_view message) override;

  int subscribe(const Topic& topic);
  /// The handles of a service's requests and of its replies. `type` is as "package/srv/Name".
  std::pair<int, int> offer(const std::string& name, const std::string& type);

  /// Waits up to `milliseconds`, and visits each message that has come, with its handle.
  void receive(int milliseconds, FunctionRef<void(int, std::string_view)> visit);
  /// Whether a peer has found one of the topics since the last call.
  bool take_new_peers();
  /// Whether each client that can call this service can also be answered.
  static bool reaches_all(int requests, int replies);

 private:
  enum class Role { reader, writer };

  int connect(const std::string& name, std::string_view type, Role role, int depth,
              bool is_latched);

  std::shared_ptr<const int> domain_;
  int participant_ = 0, wait_set_ = 0;
  std::map<int, int> topics_;  // by their readers and writers
  std::atomic<bool> has_new_peers_ = false;
};

}  // namespace ros
