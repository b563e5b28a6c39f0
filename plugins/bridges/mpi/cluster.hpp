// The service through which the processes of one job, on any machines, talk.
#pragma once

#include <paddock/basics.hpp>

namespace paddock {

/// For one thread. Messages between two processes keep their order; a lost one ends the job.
class Cluster {
 public:
  static constexpr std::string_view service_name = "paddock.cluster";

  /// This process's number, from 0 to `size() - 1`.
  virtual int rank() const noexcept = 0;
  virtual int size() const noexcept = 0;
  /// Copies the message, and doesn't wait for it to be received.
  virtual void send(int to, std::string_view message) noexcept = 0;
  /// If a message has come, this gives its sender and its bytes, which last until the next call.
  virtual bool receive(int& from, std::string_view& message) noexcept = 0;

 protected:
  ~Cluster() = default;
};

}  // namespace paddock
