#include "storage/state_file.hpp"

#include "config/yaml_writer.hpp"
#include "storage/fingerprint.hpp"
#include "storage/parts.hpp"

namespace paddock::core {
namespace {

void write_requests(Writer& out, const RequestList& requests) {
  requests.for_each([&](const Request& request) {
    out.put(request.kind);
    out.put(request.object);
    out.put_list(request.values);
    out.put_text(request.text);
  });
}

void post_requests(Reader in, RequestQueue& queue) {
  while (!in.at_end()) {
    const auto kind = in.get<Request::Kind>();
    const auto object = in.get<ObjectId>();
    const std::vector<double> values = in.get_list<double>();
    queue.post({kind, object, values, in.get_text()});
  }
}

/// The files that shape the world as it stands, and did not at the load.
std::set<std::string> later_inputs(const LiveWorld& live) {
  std::set<std::string> paths = inputs_of(*live.model);
  const std::set<std::string>& told = live.batches.context.plugin_inputs;
  paths.insert(told.begin(), told.end());
  for (const std::string& path : inputs_of(*live.loaded_model)) paths.erase(path);
  for (const std::string& path : live.loaded_plugin_inputs) paths.erase(path);
  return paths;
}

}  // namespace

std::uint64_t seed_of_state(std::string_view bytes) {
  return Sections(bytes)["world"].get<std::uint64_t>();
}

std::string write_state(LiveWorld& live, StateUse use) {
  live.check_whole();
  const bool is_file = use == StateUse::file;
  const Model& model = *live.model;
  std::map<std::string_view, Writer> sections;
  sections["world"].put(live.state.clock.seed);
  sections["world"].put(is_file ? fingerprint(*live.loaded_model, live.loaded_plugin_inputs) : 0);
  sections["world"].put(static_cast<std::uint8_t>(live.state.fixed_flags_are_stale));
  if (is_file) write_files(sections["files"], later_inputs(live));
  write_model(sections["model"], model, *live.loaded_model);
  write_bodies(sections["bodies"], model, live.state);
  write_overrides(sections["overrides"], live.state);
  write_plugins(sections["plugins"], model, live.batches);
  write_externals(sections["externals"], model, live.batches, /*only_cosmetic=*/!is_file);
  write_requests(sections["requests"], live.queue.waiting());
  return pack_sections(sections);
}

void read_state(LiveWorld& live, std::string_view bytes, StateUse use) {
  const bool is_file = use == StateUse::file;
  const Sections file(bytes);
  Reader world = file["world"];
  const std::uint64_t own_seed = live.state.clock.seed;
  if (const auto seed = world.get<std::uint64_t>(); seed != own_seed)
    throw BadState(fmt::format("the state is from a run with seed {}, not {}", seed, own_seed));
  const auto stored_fingerprint = world.get<std::uint64_t>();
  if (is_file &&
      !is_fingerprint_of(stored_fingerprint, *live.loaded_model, live.loaded_plugin_inputs))
    throw BadState(
        "the state is from another world; give the same file and the same --set options");
  if (is_file && file.version() >= 2) check_files(file["files"]);
  const bool fixed_flags_were_stale = world.get<std::uint8_t>() != 0;
  std::shared_ptr<const Model> model = read_model(file["model"], file.version(), live.loaded_model);
  State state;
  state.start(*model);
  read_bodies(file["bodies"], file.version(), *model, state);
  if (file.version() >= 3) read_overrides(file["overrides"], *model, state);
  const Reader plugins = file["plugins"], requests = file["requests"];
  const Reader externals = file.version() >= 2 ? file["externals"] : Reader({});

  live.is_half_changed = true;
  if (is_file) live.files.note_restore();
  live.queue.restart(model, state.episode);
  live.events.clear();
  live.adopt(std::move(model), std::move(state));
  live.key_random_streams(live.state.clock.step);
  for (Batch* batch : live.batches.all) batch->restart_channels();
  BatchSet::call(live.batches.all, &Descriptor::reset, live.view, "reset");
  read_plugins(plugins, file.version(), *live.model, live.batches);
  read_externals(externals, *live.model, live.batches);
  live.state.fixed_flags_are_stale = fixed_flags_were_stale;
  live.state.fixed_were_edited = true;
  // The saved run has had what `reset` hooks post.
  live.queue.restart(live.model, live.state.episode);
  post_requests(requests, live.queue);
  live.is_half_changed = false;
}

void Storage::save(TextSink sink, Faults& faults) const noexcept {
  detail::guard(faults, [&] { sink(write_state(live_, StateUse::file)); });
}

void Storage::restore(std::string_view state, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    read_state(live_, state, StateUse::file);
    after_restore_();
  });
}

std::uint64_t Storage::fingerprint(Faults& faults) const noexcept {
  return detail::guard(
      faults, [&] { return core::fingerprint(*live_.loaded_model, live_.loaded_plugin_inputs); });
}

bool Storage::has_fingerprint(std::uint64_t stored, Faults& faults) const noexcept {
  return detail::guard(faults, [&] {
    return is_fingerprint_of(stored, *live_.loaded_model, live_.loaded_plugin_inputs);
  });
}

void Storage::resolved(TextSink sink, Faults& faults) const noexcept {
  const Origin& origin = *live_.model->origin;
  detail::guard(faults, [&] { sink(format_file(*origin.root, *origin.document)); });
}

void Storage::keys_of(Index index, TextSink sink, Faults& faults) const noexcept {
  const Model& model = *live_.model;
  detail::guard(faults, [&] {
    const Node* const keys =
        index == nobody ? model.settings->source : model.objects.at(index).blueprint->source;
    sink(keys != nullptr ? format_json(*keys) : "{}");
  });
}

}  // namespace paddock::core
