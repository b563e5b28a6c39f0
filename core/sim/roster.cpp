#include "sim/roster.hpp"

#include <numeric>

namespace paddock::core {
namespace {

bool is_world_wide(Kind kind) {
  return kind == Kind::physics || kind == Kind::system || kind == Kind::renderer;
}

std::vector<std::vector<Index>> members_by_use(const Model& model) {
  std::vector<std::vector<Index>> members(model.uses.size());
  for (Index i = 0; i < model.objects.size(); ++i) {
    const Blueprint& blueprint = *model.objects[i].blueprint;
    if (blueprint.moves()) members[blueprint.kinematics].push_back(i);
    if (blueprint.behavior != no_use) members[blueprint.behavior].push_back(i);
    for (const UseIndex sensor : blueprint.sensors) members[sensor].push_back(i);
  }
  for (UseIndex use = 0; use < members.size(); ++use) {
    if (!is_world_wide(model.uses[use].descriptor().kind)) continue;
    members[use].resize(model.objects.size());
    std::iota(members[use].begin(), members[use].end(), 0);
  }
  return members;
}

}  // namespace

Roster::Roster(World& world, const Model& model, bool strict, bool with_external)
    : context{world, model.registry, model.path, Diagnostics(strict)},
      with_external_(with_external) {}

void Roster::assign(const Model& model, std::span<const std::uint64_t> random_keys) {
  std::vector<std::vector<Index>> members = members_by_use(model);
  batches_.resize(model.uses.size());
  std::vector<Batch*> ordered;
  for (UseIndex i = 0; i < model.uses.size(); ++i) {
    const Use& use = model.uses[i];
    const Kind kind = use.descriptor().kind;
    if (!with_external_ && use.descriptor().external &&
        (kind == Kind::system || kind == Kind::renderer))
      continue;
    if (!batches_[i])
      batches_[i] = std::make_unique<Batch>(
          context, use, use.kinematics != no_use ? batches_[use.kinematics].get() : nullptr);
    batches_[i]->set_members(std::move(members[i]), random_keys);
    ordered.push_back(batches_[i].get());
  }
  // A sensor may read an earlier one of its object's, so sensors run by their place in the list.
  const auto rank = [&](const Batch* batch) {
    std::size_t place = 0;
    if (batch->kind() == Kind::sensor && !batch->members().empty()) {
      const std::vector<UseIndex>& own = model.objects[batch->members()[0]].blueprint->sensors;
      while (batches_[own[place]].get() != batch) ++place;
    }
    return std::tuple(batch->kind() != Kind::physics, batch->kind(), place);
  };
  std::ranges::stable_sort(ordered, {}, rank);

  for (std::vector<Batch*>* batches :
       {&all, &kinematics, &behaviors, &sensors, &renderers, &with_pre_step, &with_limit,
        &with_post_step, &world_wide_}) {
    batches->clear();
  }
  for (Batch* batch : ordered) {
    try {
      if (!batch->built) batch->build();
      list(*batch);
    } catch (const LocatedError& error) {
      context.diagnostics.error(error.location(), error.message);
    }
  }
  context.diagnostics.throw_if_failed();
}

void Roster::list(Batch& batch) {
  for (const std::unique_ptr<Batch>& helper : batch.helpers()) list(*helper);
  const Descriptor& plugin = batch.plugin().descriptor();
  const bool has_objects = !batch.members().empty();
  all.push_back(&batch);
  if (plugin.kind == Kind::physics) physics = &batch;
  if (plugin.kind == Kind::kinematics && has_objects) kinematics.push_back(&batch);
  if (plugin.kind == Kind::behavior && has_objects) behaviors.push_back(&batch);
  if (plugin.kind == Kind::sensor && has_objects) sensors.push_back(&batch);
  if (plugin.kind == Kind::renderer) renderers.push_back(&batch);
  if (is_world_wide(plugin.kind) && !plugin.external) world_wide_.push_back(&batch);
  if (plugin.pre_step != nullptr) with_pre_step.push_back(&batch);
  if (plugin.limit != nullptr) with_limit.push_back(&batch);
  if (plugin.post_step != nullptr) with_post_step.push_back(&batch);
}

std::size_t Roster::row_of(const Batch& batch, Index object) {
  return static_cast<std::size_t>(std::ranges::lower_bound(batch.members(), object) -
                                  batch.members().begin());
}

void Roster::connect_inputs(const Model& model) {
  for (Batch* batch : all) {
    for (InputStore& input : batch->inputs) connect(model, *batch, input);
  }
  context.diagnostics.throw_if_failed();
}

void Roster::connect(const Model& model, const Batch& reader, InputStore& input) {
  input.rows.assign(reader.members().size(), {});
  input.view.rows = input.rows;
  const auto report = [&](const std::string& problem) {
    const Choice& choice = reader.plugin().choice();
    context.diagnostics.error(choice.settings->location,
                              fmt::format("{} needs the channel {}{}", choice.plugin->title(),
                                          shown(input.name), problem));
  };
  std::vector<const Batch*> providers;
  for (std::size_t row = 0; row < input.rows.size(); ++row) {
    const Index i = reader.members()[row];
    const Blueprint& blueprint = *model.objects[i].blueprint;
    providers.clear();
    for (const UseIndex sensor : blueprint.sensors) providers.push_back(batches_[sensor].get());
    if (blueprint.moves()) providers.push_back(batches_[blueprint.kinematics].get());
    if (blueprint.behavior != no_use) providers.push_back(batches_[blueprint.behavior].get());
    providers.insert(providers.end(), world_wide_.begin(), world_wide_.end());

    const auto provider = std::ranges::find_if(providers, [&](const Batch* b) {
      return b != &reader && b->find_channel(input.name) != nullptr;
    });
    if (provider == providers.end()) {
      if (input.need == Setup::Need::optional) continue;
      return report(
          fmt::format(", which no sensor or other plugin gives {}", shown(model.objects[i].name)));
    }
    const ChannelData& channel = *(*provider)->find_channel(input.name);
    if (channel.scalar != input.scalar) {
      constexpr std::array names{"uint8_t", "int32_t", "int64_t", "float", "double"};
      return report(fmt::format(" as {}, but {} gives it as {}",
                                names.at(static_cast<std::size_t>(input.scalar)),
                                (*provider)->plugin().choice().plugin->title(),
                                names.at(static_cast<std::size_t>(channel.scalar))));
    }
    channel.visit_row(channel.use == ChannelData::Use::shared ? 0 : row_of(**provider, i),
                      [&](auto values) {
                        input.rows[row] = {values.data(), values.size()};
                      });
  }
}

}  // namespace paddock::core
