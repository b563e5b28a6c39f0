#include "sim/handover.hpp"

#include <cstring>

namespace paddock::core {

Handover::Handover(const Roster& roster, const Model& old, const Model& next) : old_(old) {
  for (const UsePtr& use : old.uses) {
    Batch* const batch = roster[use];
    if (batch == nullptr) continue;
    Past& past = past_[use.get()];
    past.members.assign(batch->members().begin(), batch->members().end());
    const auto has_key = [&](const UsePtr& other) { return other->key == use->key; };
    if (batch->kind() != Kind::renderer && is_world_wide(batch->kind()) &&
        std::ranges::none_of(next.settings->plugins, has_key)) {
      past.saved = batch->save();
    }
    for (const ChannelStore& channel : batch->channels) past.channels.push_back(channel);
  }
}

const Handover::Past* Handover::find(const Batch& batch, Index old_index) const {
  const Past* found = nullptr;
  const auto consider = [&](const UsePtr& use) {
    if (use->purpose == batch.use().purpose && past_.contains(use.get()))
      found = &past_.at(use.get());
  };
  if (batch.kind() == Kind::renderer) {
    found = &past_.at(&batch.use());
  } else if (is_world_wide(batch.kind())) {
    std::ranges::for_each(old_.settings->plugins, consider);
  } else {
    old_.objects[old_index].blueprint->for_each_use(consider);
  }
  return found;
}

std::vector<Handover::Row> Handover::give_rows(const Roster& roster,
                                               std::span<const Index> old_index) const {
  std::vector<Row> blank;
  for (Batch* batch : roster.all) {
    for (std::size_t row = 0; row < batch->members().size() && !batch->channels.empty(); ++row) {
      const Index before = old_index[batch->members()[row]];
      const Past* const past = before == nobody ? nullptr : find(*batch, before);
      bool whole = past != nullptr;
      for (ChannelStore& channel : batch->channels) {
        if (past == nullptr || channel.view.use == ChannelData::Use::shared ||
            channel.bytes.empty())
          continue;
        const auto source = std::ranges::find_if(
            past->channels, [&](const ChannelStore& old) { return old.is_like(channel.view); });
        if (source == past->channels.end()) {
          whole = false;
          continue;
        }
        const std::size_t size = channel.row_bytes();
        std::memcpy(&channel.bytes[row * size],
                    &source->bytes[Roster::row_of(past->members, before) * size], size);
      }
      if (!whole && batch->kind() == Kind::sensor) blank.push_back({batch, row});
    }
  }
  return blank;
}

void Handover::give_rest(Batch& batch) const {
  const Past* const past = is_world_wide(batch.kind()) ? find(batch, nobody) : nullptr;
  if (past == nullptr || !past->saved) return;
  for (ChannelStore& channel : batch.channels) {
    for (const ChannelStore& old : past->channels) {
      if (channel.view.use == ChannelData::Use::shared && old.is_like(channel.view))
        std::ranges::copy(old.bytes, channel.bytes.begin());
    }
  }
  batch.plugin().call(&Descriptor::load, *past->saved, "load");
}

}  // namespace paddock::core
