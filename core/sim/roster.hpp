// The batches of one world, and which of them have each hook.
#pragma once

#include "sim/batch.hpp"

namespace paddock::core {

class Roster {
 public:
  Roster(World& world, const Model& model, bool strict, bool with_external);

  /// Makes and builds a batch for each use that has none, and gives every batch its objects.
  void assign(const Model& model, std::span<const std::uint64_t> random_keys);
  /// Points every input at the rows that it reads, and reports those that are missing.
  void connect_inputs(const Model& model);

  /// Null if a clone has left it out.
  Batch* operator[](UseIndex use) const { return batches_[use].get(); }
  /// The place of an object among a batch's members.
  static std::size_t row_of(const Batch& batch, Index object);

  template <class Argument>
  static void call(std::span<Batch* const> batches, Hook<Argument> Descriptor::*hook,
                   std::type_identity_t<Argument>& argument, const char* hook_name) {
    for (const Batch* batch : batches) batch->plugin().call(hook, argument, hook_name);
  }

  BatchContext context;
  // Each in the order that hooks run. Kinematics, behaviors and sensors without objects are left
  // out.
  std::vector<Batch*> all, kinematics, behaviors, sensors, renderers;
  std::vector<Batch*> with_pre_step, with_limit, with_post_step;
  Batch* physics = nullptr;

 private:
  void list(Batch& batch);
  void connect(const Model& model, const Batch& reader, InputStore& input);

  std::vector<std::unique_ptr<Batch>> batches_;  // by use
  std::vector<Batch*> world_wide_;
  bool with_external_;
};

}  // namespace paddock::core
