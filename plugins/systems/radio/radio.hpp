// The service through which robots talk.
#pragma once

#include <paddock/basics.hpp>

namespace paddock {

struct Message {
  ObjectId sender = nobody;
  double age = 0;  ///< s since it was sent.
  std::span<const double> values;
};

/// Behaviors may call all of this from several threads, each for its own objects.
class Radio {
 public:
  static constexpr std::string_view service_name = "paddock.radio";

  /// The most numbers that a message holds.
  virtual std::size_t capacity() const noexcept = 0;
  /// Broadcasts in place of what this robot has sent earlier in this step.
  virtual void send(Index robot, std::span<const double> values) const noexcept = 0;
  /// Visits the messages that reach this robot in this step, in the order of their senders' ids.
  virtual void receive(Index robot, FunctionRef<void(const Message&)> visit) const noexcept = 0;
  /// Visits the robots that it has a link to, in that order.
  virtual void neighbors(Index robot, FunctionRef<void(Index)> visit) const noexcept = 0;

 protected:
  ~Radio() = default;
};

}  // namespace paddock
