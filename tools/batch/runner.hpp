// Doing a sweep's jobs, in a process that may crash.
#pragma once

#include <atomic>

#include "batch/commands.hpp"
#include "batch/messages.hpp"

namespace paddock::tools {

class Runner {
 public:
  /// It raises `heartbeat` at each step, to show that it is alive.
  Runner(Host& host, const Sweep& sweep, std::atomic<std::uint64_t>& heartbeat)
      : host_(host), sweep_(sweep), heartbeat_(heartbeat) {}

  /// Whatever is thrown becomes the outcome's error.
  Outcome perform(const Job& job);

 private:
  void resolve(const Job& job, Outcome& outcome) const;
  void check_resolved(const std::string& yaml, const Job& job, Outcome& outcome) const;
  void run(const Job& job, Outcome& outcome);
  std::unique_ptr<Simulation> load(const std::string& yaml, const Job& job) const;
  void send_heartbeat() const {
    heartbeat_.store(heartbeat_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

  Host& host_;
  const Sweep& sweep_;
  std::atomic<std::uint64_t>& heartbeat_;
  ResolvedWorld resolved_;
  std::unique_ptr<Simulation> last_;  // of the same setting; the next run is made from it
};

}  // namespace paddock::tools
