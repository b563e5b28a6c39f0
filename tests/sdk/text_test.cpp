#include <paddock/text.hpp>

#include "support/catch.hpp"

namespace {

using namespace paddock;

std::string bytes_of(std::u16string_view units, bool is_big_endian) {
  std::string bytes;
  for (const char16_t unit : units) {
    const auto high = static_cast<char>(unit >> 8), low = static_cast<char>(unit);
    bytes += is_big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

TEST_CASE("UTF-16 of both orders decodes to what the compiler makes of the same text") {
  for (const bool is_big_endian : {false, true}) {
    CHECK(decode_text(bytes_of(u"\uFEFFaé世🤖\r\nb\r", is_big_endian)) == "aé世🤖\nb\n");
    CHECK(decode_text(bytes_of(u"\uFEFF", is_big_endian)).empty());
    CHECK(decode_text(bytes_of(u"\uFEFFa", is_big_endian) + '\n') == "a");
    const std::u16string half_pair{0xFEFF, u'a', 0xD800, u'\n', u'b'};
    CHECK(printable_lines(decode_text(bytes_of(half_pair, is_big_endian))) == "a\uFFFD\nb");
  }
}

TEST_CASE("each byte of what is not UTF-8 is shown as one replacement character") {
  CHECK(printable("aé世🤖") == "aé世🤖");
  // Latin-1, cut short, overlong, a surrogate, and beyond the last character.
  for (const std::string_view stray :
       {"\xE9", "\xE4\xB8", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    std::string expected;
    for (std::size_t k = 0; k < stray.size(); ++k) expected += "\uFFFD";
    CHECK(printable(stray) == expected);
    CHECK(printable(std::string(stray) + "z") == expected + "z");
  }
}

}  // namespace
