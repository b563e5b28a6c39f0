// Carries the plugins' data from one model of a running world to the next.
#pragma once

#include "step/batch_set.hpp"

namespace paddock::core {

class ChannelTransfer {
 public:
  struct Row {
    Batch* batch;
    std::size_t row;
  };

  /// Copies the data of the batches of `old`, which must outlive this.
  ChannelTransfer(const BatchSet& batches, const Model& old, const Model& next);

  /// Gives each object the rows that it had of a plugin in the same place, whatever that plugin's
  /// parameters were. `old_index` is by new index. Returns the sensors that have nothing to show.
  std::vector<Row> give_rows(const BatchSet& batches, std::span<const Index> old_index) const;

  /// Gives the physics or a system that has new parameters all else that the old one had.
  void give_rest(Batch& batch) const;

 private:
  struct Past {
    std::vector<Index> members;
    std::unordered_map<std::string, ChannelStore> channels;  // by name
    std::optional<std::vector<std::byte>> saved;

    /// Null unless it had a channel of the same name and shape.
    const ChannelStore* find_like(const ChannelStore& channel) const;
  };

  const Past* find(const Batch& batch, Index old_index) const;

  const Model& old_;
  std::unordered_map<const PluginSpec*, Past> past_;
};

}  // namespace paddock::core
