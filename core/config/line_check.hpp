// Finds, line by line, the faults that yaml-cpp misreads, misplaces or spends memory on.
#pragma once

#include <optional>
#include <vector>

#include "config/diagnostics.hpp"

namespace paddock::core {

/// Where a character that looks like a space, or like nothing, stands in place of YAML's own
/// space, as after pasting from a web page. Between two words it is just text.
std::optional<std::size_t> find_false_space(std::string_view text);
/// The message for such a character, with which `text` begins.
std::string describe_false_space(std::string_view text);

class LineCheck {
 public:
  /// Throws for what is wrong wherever it stands.
  LineCheck(std::string_view text, Location origin);

  /// Lines that a tab leads are right only inside a quoted or block scalar. Call this with the
  /// line of each value in turn; `follows_text` says that the one before was such a scalar.
  void check_tabs_before(std::uint32_t line, bool follows_text);

  /// Throws the likeliest cause of a syntax error that the parser has met at `line`, if any.
  void explain_error_at(std::uint32_t line) const;

 private:
  struct Place {
    std::uint32_t line;
    std::size_t column;  // from 0
  };

  Location locate(Place place) const;
  void check(std::string_view line);
  [[noreturn]] void fail_at_tab(Place place) const;

  Location origin_;
  std::uint32_t line_ = 1;
  std::size_t depth_ = 0;
  std::vector<Place> tabs_;
  std::size_t checked_tabs_ = 0;
  // The first that its line doesn't close; legal, but rarely meant.
  std::optional<Place> open_quote_;
  std::optional<Place> false_space_;
  std::string false_space_message_;
};

}  // namespace paddock::core
