// A DDS participant that looks, to its peers, like a ROS 2 node.
#pragma once

#include <memory>

#include "../ros_messages/reporter.hpp"
#include "network.hpp"

namespace ros {

/// Who called a service, in the form in which its middleware wants that back.
struct Caller {
  /// rmw_fastrtps names its reader beside the message. rmw_cyclonedds puts the client's number and
  /// the call's at the start of both the request and the reply.
  enum class Framing : std::uint8_t { beside, within };
  Framing framing = Framing::beside;
  std::array<std::uint8_t, 16> identity{};  // the reader's GUID, or those two numbers
  std::uint64_t call = 0;                   // if it is beside
};

struct Message {
  int handle = unopened;
  std::string bytes;
  Caller caller;  // of a request or a reply
};

class Node final : public MessageSink {
 public:
  Node(int domain, const Network& network);
  ~Node();
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  int open(const Topic& topic) override;
  void close(int handle) override;
  void publish(int handle, std::string_view message) override;

  /// A topic has one type at a time.
  int subscribe(const Topic& topic);
  /// The handles of a service's requests and of its replies. `type` is as "package/srv/Name".
  std::pair<int, int> offer(const std::string& name, const std::string& type);
  void reply(const Message& reply);

  /// Waits up to `milliseconds`, and visits each message that has come. A request is visited
  /// without its framing, and once its caller can be answered.
  void receive(int milliseconds, FunctionRef<void(const Message&)> visit);
  /// Whether a peer has found one of the topics since the last call.
  bool take_new_peers();
  /// Whether a publisher has come or gone since the last call.
  bool take_new_publishers();
  /// Whether the newest publisher on the topic has the topic's type. Nothing if it has none.
  std::optional<bool> is_published_as(const Topic& topic) const;

 private:
  struct Parts;

  void announce();
  void release_requests(FunctionRef<void(const Message&)> visit);

  std::unique_ptr<Parts> parts_;
};

}  // namespace ros
