#include "config/diagnostics.hpp"

#include "paddock/text.hpp"

namespace paddock::core {

std::string to_string(Location location) {
  if (location.line == 0) return location.source;
  return fmt::format("{}:{}:{}", location.source, location.line, location.column);
}

std::string shown(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 200);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;  // whole characters
  std::string quoted =
      printable(quote(std::string(text.substr(0, size)) + (size < text.size() ? "..." : "")));
  quoted.front() = quoted.back() = '\'';
  return quoted;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string_view nearest = nearest_word(word, candidates);
  return nearest.empty() ? "" : fmt::format("; did you mean '{}'?", nearest);
}

std::string describe(const Node& node) {
  switch (node.form) {
    case Node::Form::null: return "nothing";
    case Node::Form::list: return fmt::format("a list of {}", node.size());
    case Node::Form::mapping: return "a mapping";
    case Node::Form::scalar: break;
  }
  return (node.quoted ? "the text " : "") + shown(node.text);
}

void fail_at(Location location, std::string_view message) {
  throw Error(fmt::format("{}: error: {}", to_string(location), message));
}

void Diagnostics::error(Location location, std::string_view message) noexcept {
  ++error_count_;
  add(location, "error", message);
}

void Diagnostics::warning(Location location, std::string_view message) noexcept {
  if (strict_) error(location, message);
  else add(location, "warning", message);
}

void Diagnostics::notice(Location location, std::string_view message) noexcept {
  add(location, "notice", message);
}

void Diagnostics::add(Location location, std::string_view level, std::string_view message) {
  // Errors and the rest have a quota each, so that a flood of warnings can't hide an error.
  constexpr std::size_t quota = 100;
  const bool is_error = level == "error";
  Entry entry{location.source, location.line, location.column,
              printable_lines(fmt::format("{}: {}: {}", to_string(location), level, message))};
  if (entries_.contains(entry)) return;
  if ((is_error ? kept_errors_ : entries_.size() - kept_errors_) == quota) {
    ++dropped_;
    return;
  }
  entries_.insert(std::move(entry));
  kept_errors_ += is_error ? 1 : 0;
}

std::vector<std::string> Diagnostics::lines() const {
  std::vector<std::string> lines;
  lines.reserve(entries_.size() + 1);
  for (const Entry& entry : entries_) lines.push_back(entry.text);
  if (dropped_ > 0) lines.push_back(fmt::format("...and {} more", dropped_));
  return lines;
}

std::vector<std::string> Diagnostics::warnings_about(std::string_view source) const {
  const std::string start = fmt::format("{}: warning: ", source);
  std::vector<std::string> messages;
  for (const Entry& entry : entries_) {
    if (entry.text.starts_with(start)) messages.push_back(entry.text.substr(start.size()));
  }
  return messages;
}

void Diagnostics::throw_if_failed() const {
  if (error_count_ == 0) return;
  std::string text;
  for (const std::string& line : lines()) text += (text.empty() ? "" : "\n") + line;
  throw Error(text);
}

void Diagnostics::flush(TextSink sink) {
  for (const std::string& line : lines()) {
    if (sink) sink(line);
    else fmt::print(stderr, "{}\n", line);
  }
  *this = Diagnostics(strict_);
}

}  // namespace paddock::core
