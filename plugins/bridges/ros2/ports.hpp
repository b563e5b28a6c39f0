// A group of topics and services that open and close together, each with its handler.
#pragma once

#include <functional>

#include "node.hpp"

namespace ros {

/// Who deals with the messages of each handle.
using Routes = std::map<int, std::function<void(const Message&)>>;

/// Names are whole ones. It closes all that it has opened when it ends.
class Ports {
 public:
  Ports(Node& node, Routes& routes) : node_(node), routes_(routes) {}
  ~Ports();
  Ports(const Ports&) = delete;
  Ports& operator=(const Ports&) = delete;

  /// If `take` throws, the message is dropped with a warning, which calls it `what`.
  void subscribe(const Topic& topic, std::function<void(Reader&)> take,
                 std::string_view what = "a message");
  /// `take` gets the request, and a reply without its bytes, which it may send then or later.
  void offer(const std::string& name, const std::string& type,
             std::function<void(Reader&, const Message&)> take);
  /// The same with the request's bytes, for a service that answers malformed requests too.
  void offer_undecoded(const std::string& name, const std::string& type,
                       std::function<void(std::string_view, const Message&)> take);
  int open(const Topic& topic);

  void reply(Message reply, std::string_view bytes) const;
  void publish(int handle, const Writer& out) const { node_.publish(handle, out.bytes()); }

 private:
  void route(int handle, const std::string& name, std::string_view what,
             std::function<void(const Message&)> take);

  Node& node_;
  Routes& routes_;
  std::vector<int> handles_;
};

}  // namespace ros
