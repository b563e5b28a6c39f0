// The services of `simulation_interfaces`, and the state of play that they set.
#pragma once

#include <deque>

#include "ports.hpp"

namespace ros {

class Services {
 public:
  Services(Node& node, Routes& routes, const Reporter& reporter, bool starts_paused);

  /// Answers requests up to the first that changes the world. It then gives true, and the step must
  /// wait for the change, whose answer goes out on the next call.
  bool serve(World& world);

  bool may_step() const { return state_ == State::playing || steps_left_ > 0; }
  void count_step();

 private:
  enum class State : std::uint8_t { stopped, playing, paused, quitting };
  enum class When : std::uint8_t { now, after_change, after_steps };
  using Handler = When (Services::*)(World&, Reader&, Writer&);
  struct Server {
    Handler handler;
    void (*refuse)(Writer&, std::uint8_t code, std::string_view why);
  };
  /// A request that waits for `serve`.
  struct Call {
    Server server;
    std::string request;
    Message reply;  // without its bytes
  };

  void offer(const std::string& name, const std::string& type, Server server);
  When answer(World& world, const Server& server, std::string_view request, Writer& out);
  When get_features(World&, Reader&, Writer& out);
  When get_state(World&, Reader&, Writer& out);
  When set_state(World& world, Reader& in, Writer& out);
  When step(World&, Reader& in, Writer& out);
  When reset(World& world, Reader& in, Writer& out);
  When spawn(World& world, Reader& in, Writer& out);
  When spawn_many(World& world, Reader& in, Writer& out);
  When get_entities(World& world, Reader& in, Writer& out);
  When remove(World& world, Reader& in, Writer& out);
  When get_entity(World& world, Reader& in, Writer& out);
  When set_entity(World& world, Reader& in, Writer& out);
  static void put_state(Writer& out, Stamp stamp, Pose pose, Twist twist);
  void send(std::optional<Message>& reply);

  Node& node_;
  Ports ports_;
  const Reporter& reporter_;
  const State first_state_;
  State state_;
  std::deque<Call> calls_;
  std::optional<Message> after_change_, after_steps_;
  std::uint64_t steps_left_ = 0;
};

}  // namespace ros
