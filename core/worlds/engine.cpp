#include "worlds/engine.hpp"

namespace paddock::core {
namespace {

/// Whether a plugin has none of the hooks that it would need to keep state outside its channels.
bool is_stateless(const Batch& batch) {
  const Descriptor& plugin = batch.plugin().descriptor();
  const bool follows_run = plugin.reset != nullptr || plugin.save != nullptr ||
                           plugin.pre_step != nullptr || plugin.post_step != nullptr ||
                           plugin.integrate != nullptr;
  return !follows_run && !batch.offers_a_service() &&
         (plugin.parallel || plugin.stateless || is_world_wide(plugin.kind));
}

/// One with a first command or waypoints changes in its first steps, though it never moves.
bool stays_as_it_is(const Object& object) {
  const auto is_zero = [](double value) { return value == 0; };
  return object.goals.size() <= 1 && std::ranges::all_of(object.blueprint->first_command, is_zero);
}

}  // namespace

void RecordArrays::allocate(std::size_t worlds, Sizes largest) {
  each = largest;
  check_batch_memory(worlds, sizeof(Record) + each.numbers * sizeof(double) +
                                 each.flags * sizeof(Flags) + each.channel_bytes);
  numbers.resize(worlds * each.numbers);
  flags.resize(worlds * each.flags);
  channels.resize(worlds * each.channel_bytes);
}

void RecordArrays::copy(std::size_t from, std::size_t to) {
  const auto copy_part = [&](auto& values, std::size_t size) {
    std::copy_n(values.data() + from * size, size, values.data() + to * size);
  };
  copy_part(numbers, each.numbers);
  copy_part(flags, each.flags);
  copy_part(channels, each.channel_bytes);
}

void Engine::find_agents() {
  places_ = rows_.find(*world_);
  std::vector<Index> agents = places_.objects;
  std::ranges::sort(agents);
  overruled_.clear();
  const BatchSet& batches = world_->live().batches;
  for (const Batch* behavior : batches.behaviors) {
    if (is_stateless(*behavior) && behavior->channels.empty() && behavior->helpers().empty() &&
        std::ranges::includes(agents, behavior->members()))
      overruled_.push_back(behavior);
  }
  looks_before_moving_ = overruled_.size() < batches.behaviors.size() ||
                         !batches.with_assign_goals.empty() || !batches.with_update.empty() ||
                         !batches.with_control.empty() || !batches.with_command.empty() ||
                         !batches.with_limit.empty() || world_->bodies().moving > 1;
}

void Engine::step(Table<const double> commands) {
  if (commands.data == nullptr || places_.revision != world_->revision() || looks_before_moving_)
    update_scene();
  is_scene_stale_ = false;
  if (commands.data == nullptr) return world_->take_step({});
  if (!world_->live().model->settings->moves_objects)
    throw Error("error: the agents take no commands, as step_mode is external");
  places();
  world_->take_step({rows_.agents(), commands, overruled_, places_.revision});
}

bool Engine::can_be_shared() const {
  const LiveWorld& live = world_->live();
  return std::ranges::all_of(live.batches.all,
                             [](const Batch* batch) { return is_stateless(*batch); }) &&
         std::ranges::all_of(std::span(live.model->objects).subspan(live.bodies.moving),
                             stays_as_it_is);
}

/// A channel can lie in the agents' rows if it has just those, in their order.
ChannelStore* Engine::agent_rows_of(const ChannelStore& channel) {
  const std::size_t agents = places().objects.size();
  auto rows = places_.rows.begin();
  for (ChannelStore& shown_channel : rows_.channels()) {
    bool is_same = channel.view.rows == agents;
    for (std::size_t agent = 0; agent < agents; ++agent, ++rows)
      is_same = is_same && rows->channel == &channel.view && rows->row == agent;
    if (is_same) return &shown_channel;
  }
  return nullptr;
}

RecordArrays::Sizes Engine::share(RecordArrays& arrays) {
  LiveWorld& live = world_->live();
  arrays_ = &arrays;
  shared_revision_ = live.revision;
  shared_plugins_ = live.batches.all.size();
  shared_scene_ = live.scene->static_scene();

  const Range movers = live.state.movers();
  const auto add_numbers = [&](std::span<double> values) {
    for (double& value : values) numbers_.push_back(&value);
  };
  for (std::uint8_t field = 0; Field{field} < Field::goal_threshold; ++field)
    add_numbers(live.state(Field{field}, movers));
  for (const Table<double> table :
       {live.state.extra(movers), live.state(CommandField::last_command, movers)}) {
    for (std::size_t k = 0; k < table.count; ++k) add_numbers(table[k]);
  }

  constexpr std::size_t alignment = alignof(std::max_align_t);
  std::size_t bytes = 0;
  std::map<const void*, std::size_t> by_start;
  for (Batch* batch : live.batches.all) {
    for (ChannelStore& store : batch->channels) {
      if (store.bytes.empty()) continue;
      by_start[store.bytes.data()] = channels_.size();
      channels_.push_back({&store, agent_rows_of(store), bytes});
      if (channels_.back().agent_rows == nullptr)
        bytes += (store.bytes.size() + alignment - 1) / alignment * alignment;
    }
  }
  for (Batch* batch : live.batches.all) {
    for (InputStore& input : batch->inputs) {
      for (InputData::Row& row : input.rows) {
        if (row.width > 0)
          channels_[std::prev(by_start.upper_bound(row.data))->second].readers.push_back(&row);
      }
    }
  }
  for (std::vector<Pose>& waypoints : live.state.waypoints) waypoints.clear();
  return {numbers_.size(), live.state.size(), bytes};
}

bool Engine::fits_record() const {
  const LiveWorld& live = world_->live();
  return world_->is_running() && !live.is_half_changed && live.revision == shared_revision_ &&
         live.batches.all.size() == shared_plugins_ &&
         live.scene->static_scene() == shared_scene_ && !live.queue.any_waiting() &&
         live.state.overrides.empty() && !live.state.fixed_were_edited;
}

std::byte* Engine::place_of(const SharedChannel& channel, std::size_t number) const {
  if (channel.agent_rows != nullptr)
    return channel.agent_rows->bytes.data() + number * channel.store->bytes.size();
  return arrays_->channels.data() + number * arrays_->each.channel_bytes + channel.offset;
}

void Engine::point(const SharedChannel& channel, std::byte* data) {
  void*& now = channel.store->view.data;
  for (InputData::Row* reader : channel.readers)
    reader->data =
        data + (static_cast<const std::byte*>(reader->data) - static_cast<std::byte*>(now));
  now = data;
}

void Engine::enter(std::size_t number, Record& record) {
  LiveWorld& live = world_->live();
  State& state = live.state;
  const double* value = arrays_->numbers.data() + number * arrays_->each.numbers;
  for (double* const field : numbers_) {
    *field = *value;
    ++value;
  }
  std::copy_n(arrays_->flags.data() + number * arrays_->each.flags, state.size(),
              state.flags.data());
  state.clock = record.clock;
  state.episode = record.episode;
  state.fixed_flags_are_stale = record.fixed_flags_are_stale;
  state.collisions.swap(record.collisions);
  std::swap_ranges(record.waypoints.begin(), record.waypoints.end(), state.waypoints.begin());
  live.events.swap(record.events);
  live.has_begun_early = record.has_begun_early;
  live.queue.set_episode(record.episode);
  is_scene_stale_ = true;
  for (const SharedChannel& channel : channels_) point(channel, place_of(channel, number));
}

void Engine::update_scene() {
  if (is_scene_stale_) world_->live().scene->update();
  is_scene_stale_ = false;
}

void Engine::prefetch(std::size_t number) const {
  static constexpr std::size_t line = 64;    // bytes
  static constexpr std::size_t most = 4096;  // bytes; the processor follows longer runs itself
  const auto fetch = [](const void* start, std::size_t size) {
    for (std::size_t k = 0; k < std::min(size, most); k += line) {
      __builtin_prefetch(static_cast<const std::byte*>(start) + k, 1, 2);
      asm volatile("");  // or GCC drops the loop
    }
  };
  fetch(arrays_->numbers.data() + number * arrays_->each.numbers, numbers_.size() * sizeof(double));
  for (const SharedChannel& channel : channels_) {
    if (channel.store->view.role != ChannelData::Role::shared)
      fetch(place_of(channel, number), channel.store->bytes.size());
  }
}

void Engine::detach() {
  update_scene();
  for (const SharedChannel& channel : channels_) {
    std::vector<std::byte>& own = channel.store->bytes;
    const auto* const now = static_cast<const std::byte*>(channel.store->view.data);
    if (now != own.data()) std::copy_n(now, own.size(), own.data());
  }
  abandon();
}

void Engine::abandon() {
  for (const SharedChannel& channel : channels_) point(channel, channel.store->bytes.data());
}

void Engine::stop_sharing() {
  if (world_->revision() == shared_revision_) detach();  // or else it has, and the channels are new
  channels_.clear();
  shared_revision_ = 0;
}

void Engine::leave(std::size_t number, Record& record) {
  LiveWorld& live = world_->live();
  State& state = live.state;
  double* value = arrays_->numbers.data() + number * arrays_->each.numbers;
  for (const double* const field : numbers_) {
    *value = *field;
    ++value;
  }
  std::ranges::copy(state.flags, arrays_->flags.data() + number * arrays_->each.flags);
  record.clock = state.clock;
  record.episode = state.episode;
  record.fixed_flags_are_stale = state.fixed_flags_are_stale;
  record.collisions.swap(state.collisions);
  record.events.swap(live.events);
  record.has_begun_early = live.has_begun_early;

  // An idle engine has no waypoints, so that the usual record need not have any.
  const std::span<std::vector<Pose>> waypoints = std::span(state.waypoints).first(state.moving());
  if (!record.waypoints.empty() || !std::ranges::all_of(waypoints, &std::vector<Pose>::empty)) {
    record.waypoints.resize(waypoints.size());
    for (std::vector<Pose>& stale : record.waypoints) stale.clear();
    std::ranges::swap_ranges(waypoints, record.waypoints);
  }
  for (const SharedChannel& channel : channels_) {
    const std::vector<std::byte>& own = channel.store->bytes;
    if (channel.store->view.data == own.data()) std::ranges::copy(own, place_of(channel, number));
  }
}

}  // namespace paddock::core
