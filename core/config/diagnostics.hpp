// Collects what is wrong with an input, so that the user sees it all at once.
#pragma once

#include <fmt/core.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "paddock/host.hpp"
#include "paddock/tree.hpp"

namespace paddock::core {

std::string to_string(Location location);

/// A user's text in single quotes, shortened and safe to print.
std::string shown(std::string_view text);

/// "; did you mean 'x'?", or nothing if no candidate is close.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

/// For messages: "a list", "'abc'" and so on.
std::string describe(const Node& node);
/// Throws an error that stands alone, because nothing more can be read after it.
[[noreturn]] void fail_at(Location location, std::string_view message);

class Diagnostics final : public Messages {
 public:
  explicit Diagnostics(bool strict = false) : strict_(strict) {}

  void error(Location location, std::string_view message) noexcept override;
  void warning(Location location, std::string_view message) noexcept override;
  void notice(Location location, std::string_view message) noexcept override;
  /// In a file it is only a warning, as the file may be an old one. In an override or a request,
  /// whose places have no line, it can only be a typing error.
  void error_unless_in_file(Location location, std::string_view message);

  std::size_t error_count() const { return error_count_; }
  /// Throws everything gathered if any of it is an error. The errors come last, where they are
  /// seen.
  void throw_if_failed() const;
  /// The warnings about one source, each without its place and level.
  std::vector<std::string> warnings_about(std::string_view source) const;
  /// Hands over the warnings and notices, to standard error if there is no sink.
  void flush(TextSink sink);

 private:
  using Place = std::pair<std::uint32_t, std::uint32_t>;  // a line and a column

  /// A warning or a notice. It is said once, however many places of its source it is about.
  struct Remark {
    std::string source, text;  // the latter begins with the level

    auto operator<=>(const Remark&) const = default;
  };
  struct Line {
    std::string source;
    Place place;
    std::string text;

    auto operator<=>(const Line&) const = default;
  };

  void remark(Location location, std::string_view level, std::string_view message);
  std::vector<std::string> lines() const;

  bool strict_;
  std::map<Remark, std::set<Place>> remarks_;
  std::set<Line> errors_;
  std::size_t error_count_ = 0, dropped_remarks_ = 0, dropped_errors_ = 0;
};

}  // namespace paddock::core
