// What a running world says of how its run has gone.
#pragma once

#include "step/live_world.hpp"

namespace paddock::core {

class Results final : public service::Results {
 public:
  explicit Results(const LiveWorld& live) : live_(live) {}

  RobotCounts robot_counts() const noexcept override;
  std::string_view status() const noexcept override;
  bool judge(FunctionRef<void(const Check&)> visit, Faults& faults) const noexcept override;
  void measure(Metrics visit, Faults& faults) const noexcept override;
  std::uint64_t hash(Faults& faults) const noexcept override;

 private:
  const LiveWorld& live_;
};

}  // namespace paddock::core
