// The bytes here are spelled out from the CDR specification.
#include "../../../plugins/bridges/ros_messages/cdr.hpp"

#include "support/worlds.hpp"

namespace test {
namespace {

using namespace std::string_literals;

const std::string little_endian = "\0\1\0\0"s, big_endian = "\0\0\0\0"s;

TEST_CASE("a message's padding is zero, whatever the last message held") {
  ros::Writer out;
  out.restart(std::string(5000, 'x'));
  out.restart(std::uint8_t{7}, "ab", 2.0, std::vector<std::int8_t>{-1}, 1.0F);
  CHECK(out.bytes() == little_endian +
                           "\7\0\0\0"
                           "\3\0\0\0ab\0\0\0\0\0\0"
                           "\0\0\0\0\0\0\0\x40"
                           "\1\0\0\0\xFF\0\0\0"
                           "\0\0\x80\x3F"s);
}

TEST_CASE("a message's strings are read in either byte order, and damaged ones are refused") {
  const auto text_of = [](const std::string& message) { return ros::Reader(message).text(); };
  CHECK(text_of(little_endian + "\3\0\0\0hi\0"s) == "hi");
  CHECK(text_of(big_endian + "\0\0\0\3hi\0"s) == "hi");
  CHECK(text_of(little_endian + "\0\0\0\0"s).empty());
  CHECK_THROWS_WITH(text_of(little_endian + "\xFF\xFF\xFF\xFFhi\0"s), has("cut short"));
  CHECK_THROWS_WITH(text_of(little_endian + "\3\0"s), has("cut short"));
  CHECK_THROWS_WITH(text_of(little_endian + "\2\0\0\0hi"s), has("malformed"));
  CHECK_THROWS_WITH(text_of(little_endian + "\3\0\0\0\0i\0"s), has("malformed"));
  // Nothing, half a header, a parameter list, and XCDR 2.
  for (const std::string& message : {""s, "\0\1"s, "\0\3\0\0\0\0\0\0"s, "\0\7\0\0\0\0\0\0"s})
    CHECK_THROWS_WITH(text_of(message), has("not plain CDR"));
}

}  // namespace
}  // namespace test
