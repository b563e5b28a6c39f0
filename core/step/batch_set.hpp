// The batches of one world, and which of them have each hook.
#pragma once

#include "step/batch.hpp"

namespace paddock::core {

constexpr bool is_world_wide(Kind kind) {
  return kind == Kind::physics || kind == Kind::system || kind == Kind::renderer;
}

class BatchSet {
 public:
  /// Which of the external plugins a world has.
  struct Externals {
    bool systems = false, renderers = false;
  };

  BatchSet(BatchContext shared, Externals externals)
      : context(std::move(shared)), externals_(externals) {}

  /// Shuts down and drops the batches that `next` has no use for.
  void retire(const Model& next);

  /// The system that offers a service on demand, or null.
  using FindProvider = FunctionRef<PluginSpecPtr(std::string_view service)>;

  /// Gives every spec a batch, built if it is new, and every batch its objects and its channels'
  /// initial values. It throws if a plugin fails or lacks what it needs. Returns the new batches.
  std::vector<Batch*> assign(const Model& model, FindProvider provider_of);

  /// Starts a system that the model doesn't name. It stays for the rest of the world's life.
  Batch& add_on_demand(const PluginSpecPtr& spec, const Model& model);
  /// The same for one that is there already.
  void keep_for_good(const Batch& batch);
  std::span<const PluginSpecPtr> on_demand() const { return on_demand_; }
  /// Null if there is no batch with this spec's key.
  Batch* find(const PluginSpec& spec) const;
  /// Drops every batch, without its `shutdown` hook.
  void clear();
  /// Visits the plugins that may have a channel for this object, in the order in which they count.
  void for_each_provider(const Blueprint& blueprint, FunctionRef<void(Batch&)> visit) const;

  /// Null if a clone has left it out.
  Batch* operator[](const PluginSpecPtr& spec) const;

  /// The place of an object among a batch's members.
  static std::size_t row_of(std::span<const Index> members, Index object);

  template <class Argument>
  static void call(std::span<Batch* const> batches, Hook<Argument> Descriptor::*hook,
                   std::type_identity_t<Argument>& argument, const char* hook_name) {
    for (const Batch* batch : batches) batch->plugin().call(hook, argument, hook_name);
  }

  mutable BatchContext context;
  // Each in the order that hooks run.
  std::vector<Batch*> all, kinematics, behaviors, sensors, renderers;
  std::vector<Batch*> with_update, with_control, with_assign_goals, with_command;
  std::vector<Batch*> with_pre_step, with_limit, with_post_step, with_judge, live_systems;
  std::vector<Batch*> with_report_status;  // of those that serve the whole world
  Batch* physics = nullptr;
  bool is_loading = false;  // in a running world, the last object with some channel may go

 private:
  void resize_channels(Batch& batch);
  void sort_by_turn(std::vector<Batch*>& batches, const Model& model) const;
  void meet_needs(Batch& batch, const Model& model);
  void list(Batch& batch);
  void clear_lists();
  void connect(const Model& model, const Batch& reader, InputStore& input);
  void report_need(const Batch& batch, const std::string& need);

  std::map<std::string_view, std::unique_ptr<Batch>, KeyOrder> by_key_;  // by their spec's key
  std::unordered_map<const PluginSpec*, Batch*> by_spec_;
  std::vector<Batch*> world_wide_;
  std::vector<PluginSpecPtr> on_demand_;
  Externals externals_;
};

}  // namespace paddock::core
