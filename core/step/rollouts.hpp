// Trying out commands on copies of an object, with the same code that moves the object itself.
#pragma once

#include "step/batch.hpp"

namespace paddock::core {

class RolloutRunner final : public KinematicsModel {
 public:
  /// Throws if the model keeps state that can't be put back.
  RolloutRunner(const World& world, State& state, Batch& model);

 private:
  void try_roll_out(const Rollouts& rollouts, Faults& faults) const noexcept override;
  /// Gives the object's row in the model's batch.
  std::size_t check(const Rollouts& rollouts) const;
  void run(const Rollouts& rollouts, std::size_t row, Range lanes) const;
  void run_one_by_one(const Rollouts& rollouts, std::size_t row) const;

  const World& world_;
  State& state_;
  Batch& model_;
};

}  // namespace paddock::core
