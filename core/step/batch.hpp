// A live plugin in a world: its instance, its objects, and all that the engine holds for it.
#pragma once

#include <deque>
#include <list>
#include <map>
#include <unordered_map>

#include "base/thread_pool.hpp"
#include "geometry/fan.hpp"
#include "model/model.hpp"
#include "step/state.hpp"
#include "step/world_files.hpp"

namespace paddock::core {

struct ChannelStore {
  ChannelData view;
  std::string name;
  std::vector<std::byte> initial, bytes;

  std::size_t row_bytes() const;
  bool is_like(const ChannelData& other) const;
  /// Sizes the channel, and fills it with its initial values.
  void restart(std::size_t rows);
};

struct InputStore {
  InputData view;
  std::string name;
  Scalar scalar = Scalar::f64;
  Setup::Need need = Setup::Need::required;
  std::vector<InputData::Row> rows;
};

/// Throws if the fan is past the limits.
const Fan& add_fan(std::list<Fan>& fans, std::size_t count, double angle, double range);

/// What the batches of one world share.
struct BatchContext {
  World& world;
  WorldFiles& files;
  State& state;
  std::shared_ptr<const Origin> origin;
  Diagnostics diagnostics;
  std::map<std::string, void*, std::less<>> services;  // null where needed and not offered
  std::size_t channel_bytes = 0;
  std::set<std::string> plugin_inputs;  // files that shape the world, and that no key of it names
};

class RolloutRunner;

class Batch final : public Setup {
 public:
  /// `model` is the kinematics model of a behavior's objects.
  /// A behavior or a sensor with an `owner` shares that one's objects, and keeps its channels
  /// there.
  Batch(BatchContext& context, PluginSpecPtr spec, Batch* model, Batch* owner = nullptr);
  ~Batch();

  bool is_delegate() const { return owner_ != nullptr; }
  /// Whether a behavior has asked for it, or for a plugin that did so in turn.
  bool is_asked_for() const {
    return owner_ != nullptr && (owner_->kind() == Kind::behavior || owner_->is_asked_for());
  }
  bool offers_a_service() const { return !offers_.empty(); }
  const PluginSpec& spec() const { return *spec_; }

  const PluginSpecPtr& shared_spec() const { return spec_; }
  const Instance& plugin() const { return plugin_; }
  Kind kind() const { return plugin_.descriptor().kind; }
  const Batch* kinematics() const { return kinematics_; }
  std::uint64_t purpose() const { return purpose_; }
  /// The planners, behaviors and sensors that it has asked for. They get the lifecycle hooks too.
  const std::vector<std::unique_ptr<Batch>>& helpers() const { return helpers_; }

  void set_members(std::vector<Index> members, std::span<const std::uint64_t> random_keys);
  void build();
  void restart_channels();
  /// For a batch of a planner.
  const Planner& as_planner();
  /// What its `save` hook writes.
  std::vector<std::byte> save() const;
  /// Takes the channels and saved state of a batch of the same spec and members.
  void copy_state(const Batch& other);
  const ChannelData* find_channel(std::string_view name) const;

  World& world() noexcept override { return context_.world; }
  const std::span<const Index>& members() const noexcept override { return member_view_; }
  const Layout& layout() const noexcept override {
    return (kinematics_ != nullptr ? kinematics_ : this)->plugin_.descriptor().layout;
  }
  bool can_steer() const noexcept override {
    return kinematics_ != nullptr && kinematics_->plugin_.descriptor().command_for != nullptr;
  }
  int group() const noexcept override { return (owner_ != nullptr ? owner_ : this)->spec_->group; }
  void warn(std::string_view message, std::string_view key) noexcept override;
  std::string_view text_of(Setting setting) noexcept override;
  std::string_view json_of(Setting setting) noexcept override;
  void add_input(std::string_view path) noexcept override;

  std::vector<std::uint64_t> member_keys;
  std::list<ChannelStore> channels;
  std::vector<const ChannelData*> channel_views;
  std::list<InputStore> inputs;
  std::vector<std::string> required_services;
  LoopTiming timing;
  std::mutex rollout_mutex;  // for a kinematics model that only one thread may be in
  bool built = false;

 private:
  class Handle;

  PluginSpecPtr read_spec(Kind kind, Setting setting);
  Handle& add_helper(Kind kind, Setting setting);
  const Delegate* try_behavior(Setting setting, Faults& faults) noexcept override;

  const ChannelData* try_declare(const ChannelData& channel, const void* initial,
                                 std::size_t initial_count, Faults& faults) noexcept override;
  const InputData* try_input(std::string_view name, Scalar scalar, Need need,
                             Faults& faults) noexcept override;
  const Fan* try_fan(std::size_t count, double angle, double range,
                     Faults& faults) noexcept override;
  const Planner* try_planner(Setting setting, Faults& faults) noexcept override;
  const Grid* try_map(Setting setting, Faults& faults) noexcept override;
  const KinematicsModel* try_kinematics(Faults& faults) noexcept override;
  void* const* need_service(std::string_view name, Need need) noexcept override;
  void try_offer(std::string_view name, void* service, Faults& faults) noexcept override;
  void try_sensor(Setting setting, Faults& faults) noexcept override;
  Setting try_parse(std::string_view yaml, Faults& faults) noexcept override;

  BatchContext& context_;
  PluginSpecPtr spec_;
  Batch* kinematics_;
  Batch* owner_;
  std::uint64_t purpose_;
  std::vector<Index> members_;
  std::span<const Index> member_view_;
  std::unordered_map<std::string_view, const ChannelData*> channels_by_name_;
  std::list<Fan> fans_;
  std::list<std::string> texts_;
  Document parsed_;
  std::list<std::pair<Grid, std::vector<std::uint8_t>>> grids_;
  std::unique_ptr<RolloutRunner> rollouts_;
  std::vector<void**> offers_;
  std::vector<std::unique_ptr<Batch>> helpers_;
  std::vector<std::unique_ptr<Handle>> handles_;
  Instance plugin_;  // last, so that the plugin goes before what it points to
};

}  // namespace paddock::core
