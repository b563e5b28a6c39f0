#include "step/batch.hpp"

#include <cstring>

#include "base/limits.hpp"
#include "config/yaml_writer.hpp"
#include "model/map_maker.hpp"
#include "model/plugin_reader.hpp"
#include "paddock/number_hints.hpp"
#include "step/rollouts.hpp"

namespace paddock::core {
namespace {

std::size_t size_of(Scalar scalar) {
  constexpr std::array sizes{sizeof(std::uint8_t), sizeof(std::int32_t), sizeof(std::int64_t),
                             sizeof(float),        sizeof(double),       sizeof(std::uint16_t)};
  return sizes.at(static_cast<std::size_t>(scalar));
}

/// A tree's text has a space after each comma, so whoever reads that can no longer tell.
void report_decimal_commas(const Node& node, Diagnostics& diagnostics) {
  if (const std::optional<DecimalCommas> commas = find_decimal_commas(node)) {
    diagnostics.warning(node.location, fmt::format("this list is read as {} numbers; {}",
                                                   node.size(), commas->advice));
  }
  for (const Node* item : node.items) report_decimal_commas(*item, diagnostics);
}

}  // namespace

std::size_t ChannelStore::row_bytes() const { return view.width * size_of(view.scalar); }

bool ChannelStore::is_like(const ChannelData& other) const {
  return name == other.name && view.scalar == other.scalar && view.width == other.width &&
         (view.role == ChannelData::Role::shared) == (other.role == ChannelData::Role::shared);
}

void ChannelStore::restart(std::size_t rows) {
  view.rows = view.role == ChannelData::Role::shared ? 1 : rows;
  bytes.resize(view.rows * row_bytes());
  view.data = bytes.data();
  if (bytes.empty()) return;
  std::memcpy(bytes.data(), initial.data(), initial.size());
  for (std::size_t filled = initial.size(); filled < bytes.size(); filled *= 2) {
    std::memcpy(bytes.data() + filled, bytes.data(), std::min(filled, bytes.size() - filled));
  }
}

const Fan& add_fan(std::list<Fan>& fans, std::size_t count, double angle, double range) {
  if (count < 1 || count > limit::beams || !(angle >= 0 && angle <= 2 * pi) ||
      !(range > 0 && range <= limit::travel)) {
    throw Error(fmt::format(
        "a fan must have 1 to {} rays, an angle from 0 to 2 pi and a finite range above 0",
        limit::beams));
  }
  return fans.emplace_back(count, angle, range);
}

class Batch::Handle final : public Planner, public Delegate {
 public:
  explicit Handle(Batch& batch) : batch_(batch) {}

 private:
  const World& world() const noexcept override { return batch_.world(); }
  void try_plan(const PlanQuery& query, Faults& faults) const noexcept override {
    detail::guard(faults, [&] {
      const Instance& planner = batch_.plugin();
      if (planner.descriptor().plan != nullptr) planner.call(&Descriptor::plan, query, "plan");
      else plan_as_fleet(query);
    });
  }
  void plan_as_fleet(const PlanQuery& query) const {
    const FleetProblem::Robot robot{&query.shape, query.start, query.goal,
                                    query.world.clock().time};
    const FleetProblem problem{.robots = {&robot, 1}, .filter = query.filter, .seed = query.seed};
    const auto add = [&](std::size_t, TimedPose timed) { query.add(timed.pose); };
    batch_.plugin().call(&Descriptor::plan_fleet, {problem, query.world, add}, "plan_fleet");
  }
  void try_plan_fleet(const FleetQuery& query, Faults& faults) const noexcept override {
    detail::guard(faults, [&] {
      const Instance& planner = batch_.plugin();
      if (planner.descriptor().plan_fleet == nullptr)
        throw Error(planner.choice().plugin->title() +
                    " plans for one robot at a time, and not for a fleet");
      planner.call(&Descriptor::plan_fleet, query, "plan_fleet");
    });
  }

  void try_decide(const Agents& agents, Faults& faults) const noexcept override {
    detail::guard(faults, [&] { batch_.plugin().call(&Descriptor::decide, agents, "decide"); });
  }

  Batch& batch_;
};

Batch::Batch(BatchContext& context, PluginSpecPtr spec, Batch* model, Batch* owner)
    : context_(context),
      spec_(std::move(spec)),
      kinematics_(model),
      owner_(owner),
      purpose_(derive_key(0, spec_->purpose)),
      plugin_(spec_->choice) {
  plugin_.configure(spec_->document.get(), context.origin->context);
}

Batch::~Batch() {
  for (void** slot : offers_) *slot = nullptr;
}

void Batch::set_members(std::vector<Index> members, std::span<const std::uint64_t> random_keys) {
  members_ = std::move(members);
  member_view_ = members_;
  member_keys.clear();
  for (const Index i : members_) member_keys.push_back(random_keys[i]);
  for (const std::unique_ptr<Batch>& helper : helpers_) {
    if (helper->is_delegate()) helper->set_members(members_, random_keys);
  }
}

void Batch::build() {
  plugin_.call(&Descriptor::build, *this, "build");
  built = true;
}

void Batch::restart_channels() {
  for (ChannelStore& channel : channels) channel.restart(members_.size());
}

std::vector<std::byte> Batch::save() const {
  std::vector<std::byte> saved;
  const auto append = [&](std::span<const std::byte> bytes) {
    saved.insert(saved.end(), bytes.begin(), bytes.end());
  };
  plugin_.call(&Descriptor::save, append, "save");
  return saved;
}

void Batch::copy_state(const Batch& other) {
  const auto same_size = [](const ChannelStore& a, const ChannelStore& b) {
    return a.bytes.size() == b.bytes.size();
  };
  if (!std::ranges::equal(channels, other.channels, same_size) ||
      helpers_.size() != other.helpers_.size()) {
    plugin_.fail(
        "declared different channels when it was built again; its channels must depend only on its "
        "parameters");
  }
  auto source = other.channels.begin();
  for (ChannelStore& channel : channels) {
    std::ranges::copy(source->bytes, channel.bytes.begin());
    ++source;
  }
  for (std::size_t i = 0; i < helpers_.size(); ++i) helpers_[i]->copy_state(*other.helpers_[i]);
  if (!plugin_.descriptor().external) plugin_.call(&Descriptor::load, other.save(), "load");
}

const ChannelData* Batch::find_channel(std::string_view name) const {
  const auto found = channels_by_name_.find(name);
  return found == channels_by_name_.end() ? nullptr : found->second;
}

void Batch::warn(std::string_view message, std::string_view key) noexcept {
  context_.diagnostics.warning(plugin_.choice().settings->locate(key),
                               fmt::format("{}: {}", plugin_.choice().plugin->title(), message));
}

const ChannelData* Batch::try_declare(const ChannelData& channel, const void* initial,
                                      std::size_t initial_count, Faults& faults) noexcept {
  if (owner_ != nullptr) return owner_->try_declare(channel, initial, initial_count, faults);
  return detail::guard(faults, [&] {
    if (find_channel(channel.name) != nullptr)
      throw Error(fmt::format("it declares the channel {} twice", shown(channel.name)));
    const std::size_t rows =
        channel.role == ChannelData::Role::shared ? 1 : std::max<std::size_t>(members_.size(), 1);
    if (channel.width >
        (limit::channel_bytes - context_.channel_bytes) / size_of(channel.scalar) / rows) {
      throw Error(
          fmt::format(
              "{} objects with {} values of {} each exceed the limit of {} GiB of plugin data",
              rows, channel.width, shown(channel.name), limit::channel_bytes >> 30),
          ".");
    }
    const auto* const first = static_cast<const std::byte*>(initial);
    ChannelStore& store = channels.emplace_back(
        ChannelStore{channel,
                     std::string(channel.name),
                     {first, first + initial_count * size_of(channel.scalar)}});
    store.view.name = store.name;
    store.restart(members_.size());
    context_.channel_bytes += store.bytes.size();
    channels_by_name_.emplace(store.name, &store.view);
    return channel_views.emplace_back(&store.view);
  });
}

const InputData* Batch::try_input(std::string_view name, Scalar scalar, Need need,
                                  Faults& faults) noexcept {
  if (owner_ != nullptr) return owner_->try_input(name, scalar, need, faults);
  return detail::guard(faults, [&] {
    return &inputs.emplace_back(InputStore{{}, std::string(name), scalar, need}).view;
  });
}

const Fan* Batch::try_fan(std::size_t count, double angle, double range, Faults& faults) noexcept {
  return detail::guard(faults, [&] { return &add_fan(fans_, count, angle, range); });
}

PluginSpecPtr Batch::read_spec(Kind kind, Setting setting) {
  const auto document = std::make_shared<Document>();
  const Node& settings = setting ? document->copy(*node_of(setting), *spec_->document)
                                 : document->copy({.form = Node::Form::mapping,
                                                   .location = spec_->choice.settings->location},
                                                  *document);
  Binder binder(context_.diagnostics, context_.origin->context, document.get());
  PluginReader reader(*context_.origin->registry, binder, document);
  const std::optional<PluginReader::Checked> checked = reader.read(kind, settings);
  if (!checked) throw Error(fmt::format("its {} can't be used", name_of(kind)), ".");
  for (const auto& [node, path] : document->files) add_input(path);
  return reader.share(*checked, "");
}

Batch::Handle& Batch::add_helper(Kind kind, Setting setting) {
  const bool shares_objects = kind != Kind::planner;
  Batch& helper = *helpers_.emplace_back(std::make_unique<Batch>(
      context_, read_spec(kind, setting), kind == Kind::behavior ? kinematics_ : nullptr,
      shares_objects ? this : nullptr));
  if (shares_objects) {
    helper.members_ = members_;
    helper.member_view_ = helper.members_;
    helper.member_keys = member_keys;
  }
  helper.build();
  return *handles_.emplace_back(std::make_unique<Handle>(helper));
}

const Planner& Batch::as_planner() {
  return *handles_.emplace_back(std::make_unique<Handle>(*this));
}

const Planner* Batch::try_planner(Setting setting, Faults& faults) noexcept {
  return detail::guard(faults, [&] { return &add_helper(Kind::planner, setting); });
}

const Delegate* Batch::try_behavior(Setting setting, Faults& faults) noexcept {
  return detail::guard(faults, [&] {
    if (kind() != Kind::behavior) throw Error("only a behavior can hand its objects to another");
    return &add_helper(Kind::behavior, setting);
  });
}

void Batch::try_sensor(Setting setting, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    if (kind() != Kind::behavior && kind() != Kind::sensor)
      throw Error("only a behavior or a sensor can give its objects a sensor");
    add_helper(Kind::sensor, setting);
  });
}

Setting Batch::try_parse(std::string_view yaml, Faults& faults) noexcept {
  return detail::guard(faults, [&] { return Setting{&parsed_.parse(yaml, "a default", false)}; });
}

const Grid* Batch::try_map(Setting setting, Faults& faults) noexcept {
  auto& made = grids_.emplace_back();
  detail::guard(faults, [&] {
    made.first = make_grid(*read_spec(Kind::map, setting), world().extent(), world().clock().seed,
                           context_.origin->context, made.second,
                           [&](std::string_view path) { add_input(path); });
  });
  return &made.first;
}

const KinematicsModel* Batch::try_kinematics(Faults& faults) noexcept {
  return detail::guard(faults, [&] {
    if (kinematics_ == nullptr) throw Error("only a behavior has a kinematics model to roll out");
    if (!rollouts_)
      rollouts_ = std::make_unique<RolloutRunner>(context_.world, context_.state, *kinematics_);
    return rollouts_.get();
  });
}

std::string_view Batch::text_of(Setting setting) noexcept {
  if (!setting) return "";
  report_decimal_commas(*node_of(setting), context_.diagnostics);
  return texts_.emplace_back(format_node(*node_of(setting)));
}

std::string_view Batch::json_of(Setting setting) noexcept {
  return setting ? std::string_view(texts_.emplace_back(format_json(*node_of(setting)))) : "null";
}

void* const* Batch::need_service(std::string_view name, Need need) noexcept {
  if (need == Need::required) required_services.emplace_back(name);
  return &context_.services[std::string(name)];
}

void Batch::add_input(std::string_view path) noexcept {
  context_.files.add_inputs({std::string(path)});
  if (!is_external(plugin_.descriptor())) context_.plugin_inputs.emplace(path);
}

void Batch::try_offer(std::string_view name, void* service, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    void*& slot = context_.services[std::string(name)];
    if (slot != nullptr) throw Error(fmt::format("the service {} is already offered", shown(name)));
    slot = service;
    offers_.push_back(&slot);
  });
}

}  // namespace paddock::core
