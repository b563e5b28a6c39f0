// Saving a running world, and going on from what was saved.
#include "step/live_world.hpp"
#include "storage/fingerprint.hpp"
#include "storage/parts.hpp"

namespace paddock::core {

std::uint64_t seed_of(const Sections& file) { return file["world"].get<std::uint64_t>(); }

std::set<std::string> LiveWorld::later_inputs() const {
  std::set<std::string> paths = inputs_of(*model_);
  paths.insert(batches_.context.plugin_inputs.begin(), batches_.context.plugin_inputs.end());
  for (const std::string& path : inputs_of(*first_model_)) paths.erase(path);
  for (const std::string& path : first_plugin_inputs_) paths.erase(path);
  return paths;
}

void LiveWorld::try_save(TextSink sink, Faults& faults) const noexcept {
  detail::guard(faults, [&] {
    check_usable();
    std::map<std::string_view, Writer> sections;
    sections["world"].put(state_.clock.seed);
    sections["world"].put(fingerprint());
    sections["world"].put(static_cast<std::uint8_t>(fixed_flags_are_stale_));
    write_files(sections["files"], later_inputs());
    write_model(sections["model"], *model_, *first_model_);
    Arrays state = state_;
    write_bodies(sections["bodies"], *model_, state);
    write_plugins(sections["plugins"], *model_, batches_);
    write_externals(sections["externals"], *model_, batches_);
    Writer& requests = sections["requests"];
    queue_.waiting().for_each([&](const Request& request) {
      requests.put(request.kind);
      requests.put(request.object);
      requests.put_list(request.values);
      requests.put_text(request.text);
    });
    sink(pack_sections(sections));
  });
}

void LiveWorld::restore_from(std::string_view bytes) {
  const Sections file(bytes);
  Reader world = file["world"];
  if (const auto seed = world.get<std::uint64_t>(); seed != state_.clock.seed) {
    throw BadState(
        fmt::format("the state is from a run with seed {}, not {}", seed, state_.clock.seed));
  }
  if (!has_fingerprint(world.get<std::uint64_t>())) {
    throw BadState(
        "the state is from another world; give the same file and the same --set options");
  }
  if (file.version() > 1) check_files(file["files"]);
  const bool fixed_flags_were_stale = world.get<std::uint8_t>() != 0;
  std::shared_ptr<const Model> model = read_model(file["model"], first_model_);
  Arrays state;
  state.start(*model);
  read_bodies(file["bodies"], file.version(), *model, state);
  Reader plugins = file["plugins"], requests = file["requests"];
  const Reader externals = file.version() > 1 ? file["externals"] : Reader({});

  failed_ = true;
  files_.note_restore();
  queue_.restart(model, state.episode);
  events_.clear();
  studio_.history.clear();
  adopt(std::move(model), std::move(state));
  set_step_key(state_.clock.step);
  for (Batch* batch : batches_.all) batch->restart_channels();
  BatchSet::call(batches_.all, &Descriptor::reset, *this, "reset");
  read_plugins(plugins, file.version(), *model_, batches_);
  read_externals(externals, *model_, batches_);
  fixed_flags_are_stale_ = fixed_flags_were_stale;

  queue_.restart(model_, state_.episode);  // the saved run has had what `reset` hooks post
  while (!requests.at_end()) {
    const auto kind = requests.get<Request::Kind>();
    const auto object = requests.get<ObjectId>();
    const std::vector<double> values = requests.get_list<double>();
    queue_.post({kind, object, values, requests.get_text()});
  }
  failed_ = false;
}

void LiveWorld::try_restore(std::string_view state, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    restore_from(state);
    show_change();
  });
}

std::uint64_t LiveWorld::try_fingerprint(Faults& faults) const noexcept {
  return detail::guard(faults,
                       [&] { return core::fingerprint(*first_model_, first_plugin_inputs_); });
}

bool LiveWorld::try_has_fingerprint(std::uint64_t stored, Faults& faults) const noexcept {
  return detail::guard(
      faults, [&] { return is_fingerprint_of(stored, *first_model_, first_plugin_inputs_); });
}

}  // namespace paddock::core
