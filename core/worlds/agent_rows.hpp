// The arrays in which a batch shows its agents.
#pragma once

#include "paddock/object_channels.hpp"
#include "paddock/world_batch.hpp"
#include "step/live_world.hpp"

namespace paddock::core {

/// Where one world has the agents and their channels.
struct AgentPlaces {
  std::uint64_t revision = 0;  // of that world
  std::vector<Index> objects;
  std::vector<ChannelRow> rows;  // channel after channel
};

class AgentRows {
 public:
  /// Throws if the agents or their channels don't suit every layout, or would take too much memory.
  explicit AgentRows(const BatchOptions& options);

  const BatchArrays& arrays() const { return arrays_; }
  std::span<const ObjectId> agents() const { return agents_; }
  std::span<ChannelStore> channels() { return channels_; }

  /// Throws if an agent or a channel is no longer there.
  AgentPlaces find(const World& world) const;
  void write(std::size_t number, const World& world, const AgentPlaces& places);
  void copy(std::size_t from, std::size_t to);

 private:
  ChannelRow find_row(const World& world, Index agent, std::string_view name) const;

  std::vector<ObjectId> agents_;
  std::vector<double> states_, goals_, last_commands_, velocities_;
  std::vector<Flags> flags_;
  std::vector<std::uint64_t> steps_;
  std::vector<ChannelStore> channels_;
  std::vector<const ChannelData*> channel_views_;
  BatchArrays arrays_;
};

/// Throws if so many worlds of this size are past the limit.
void check_batch_memory(std::size_t worlds, std::size_t bytes_each);

}  // namespace paddock::core
