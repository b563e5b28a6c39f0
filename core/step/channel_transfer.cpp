#include "step/channel_transfer.hpp"

#include <cstring>

namespace paddock::core {
namespace {

bool has_rows(const ChannelStore& channel) {
  return channel.view.role != ChannelData::Role::shared && !channel.bytes.empty();
}

}  // namespace

ChannelTransfer::ChannelTransfer(const BatchSet& batches, const Model& old, const Model& next)
    : old_(old) {
  std::vector<PluginSpecPtr> specs(old.specs.begin(), old.specs.end());
  specs.insert(specs.end(), batches.on_demand().begin(), batches.on_demand().end());
  for (const PluginSpecPtr& spec : specs) {
    Batch* const batch = batches.find(*spec);
    if (batch == nullptr) continue;
    const bool is_on_demand = std::ranges::count(batches.on_demand(), spec) > 0;
    Past& past = past_[spec.get()];
    past.members.assign(batch->members().begin(), batch->members().end());
    const auto has_key = [&](const PluginSpecPtr& other) {
      return other == spec || other->key == spec->key;
    };
    if (batch->kind() != Kind::renderer && is_world_wide(batch->kind()) && !is_on_demand &&
        std::ranges::none_of(next.specs, has_key)) {
      past.saved = batch->save();
    }
    for (const ChannelStore& channel : batch->channels) {
      // A batch that stays keeps its shared channels as they are.
      if (has_rows(channel) || past.saved) past.channels.emplace(channel.name, channel);
    }
  }
}

const ChannelStore* ChannelTransfer::Past::find_like(const ChannelStore& channel) const {
  const auto found = channels.find(channel.name);
  return found != channels.end() && found->second.is_like(channel.view) ? &found->second : nullptr;
}

const ChannelTransfer::Past* ChannelTransfer::find(const Batch& batch, Index old_index) const {
  const Past* found = nullptr;
  const auto consider = [&](const PluginSpecPtr& spec) {
    if (spec->purpose == batch.spec().purpose && past_.contains(spec.get()))
      found = &past_.at(spec.get());
  };
  if (batch.kind() == Kind::renderer) {
    found = &past_.at(&batch.spec());
  } else if (is_world_wide(batch.kind())) {
    consider(batch.shared_spec());  // one that was started on demand is in no model
    std::ranges::for_each(old_.specs, consider);
  } else {
    old_.objects[old_index].blueprint->for_each_spec(consider);
  }
  return found;
}

std::vector<ChannelTransfer::Row> ChannelTransfer::give_rows(
    const BatchSet& batches, std::span<const Index> old_index) const {
  std::vector<Row> blank;
  std::vector<std::pair<ChannelStore*, const ChannelStore*>> copies;  // to, and from or null
  for (Batch* batch : batches.all) {
    copies.clear();
    for (ChannelStore& channel : batch->channels) {
      if (has_rows(channel)) copies.emplace_back(&channel, nullptr);
    }
    const bool is_sensor = batch->kind() == Kind::sensor && !batch->channels.empty();
    if (copies.empty() && !is_sensor) continue;
    const Past* matched = nullptr;  // where `copies` now come from
    for (std::size_t row = 0; row < batch->members().size(); ++row) {
      const Index before = old_index[batch->members()[row]];
      const Past* const past = before == nobody ? nullptr : find(*batch, before);
      bool whole = past != nullptr;
      if (past != nullptr) {
        if (past != matched) {
          for (auto& [to, from] : copies) from = past->find_like(*to);
          matched = past;
        }
        const std::size_t old_row = BatchSet::row_of(past->members, before);
        for (const auto& [to, from] : copies) {
          const std::size_t size = to->row_bytes();
          if (from == nullptr) whole = false;
          else std::memcpy(&to->bytes[row * size], &from->bytes[old_row * size], size);
        }
      }
      if (!whole && is_sensor) blank.push_back({batch, row});
    }
  }
  return blank;
}

void ChannelTransfer::give_rest(Batch& batch) const {
  const Past* const past = is_world_wide(batch.kind()) ? find(batch, nobody) : nullptr;
  if (past == nullptr || !past->saved) return;
  for (ChannelStore& channel : batch.channels) {
    const ChannelStore* const old = past->find_like(channel);
    if (old != nullptr && channel.view.role == ChannelData::Role::shared)
      std::ranges::copy(old->bytes, channel.bytes.begin());
  }
  batch.plugin().call(&Descriptor::load, *past->saved, "load");
}

}  // namespace paddock::core
