#include "config/line_check.hpp"

#include "base/limits.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

}  // namespace

std::optional<std::size_t> find_false_space(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (static_cast<std::uint8_t>(text[at]) < 0xC0) continue;  // not the start of such a character
    const detail::Character character(text.substr(at));
    if (!character.is_invisible()) continue;
    const std::size_t end = at + character.bytes.size();
    const std::string_view before = trim(text.substr(0, at));
    const bool follows_word = !before.empty() && before != "-" && !is_one_of(before.back(), ":,[{");
    const bool leads_word = end < text.size() && !is_one_of(text[end], ":,]}#");
    if (!follows_word || !leads_word) return at;
  }
  return std::nullopt;
}

std::string describe_false_space(std::string_view text) {
  const auto code = static_cast<std::uint32_t>(detail::Character(text).code.value_or(0));
  const bool is_no_break = code == 0xA0 || code == 0x2007 || code == 0x202F;
  return fmt::format("there is {} (U+{:04X}) here, which YAML reads as a letter; use a plain space",
                     is_no_break ? "a no-break space" : "an invisible character", code);
}

LineCheck::LineCheck(std::string_view text, Location origin) : origin_(origin) {
  for (std::size_t start = 0; start < text.size(); ++line_) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    check(text.substr(start, end - start));
    start = end + 1;
  }
}

Location LineCheck::locate(Place place) const {
  return {origin_.source, origin_.line == 0 ? 0 : place.line,
          static_cast<std::uint32_t>(place.column + 1)};
}

void LineCheck::check(std::string_view line) {
  if (const std::size_t zero = line.find('\0'); zero != std::string_view::npos)
    fail_at(locate({line_, zero}), "this is not a text file; save it as UTF-8");
  const std::size_t first = line.find_first_not_of(" \t");
  if (first == std::string_view::npos || line[first] == '#') return;
  if (line.find('\t') < first) tabs_.push_back({line_, line.find('\t')});

  std::size_t plain_end = line.size();  // where the first quote or comment begins
  char before = ':';                    // the last character that wasn't a space
  for (std::size_t i = first; i < line.size(); ++i) {
    const char letter = line[i];
    if (letter == '#' && is_one_of(line[i - 1], " \t")) {
      plain_end = std::min(plain_end, i);
      break;
    }
    if (is_one_of(letter, "\"'") && is_one_of(before, ":-,[{")) {
      plain_end = std::min(plain_end, i);
      const std::size_t close = line.find(letter, i + 1);
      if (close != std::string_view::npos) i = close;
      else if (!open_quote_) open_quote_ = {line_, i};
    } else if (letter == '[' || letter == '{') {
      // Brackets in plain text count too, so this is only a guard on the scanner's memory.
      ++depth_;
      if (depth_ > 100 * limit::nesting)
        fail_at(locate({line_, i}), "brackets are nested too deeply");
    } else if ((letter == ']' || letter == '}') && depth_ > 0) {
      --depth_;
    }
    if (letter != ' ') before = letter;
  }

  if (false_space_) return;
  if (const std::optional<std::size_t> at = find_false_space(line.substr(0, plain_end))) {
    false_space_ = {line_, *at};
    false_space_message_ = describe_false_space(line.substr(*at));
  }
}

void LineCheck::fail_at_tab(Place place) const {
  fail_at(locate(place), "a tab indents this line; YAML allows only spaces there");
}

void LineCheck::check_tabs_before(std::uint32_t line, bool follows_text) {
  for (; checked_tabs_ < tabs_.size() && tabs_[checked_tabs_].line <= line; ++checked_tabs_) {
    const Place tab = tabs_[checked_tabs_];
    if (!follows_text || tab.line == line) fail_at_tab(tab);
  }
}

void LineCheck::explain_error_at(std::uint32_t line) const {
  // The parser looks ahead, so it may not yet have told of the scalar that a tab lies in.
  for (std::size_t k = checked_tabs_; k < tabs_.size(); ++k) {
    if (tabs_[k].line == line) fail_at_tab(tabs_[k]);
  }
  if (false_space_ && false_space_->line <= line)
    fail_at(locate(*false_space_), false_space_message_);
  if (open_quote_ && open_quote_->line <= line)
    fail_at(locate(*open_quote_), "this quote is never closed");
  if (checked_tabs_ < tabs_.size() && tabs_[checked_tabs_].line < line)
    fail_at_tab(tabs_[checked_tabs_]);
}

}  // namespace paddock::core
