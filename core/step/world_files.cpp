#include "step/world_files.hpp"

#include "model/model.hpp"
#include "paddock/output_file.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

namespace fs = std::filesystem;

bool exists(const std::string& path) {
  std::error_code absent;
  return fs::exists(path, absent);
}

bool is_among(std::string_view path, const std::set<std::string>& files) {
  return std::ranges::any_of(files, [&](const std::string& file) {
    std::error_code absent;
    return fs::equivalent(path, file, absent);
  });
}

void rename_file(const std::string& from, const std::string& to) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error) detail::refuse_output(to, error.message(), {});
}

void tell(const std::string& path, const std::string& message) {
  // Unlike fmt::print, this doesn't throw once the terminal has gone.
  static_cast<void>(std::fputs((printable(path + ": notice: " + message) + '\n').c_str(), stderr));
}

}  // namespace

std::set<std::string> inputs_of(const Model& model) {
  std::set<const Document*> documents{model.origin->document.get(), model.settings->document.get()};
  const Blueprint* previous = nullptr;
  for (const Object& object : model.objects) {
    if (object.blueprint.get() == previous) continue;
    previous = object.blueprint.get();
    const Document* const document = previous->document.get();
    if (document != nullptr && !document->files.empty()) documents.insert(document);
  }
  std::set<std::string> paths;
  for (const Document* document : documents) {
    for (const std::string& path : document->parsed_files) paths.insert(fs::absolute(path));
    for (const auto& [node, path] : document->files) paths.insert(path);
  }
  for (const std::string& path : model.settings->map_inputs) paths.insert(fs::absolute(path));
  return paths;
}

WorldFiles::~WorldFiles() {
  for (const Waiting& file : waiting_) static_cast<void>(std::remove(file.temporary.c_str()));
}

bool WorldFiles::has_input(std::string_view path) const noexcept { return is_among(path, inputs_); }

bool WorldFiles::is_protected(const std::string& path) const {
  return has_input(path) || is_among(path, tool_inputs_);
}

void WorldFiles::try_protect(std::string_view input, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    const std::string path(input);
    if (is_among(path, claims_)) detail::refuse_output(path, detail::overwrites_input, {});
    tool_inputs_.insert(path);
  });
}

std::string_view WorldFiles::claim(std::string_view path) noexcept {
  if (is_protected(std::string(path))) return detail::overwrites_input;
  const bool is_free = claims_.emplace(path).second;
  return is_free ? "" : detail::shared_output;
}

bool WorldFiles::has_earlier_part(std::string_view path) const noexcept {
  const std::string file(path);
  return (is_resumed_ || published_.contains(file)) && exists(file);
}

void WorldFiles::try_deliver(const Finished& file, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    Waiting finished{std::string(file.temporary), std::string(file.path), file.keeps_earlier};
    if (is_holding_ || file.waits_for_shutdown) waiting_.push_back(std::move(finished));
    else publish(finished);
  });
}

void WorldFiles::begin_run() {
  has_stepped_ = true;
  for (const Waiting& file : waiting_) publish(file);
  waiting_.clear();
}

void WorldFiles::publish(const Waiting& file) {
  if (is_protected(file.path)) detail::refuse_output(file.path, detail::overwrites_input, {});
  if (file.keeps_earlier && exists(file.path)) {
    const std::string aside = detail::free_name_beside(file.path);
    rename_file(file.path, aside);
    tell(file.path, "the earlier content of this file is kept as " + aside);
  }
  rename_file(file.temporary, file.path);
  published_.insert(file.path);
  claims_.erase(file.path);
}

void WorldFiles::publish_beside_earlier(const Waiting& file) {
  if (!exists(file.path)) {
    rename_file(file.temporary, file.path);
    return;
  }
  const std::string beside = detail::free_name_beside(file.path, "failed-");
  rename_file(file.temporary, beside);
  tell(file.path, "this file is unchanged; the output of the failed run is " + beside);
}

void WorldFiles::end(bool has_failed) {
  is_holding_ = false;
  if (has_failed && (has_failed_write_ || !has_stepped_)) return;

  // A request may have made an input of what was free when the file was opened.
  const auto clash =
      std::ranges::find_if(waiting_, [&](const Waiting& file) { return is_protected(file.path); });
  const std::string overwritten = clash != waiting_.end() ? clash->path : "";
  for (const Waiting& file : waiting_) {
    if (has_failed || !overwritten.empty()) publish_beside_earlier(file);
    else publish(file);
  }
  if (!overwritten.empty()) detail::refuse_output(overwritten, detail::overwrites_input, {});
}

}  // namespace paddock::core
