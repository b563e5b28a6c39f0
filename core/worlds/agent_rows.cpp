#include "worlds/agent_rows.hpp"

#include <cstring>

#include "base/limits.hpp"

namespace paddock::core {
namespace {

Index agent_index(const World& world, ObjectId id) {
  const Index i = world.index_of(id);
  if (i == nobody) throw Error(fmt::format("there is no object with the id {}", id));
  return i;
}

Table<const double> make_table(std::vector<double>& values, std::size_t rows, std::size_t width) {
  values.resize(rows * width);
  return {values.data(), rows, width, width};
}

}  // namespace

void check_batch_memory(std::size_t worlds, std::size_t bytes_each) {
  if (bytes_each <= limit::channel_bytes / worlds) return;
  throw Error(fmt::format("{} worlds of {} bytes each exceed the limit of {} GiB for a batch",
                          worlds, bytes_each, limit::channel_bytes >> 30));
}

AgentRows::AgentRows(const BatchOptions& options)
    : agents_(options.agents.begin(), options.agents.end()), channels_(options.channels.size()) {
  if (std::set(agents_.begin(), agents_.end()).size() < agents_.size())
    throw Error("an agent is named twice");
  if (agents_.empty() && !channels_.empty())
    throw Error("a batch with channels needs at least one agent");
  std::size_t state_size = 3, command_size = 0;
  for (const World* layout : options.layouts) {
    for (const ObjectId id : agents_) {
      const Index i = agent_index(*layout, id);
      const ObjectInfo agent = layout->object(i);
      if (i >= layout->bodies().moving)
        throw Error(fmt::format("{} never moves, so it can't be an agent", shown(agent.name)));
      state_size = std::max(state_size, agent.state_size);
      command_size = std::max(command_size, agent.command_size);
    }
  }

  const World& first = *options.layouts[0];
  constexpr std::size_t other_numbers = 3 + 2 + 1;  // the goal, the velocity and the flags
  std::size_t row_bytes = sizeof(double) * (state_size + command_size + other_numbers);
  for (std::size_t k = 0; k < channels_.size(); ++k) {
    if (std::ranges::count(options.channels, options.channels[k]) > 1)
      throw Error(fmt::format("the channel {} is named twice", shown(options.channels[k])));
    ChannelStore& channel = channels_[k];
    channel.name = options.channels[k];
    channel.view = *find_row(first, first.index_of(agents_[0]), channel.name).channel;
    channel.view.name = channel.name;
    channel.view.role = ChannelData::Role::reading;
    channel.initial.resize(1);
    channel_views_.push_back(&channel.view);
    row_bytes += channel.row_bytes();
  }
  check_batch_memory(options.count, sizeof(std::uint64_t) + agents_.size() * row_bytes);

  const std::size_t rows = options.count * agents_.size();
  for (ChannelStore& channel : channels_) channel.restart(rows);
  flags_.resize(rows);
  steps_.resize(options.count);
  arrays_ = {options.count,
             agents_.size(),
             make_table(states_, rows, state_size),
             make_table(goals_, rows, 3),
             make_table(last_commands_, rows, command_size),
             make_table(velocities_, rows, 2),
             flags_,
             steps_,
             channel_views_};
  for (const World* layout : options.layouts) find(*layout);
}

ChannelRow AgentRows::find_row(const World& world, Index agent, std::string_view name) const {
  const ObjectChannels& channels = *world.service<ObjectChannels>();
  if (const ChannelRow row = channels.find(agent, name)) return row;
  std::vector<std::string_view> names;
  channels.owners(agent, [&](const ChannelOwner& owner) {
    for (const ChannelData* channel : owner.channels) names.push_back(channel->name);
  });
  throw Error(fmt::format("{} has no channel {}{}", shown(world.object(agent).name), shown(name),
                          suggestion(name, names)));
}

AgentPlaces AgentRows::find(const World& world) const {
  AgentPlaces places{world.revision()};
  for (const ObjectId id : agents_) places.objects.push_back(agent_index(world, id));
  for (const ChannelStore& channel : channels_) {
    for (const Index i : places.objects) {
      const ChannelData& own = *places.rows.emplace_back(find_row(world, i, channel.name)).channel;
      if (own.width != channel.view.width || own.scalar != channel.view.scalar)
        throw Error(
            fmt::format("the channel {} of {} differs in size or type from the first agent's",
                        shown(channel.name), shown(world.object(i).name)));
    }
  }
  return places;
}

void AgentRows::write(std::size_t number, const World& world, const AgentPlaces& places) {
  const Bodies& b = world.bodies();
  const std::size_t first_row = number * agents_.size();
  const std::size_t state_size = arrays_.states.length, command_size = arrays_.last_commands.length;
  steps_[number] = world.clock().step;
  for (std::size_t row = first_row; const Index i : places.objects) {
    double* const state = &states_[row * state_size];
    std::ranges::copy(std::array{b.x[i], b.y[i], b.theta[i]}, state);
    for (std::size_t k = 3; k < state_size; ++k)
      state[k] = k - 3 < b.extra.count ? b.extra[k - 3][i] : 0;
    std::ranges::copy(std::array{b.goal_x[i], b.goal_y[i], b.goal_theta[i]}, &goals_[row * 3]);
    for (std::size_t k = 0; k < command_size; ++k)
      last_commands_[row * command_size + k] = k < b.last_command.count ? b.last_command[k][i] : 0;
    std::ranges::copy(std::array{b.vx[i], b.vy[i]}, &velocities_[row * 2]);
    flags_[row] = b.flags[i];
    ++row;
  }
  auto source = places.rows.begin();
  for (ChannelStore& channel : channels_) {
    const std::size_t size = channel.row_bytes();
    for (std::size_t row = first_row; row < first_row + agents_.size(); ++row, ++source) {
      const std::byte* const from =
          static_cast<const std::byte*>(source->channel->data) + source->row * size;
      std::byte* const to = channel.bytes.data() + row * size;
      if (from != to) std::copy_n(from, size, to);  // the plugin may have written right here
    }
  }
}

void AgentRows::copy(std::size_t from, std::size_t to) {
  const auto copy_part = [&](auto& values) {
    const std::size_t size = values.size() / steps_.size();
    std::copy_n(values.data() + from * size, size, values.data() + to * size);
  };
  for (std::vector<double>* values : {&states_, &goals_, &last_commands_, &velocities_})
    copy_part(*values);
  copy_part(flags_);
  copy_part(steps_);
  for (ChannelStore& channel : channels_) copy_part(channel.bytes);
}

}  // namespace paddock::core
