// What each object is doing, from its flags and from what its plugins say.
#pragma once

#include "paddock/status.hpp"
#include "step/live_world.hpp"

namespace paddock::core {

class StatusService final : public Statuses {
 public:
  explicit StatusService(LiveWorld& live) : live_(live) {}

 private:
  using Report = FunctionRef<void(const StatusReport&)>;

  void find(Index object, Report report, Faults& faults) const noexcept override;
  /// Gives whether one of them had something to say.
  bool ask_plugins(Index object, Report report) const;
  void report_motion(Index object, Report report) const;
  /// The name of something that it touches, or nothing.
  std::string_view touched_by(Index object) const;

  LiveWorld& live_;
};

}  // namespace paddock::core
