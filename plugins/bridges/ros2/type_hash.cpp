#include "type_hash.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <map>

#include "../ros_messages/definitions.hpp"

namespace ros {
namespace {

/// The numbers of `type_description_interfaces/FieldType`.
int type_id(const Field& field) {
  static const std::map<std::string_view, int> plain{
      {"int8", 2},  {"uint8", 3},  {"int16", 4},    {"uint16", 5},   {"int32", 6}, {"uint32", 7},
      {"int64", 8}, {"uint64", 9}, {"float32", 10}, {"float64", 11}, {"bool", 15}, {"string", 17}};
  constexpr int nested = 1, bounded_string = 21, array = 48, sequence = 144;
  int id = field.is_nested() ? nested : plain.at(field.type);
  if (field.longest_text > 0) id = bounded_string;
  if (field.is_list) id += field.count > 0 ? array : sequence;
  return id;
}

/// The JSON is hashed as text, so its spaces and the order of its keys are prescribed.
std::string describe(std::string_view type) {
  std::vector<std::string> fields;
  for (const Field& field : fields_of(type)) {
    fields.push_back(fmt::format(
        R"({{"name": "{}", "type": {{"type_id": {}, "capacity": {}, "string_capacity": {}, )"
        R"("nested_type_name": "{}"}}}})",
        field.name, type_id(field), field.count, field.longest_text,
        field.is_nested() ? field.type : ""));
  }
  return fmt::format(R"({{"type_name": "{}", "fields": [{}]}})", type, fmt::join(fields, ", "));
}

}  // namespace

std::string type_hash(std::string_view type) {
  std::vector<std::string> within = types_within(type);
  std::ranges::sort(within);
  for (std::string& inner : within) inner = describe(inner);
  const std::string text =
      fmt::format(R"({{"type_description": {}, "referenced_type_descriptions": [{}]}})",
                  describe(type), fmt::join(within, ", "));
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("RIHS01_{:02x}", fmt::join(digest, ""));
}

}  // namespace ros
