// Opt-in: reading the text that people write, for plugins and tools with formats of their own.
#pragma once

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <locale>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "paddock/basics.hpp"
#include "paddock/error.hpp"

namespace paddock {

constexpr char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) letter = lower(letter);
  return lowered;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower(x) == lower(y); });
}

constexpr std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

/// Splits text at each separator. Empty pieces are kept.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

/// Parses the whole of `text` as a decimal number, "inf" or "nan", in any locale.
inline std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

namespace detail {

/// Counts the edits that turn one word into another. Case is ignored, and swapping two neighbouring
/// letters counts as one edit.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older, old, row(b.size() + 1);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older = old;
    old = row;
    row[0] = i;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const bool is_same = lower(a[i - 1]) == lower(b[j - 1]);
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (is_same ? 0 : 1)});
      const bool is_swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (is_swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace detail

/// Returns the candidate that `word` most likely misspells, or an empty string if none is close.
inline std::string_view nearest_word(std::string_view word,
                                     std::span<const std::string_view> candidates) {
  constexpr std::size_t longest_word = 100;  // bounds the work, as no name is longer
  constexpr std::size_t shortest_prefix = 3;
  if (word.size() > longest_word) return {};
  std::string_view best;
  std::size_t fewest_edits = std::numeric_limits<std::size_t>::max();
  for (const std::string_view other : candidates) {
    const std::size_t edits = detail::edit_distance(word, other);
    const bool is_prefix = std::min(word.size(), other.size()) >= shortest_prefix &&
                           (word.starts_with(other) || other.starts_with(word));
    if ((is_prefix || edits * 2 <= word.size()) && edits < fewest_edits) {
      best = other;
      fewest_edits = edits;
    }
  }
  return best;
}

/// Returns a file's bytes. On failure, it throws an error that names the file and the cause.
inline std::string read_file(const std::string& path, std::size_t max_bytes) {
  const auto fail = [&](const std::string& why) { return Error(path + ": error: " + why); };
  const auto close = [](std::FILE* opened) { static_cast<void>(std::fclose(opened)); };
  const auto too_large = [&] {
    return fail("the file is larger than the limit of " + std::to_string(max_bytes >> 20) + " MiB");
  };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
  if (!file) throw fail("cannot open the file: " + std::generic_category().message(errno));
  std::string bytes;
  std::array<char, 1 << 16> block{};
  for (;;) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (count == 0) break;
    if (bytes.empty() && std::fseek(file.get(), 0, SEEK_END) == 0) {  // a pipe can't tell its size
      if (std::ftell(file.get()) > static_cast<long>(max_bytes)) throw too_large();
      if (std::fseek(file.get(), static_cast<long>(count), SEEK_SET) != 0) break;
    }
    if (bytes.size() + count > max_bytes) throw too_large();
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) {
    throw fail("cannot read the file: " + std::generic_category().message(errno));
  }
  return bytes;
}

namespace detail {

/// Converts UTF-16 to UTF-8. An unpaired surrogate becomes an invalid byte, so that the parser
/// reports it with its line. An incomplete last character is dropped.
inline std::string utf16_to_utf8(std::string_view marked) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error("this system can't read UTF-16; save the file as UTF-8");
  }
  const auto close = [](iconv_t opened) { iconv_close(opened); };
  const std::unique_ptr<void, decltype(close)> owner(converter, close);
  constexpr std::size_t unit_bytes = 2, most_bytes_per_unit = 3;
  std::string text(marked.size() / unit_bytes * most_bytes_per_unit, '\0');
  char* in = const_cast<char*>(marked.data());  // iconv only reads it
  char* out = text.data();
  std::size_t in_left = marked.size(), out_left = text.size();
  while (iconv(converter, &in, &in_left, &out, &out_left) != 0 && errno == EILSEQ) {
    *out = '\xFF';
    ++out;
    --out_left;
    in += unit_bytes;
    in_left -= unit_bytes;
  }
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace detail

/// Converts UTF-8, or UTF-16 with a byte-order mark, into UTF-8 with "\n" line ends.
inline std::string decode_text(std::string_view bytes) {
  constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
  std::string converted;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    converted = detail::utf16_to_utf8(bytes);
    bytes = converted;
  }
  if (bytes.starts_with(utf8_mark)) bytes.remove_prefix(utf8_mark.size());
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (bytes[at] != '\r') text += bytes[at];
    else if (at + 1 == bytes.size() || bytes[at + 1] != '\n') text += '\n';
  }
  return text;
}

namespace detail {

/// The first character of UTF-8 text. An invalid byte has no `code`.
struct Character {
  std::optional<char32_t> code;
  std::string_view bytes;

  explicit Character(std::string_view text) : bytes(text.substr(0, 1)) {
    using Utf8 = std::codecvt<char32_t, char8_t, std::mbstate_t>;
    static const Utf8& utf8 = std::use_facet<Utf8>(std::locale::classic());
    const auto* const first = reinterpret_cast<const char8_t*>(text.data());
    const char8_t* read_to = first;
    char32_t value = 0;
    char32_t* written_to = &value;
    std::mbstate_t state{};
    utf8.in(state, first, first + text.size(), read_to, &value, &value + 1, written_to);
    const bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;  // libstdc++ 12 lets them by
    if (read_to == first || is_surrogate) return;
    code = value;
    bytes = text.substr(0, static_cast<std::size_t>(read_to - first));
  }

  /// Returns whether it is a control character that a terminal may obey: C0, DEL or C1.
  bool is_control() const { return code && (*code < 0x20 || (*code >= 0x7F && *code < 0xA0)); }

  /// Returns whether it is invisible, looks like a plain space, or changes the text's direction.
  bool is_invisible() const {
    const char32_t c = code.value_or(0);
    return c == 0xA0 || c == 0xAD ||        // no-break space, soft hyphen
           (c >= 0x2000 && c <= 0x200B) ||  // spaces of all widths
           c == 0x200E || c == 0x200F ||    // marks of direction
           (c >= 0x2028 && c <= 0x202F) ||  // separators, overrides of direction
           (c >= 0x205F && c <= 0x2069) ||  // invisible operators, isolates of direction
           c == 0x3000 || c == 0xFEFF;      // ideographic space, byte-order mark
  }

  /// Returns the JSON and YAML escape of a character of up to 16 bits.
  std::string escaped() const {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text = "\\u";
    for (const int shift : {12, 8, 4, 0}) text += digits[(code.value_or(0) >> shift) & 15];
    return text;
  }
};

inline constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

/// Joins the results of `rewrite` for each character.
template <class Rewrite>
std::string rewrite_characters(std::string_view text, const Rewrite& rewrite) {
  std::string result;
  while (!text.empty()) {
    const Character character(text);
    result += rewrite(character);
    text.remove_prefix(character.bytes.size());
  }
  return result;
}

}  // namespace detail

/// Returns `text` in double quotes, escaped so that it is valid JSON and YAML and safe in a
/// terminal.
inline std::string quote(std::string_view text) {
  const auto escape = [](const detail::Character& character) {
    if (character.is_control() || character.is_invisible()) return character.escaped();
    const bool needs_backslash = character.bytes == "\"" || character.bytes == "\\";
    return std::string(needs_backslash ? "\\" : "").append(character.bytes);
  };
  return '"' + detail::rewrite_characters(text, escape) + '"';
}

/// Returns `text` as UTF-8 that is safe to show. A line break or a tab becomes a space. Any other
/// control character or invalid byte becomes U+FFFD.
inline std::string printable(std::string_view text) {
  return detail::rewrite_characters(text, [](const detail::Character& character) {
    if (character.bytes == "\n" || character.bytes == "\t") return std::string_view(" ");
    const bool is_noncharacter = character.code && (*character.code & 0xFFFE) == 0xFFFE;
    const bool is_sound = character.code && !is_noncharacter && !character.is_control();
    return is_sound ? character.bytes : detail::replacement_character;
  });
}

/// Works like `printable`, but keeps line breaks.
inline std::string printable_lines(std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(text, '\n')) lines += printable(line) + '\n';
  lines.pop_back();
  return lines;
}

/// Returns `printable(text)`, escaped for use inside an XML or HTML element or attribute.
inline std::string escape_xml(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("<>&\"'").find(letter) == std::string_view::npos) escaped += letter;
    else escaped += "&#" + std::to_string(letter) + ';';
  }
  return escaped;
}

}  // namespace paddock
