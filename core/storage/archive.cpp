#include "storage/archive.hpp"

#include <fmt/core.h>

#include <boost/crc.hpp>

namespace paddock::core {
namespace {

constexpr std::string_view magic = "PADDOCK\x1A";
constexpr std::uint32_t format_version = 3;

std::uint32_t checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace

std::string pack_sections(const std::map<std::string_view, Writer>& sections) {
  Writer file{std::string(magic)};
  file.put(format_version);
  for (const auto& [name, section] : sections) {
    file.put_text(name);
    file.put_text(section.bytes);
  }
  file.put(checksum(file.bytes));
  return std::move(file.bytes);
}

Sections::Sections(std::string_view file) {
  if (!file.starts_with(magic)) throw BadState("this is not a Paddock state file");
  version_ = Reader(file.substr(magic.size())).get<std::uint32_t>();
  if (version_ > format_version) {
    throw BadState(fmt::format(
        "the state has format version {}, and this Paddock reads up to {}; use a newer Paddock",
        version_, format_version));
  }
  const std::string_view covered = file.substr(0, file.size() - sizeof(std::uint32_t));
  if (Reader(file.substr(covered.size())).get<std::uint32_t>() != checksum(covered)) {
    throw BadState("the state is damaged or cut short, as its checksum is wrong");
  }
  Reader reader(covered.substr(magic.size()));
  reader.get<std::uint32_t>();
  while (!reader.at_end()) {
    const std::string_view name = reader.get_text();
    sections_[name] = reader.get_text();
  }
}

Reader Sections::operator[](std::string_view name) const {
  const auto found = sections_.find(name);
  if (found == sections_.end()) fail_damaged();
  return Reader(found->second);
}

}  // namespace paddock::core
