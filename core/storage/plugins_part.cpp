#include <paddock/text.hpp>

#include "base/limits.hpp"
#include "storage/parts.hpp"

namespace paddock::core {
namespace {

std::vector<std::size_t> rows_by_id(const Batch& batch, const Model& model) {
  std::vector<std::size_t> rows(batch.channels.empty() ? 0 : batch.members().size());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = row;
  std::ranges::sort(rows, {},
                    [&](std::size_t row) { return model.objects[batch.members()[row]].id; });
  return rows;
}

/// A batch's purpose and its first object.
using Label = std::pair<std::string_view, ObjectId>;

/// Whether a plugin needs its service, so that any load of this world starts it too.
bool is_needed(const PluginSpec& spec, const BatchSet& batches) {
  const std::vector<std::string_view> aliases = split(spec.descriptor().aliases, ',');
  return std::ranges::any_of(batches.all, [&](const Batch* batch) {
    return std::ranges::find_first_of(batch->required_services, aliases) !=
           batch->required_services.end();
  });
}

/// The batches that hold state.
std::map<Label, Batch*> label_batches(const Model& model, const BatchSet& batches) {
  std::vector<PluginSpecPtr> specs(model.specs.begin(), model.specs.end());
  std::ranges::copy_if(batches.on_demand(), std::back_inserter(specs),
                       [&](const PluginSpecPtr& spec) { return is_needed(*spec, batches); });
  std::map<Label, Batch*> labelled;
  for (const PluginSpecPtr& spec : specs) {
    if (spec->descriptor().external || is_for_viewing(spec->descriptor())) continue;
    Batch* const batch = batches.find(*spec);
    ObjectId first = nobody;
    for (const Index i : batch->members()) first = std::min(first, model.objects[i].id);
    labelled[{spec->purpose, first}] = batch;
  }
  return labelled;
}

void write_batch(Writer& out, const Batch& batch, const Model& model) {
  const std::vector<std::size_t> rows = rows_by_id(batch, model);
  out.put_count(batch.channels.size());
  for (const ChannelStore& channel : batch.channels) {
    out.put_text(channel.name);
    out.put(channel.view.role);
    out.put(channel.view.scalar);
    out.put_count(channel.view.width);
    out.put_count(channel.bytes.size());
    const std::string_view bytes(reinterpret_cast<const char*>(channel.bytes.data()),
                                 channel.bytes.size());
    if (channel.view.role == ChannelData::Role::shared) {
      out.bytes += bytes;
    } else {
      for (const std::size_t row : rows)
        out.bytes += bytes.substr(row * channel.row_bytes(), channel.row_bytes());
    }
  }
  const std::vector<std::byte> saved = batch.save();
  out.put_list(std::span(saved));
  out.put_count(batch.helpers().size());
  for (const std::unique_ptr<Batch>& helper : batch.helpers()) write_batch(out, *helper, model);
}

/// A channel or a helper that the plugin has gained since keeps its initial values. A channel that
/// it now declares with a width of 0 has been given up.
void read_batch(Reader& in, Batch& batch, const Model& model) {
  const auto refuse = [&](const std::string& what) {
    return BadState(
        fmt::format("{} no longer has {} that it saved; use the build of the plugin that saved it",
                    batch.plugin().choice().plugin->title(), what));
  };
  const std::vector<std::size_t> rows = rows_by_id(batch, model);
  for (std::size_t left = in.get_count(); left > 0; --left) {
    const ChannelData saved{in.get_text(), in.get<ChannelData::Role>(), in.get<Scalar>(),
                            in.get<std::uint64_t>()};
    const std::string_view bytes = in.get_text();
    if (const ChannelData* own = batch.find_channel(saved.name); own != nullptr && own->width == 0)
      continue;
    const auto channel = std::ranges::find_if(
        batch.channels, [&](const ChannelStore& own) { return own.is_like(saved); });
    if (channel == batch.channels.end() || bytes.size() != channel->bytes.size())
      throw refuse("the channel " + shown(saved.name));
    const std::size_t size = channel->row_bytes();
    for (std::size_t k = 0; k * size < bytes.size(); ++k) {
      std::memcpy(&channel->bytes[saved.role == ChannelData::Role::shared ? 0 : rows[k] * size],
                  &bytes[k * size], size);
    }
  }
  const std::vector<std::byte> saved = in.get_list<std::byte>();
  if (!saved.empty() && batch.plugin().descriptor().load == nullptr)
    throw refuse("a load hook for the data");
  batch.plugin().call(&Descriptor::load, saved, "load");
  const std::uint64_t helpers = in.get<std::uint64_t>();
  if (helpers > batch.helpers().size()) throw refuse("the planners");
  for (std::size_t k = 0; k < helpers; ++k) read_batch(in, *batch.helpers()[k], model);
}

void skip_batch(Reader& in, std::size_t depth = 0) {
  if (depth > limit::nesting) fail_damaged();
  for (std::size_t left = in.get_count(); left > 0; --left) {
    [[maybe_unused]] const ChannelData channel{in.get_text(), in.get<ChannelData::Role>(),
                                               in.get<Scalar>(), in.get<std::uint64_t>()};
    in.get_text();
  }
  in.get_list<std::byte>();
  for (std::size_t left = in.get_count(); left > 0; --left) skip_batch(in, depth + 1);
}

std::set<Label> saved_labels(Reader in) {
  std::set<Label> saved;
  while (!in.at_end()) {
    const std::string_view purpose = in.get_text();
    saved.emplace(purpose, in.get<ObjectId>());
    skip_batch(in);
  }
  return saved;
}

/// A translator may have given a behavior another name since version 1. Its data then goes to the
/// behavior that has the same first object and no data of its own.
void adopt_old_names(const std::set<Label>& saved, std::map<Label, Batch*>& batches) {
  std::set<std::string_view> names;
  for (const auto& [label, batch] : batches) names.insert(label.first);
  for (const Label& label : saved) {
    if (names.contains(label.first)) continue;
    const auto heir = std::ranges::find_if(batches, [&](const auto& entry) {
      return entry.second->kind() == Kind::behavior && entry.first.second == label.second &&
             !saved.contains(entry.first);
    });
    if (heir == batches.end()) continue;
    batches[label] = heir->second;
    batches.erase(heir);
  }
}

/// Some behaviors' defaults have changed since version 1, and with them which objects share a
/// batch. A file doesn't say whose its rows are, so those behaviors begin afresh.
std::set<std::string_view> regrouped_behaviors(const std::set<Label>& saved,
                                               const std::map<Label, Batch*>& batches) {
  std::set<std::string_view> behaviors, regrouped;
  for (const auto& [label, batch] : batches) {
    if (batch->kind() != Kind::behavior) continue;
    behaviors.insert(label.first);
    if (!saved.contains(label)) regrouped.insert(label.first);
  }
  for (const Label& label : saved) {
    if (behaviors.contains(label.first) && !batches.contains(label)) regrouped.insert(label.first);
  }
  return regrouped;
}

/// A run may go on with these systems or without.
bool may_come_and_go(const Descriptor& plugin) {
  return plugin.kind == Kind::system && (plugin.external || plugin.cosmetic);
}

}  // namespace

void write_plugins(Writer& out, const Model& model, const BatchSet& batches) {
  for (const auto& [label, batch] : label_batches(model, batches)) {
    // A system that only a drawing key asks for may be gone when the run goes on.
    const bool has_state = !batch->channels.empty() || !batch->helpers().empty() ||
                           batch->plugin().descriptor().save != nullptr;
    if (!has_state || batch->plugin().descriptor().cosmetic) continue;
    out.put_text(label.first);
    out.put(label.second);
    write_batch(out, *batch, model);
  }
}

void read_plugins(Reader in, std::uint32_t version, const Model& model, const BatchSet& batches) {
  auto labelled = label_batches(model, batches);
  std::set<std::string_view> regrouped;
  if (version == 1) {
    const std::set<Label> saved = saved_labels(in);
    adopt_old_names(saved, labelled);
    regrouped = regrouped_behaviors(saved, labelled);
  }
  while (!in.at_end()) {
    const std::string_view purpose = in.get_text();
    const auto batch = labelled.find({purpose, in.get<ObjectId>()});
    if (regrouped.contains(purpose)) {
      skip_batch(in);
      continue;
    }
    if (batch == labelled.end())
      throw BadState(
          fmt::format("the state has data for {}, which this world lacks", shown(purpose)));
    read_batch(in, *batch->second, model);
  }
}

void write_externals(Writer& out, const Model& model, const BatchSet& batches, bool only_cosmetic) {
  for (const PluginSpecPtr& spec : model.specs) {
    if (!may_come_and_go(spec->descriptor()) || batches[spec] == nullptr) continue;
    if (only_cosmetic && spec->descriptor().external) continue;
    const std::vector<std::byte> saved = batches[spec]->save();
    if (saved.empty()) continue;
    out.put_text(spec->purpose);
    out.put_list(std::span(saved));
  }
}

void read_externals(Reader in, const Model& model, const BatchSet& batches) {
  while (!in.at_end()) {
    const std::string_view purpose = in.get_text();
    const std::vector<std::byte> saved = in.get_list<std::byte>();
    for (const PluginSpecPtr& spec : model.specs) {
      if (spec->purpose == purpose && may_come_and_go(spec->descriptor()) &&
          batches[spec] != nullptr)
        batches[spec]->plugin().call(&Descriptor::load, saved, "load");
    }
  }
}

}  // namespace paddock::core
