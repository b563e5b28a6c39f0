#include "config/diagnostics.hpp"

#include "paddock/text.hpp"

namespace paddock::core {
namespace {

/// Of errors and of the rest each, so that a flood of warnings can't hide an error.
constexpr std::size_t quota = 100;

}  // namespace

std::string to_string(Location location) {
  if (location.line == 0) return location.source;
  return fmt::format("{}:{}:{}", location.source, location.line, location.column);
}

std::string shown(std::string_view text) {
  constexpr std::size_t most_bytes = 200;
  const auto continues_character = [](char byte) { return (byte & 0b1100'0000) == 0b1000'0000; };
  std::size_t size = std::min(text.size(), most_bytes);
  while (size > 0 && size < text.size() && continues_character(text[size])) --size;
  std::string quoted =
      printable(quote(std::string(text.substr(0, size)) + (size < text.size() ? "..." : "")));
  quoted.front() = '\'';
  quoted.back() = '\'';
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
  Line line{location.source, {location.line, location.column}, fmt::format("error: {}", message)};
  if (errors_.size() < quota || errors_.contains(line)) errors_.insert(std::move(line));
  else ++dropped_errors_;
}

void Diagnostics::warning(Location location, std::string_view message) noexcept {
  if (strict_) error(location, message);
  else remark(location, "warning", message);
}

void Diagnostics::notice(Location location, std::string_view message) noexcept {
  remark(location, "notice", message);
}

void Diagnostics::error_unless_in_file(Location location, std::string_view message) {
  if (location.line == 0) error(location, message);
  else warning(location, message);
}

void Diagnostics::remark(Location location, std::string_view level, std::string_view message) {
  const Remark remark{location.source, fmt::format("{}: {}", level, message)};
  if (remarks_.size() < quota || remarks_.contains(remark))
    remarks_[remark].emplace(location.line, location.column);
  else ++dropped_remarks_;
}

std::vector<std::string> Diagnostics::lines() const {
  std::set<Line> remarks;
  for (const auto& [remark, places] : remarks_) {
    Line line{remark.source, *places.begin(), remark.text};
    if (places.size() > 1)
      line.text += fmt::format(" ({} times, up to line {})", places.size(), places.rbegin()->first);
    remarks.insert(std::move(line));
  }
  std::vector<std::string> lines;
  const auto add_in_file_order = [&](const std::set<Line>& kept, std::size_t dropped) {
    for (const auto& [source, place, text] : kept) {
      const Location location{source.c_str(), place.first, place.second};
      lines.push_back(printable_lines(fmt::format("{}: {}", to_string(location), text)));
    }
    if (dropped > 0) lines.push_back(fmt::format("...and {} more", dropped));
  };
  add_in_file_order(remarks, dropped_remarks_);
  add_in_file_order(errors_, dropped_errors_);
  return lines;
}

std::vector<std::string> Diagnostics::warnings_about(std::string_view source) const {
  constexpr std::string_view level = "warning: ";
  std::vector<std::string> messages;
  for (const auto& [remark, places] : remarks_) {
    if (remark.source == source && places.begin()->first == 0 && remark.text.starts_with(level))
      messages.push_back(printable_lines(remark.text.substr(level.size())));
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
