#include "registry/manifest.hpp"

#include <elf.h>
#include <fmt/core.h>

#include <cstring>
#include <fstream>

#include "paddock/text.hpp"

namespace paddock::core {
namespace {

std::vector<Listing> parse_listings(std::string_view text) {
  std::vector<Listing> listings;
  for (const std::string_view line : split(text, '\n')) {
    const std::size_t slash = line.find('/');
    const auto* const kind = std::ranges::find(kind_names, line.substr(0, slash));
    if (slash == std::string_view::npos || kind == kind_names.end()) continue;
    Listing listing{static_cast<Kind>(kind - kind_names.begin()),
                    parse_names(line.substr(slash + 1))};
    if (!listing.names.empty()) listings.push_back(std::move(listing));
  }
  return listings;
}

void read_notes(std::string_view notes, std::size_t alignment, Manifest& manifest) {
  const auto padded = [&](std::size_t size) {
    return (size + alignment - 1) / alignment * alignment;
  };
  while (notes.size() >= sizeof(Elf64_Nhdr)) {
    Elf64_Nhdr note{};
    std::memcpy(&note, notes.data(), sizeof note);
    const std::size_t text = padded(sizeof note + note.n_namesz);
    if (text + note.n_descsz > notes.size()) return;
    if (notes.substr(sizeof note, note.n_namesz) == std::string_view("Paddock\0", 8)) {
      manifest.plugins = parse_listings(notes.substr(text, note.n_descsz));
      if (note.n_type != abi_version) {
        const std::string_view release = note.n_type == 1 ? "Paddock 1.0" : "another Paddock";
        manifest.problem = fmt::format(
            "it was built for {} (plugin ABI {}), and this Paddock has ABI {}; "
            "rebuild it against this Paddock's SDK",
            release, note.n_type, abi_version);
      }
    }
    notes.remove_prefix(std::min(notes.size(), padded(text + note.n_descsz)));
  }
}

}  // namespace

std::vector<std::string> parse_names(std::string_view text) {
  std::vector<std::string> names;
  for (const std::string_view name : split(text, ',')) {
    if (!trim(name).empty()) names.emplace_back(trim(name));
  }
  return names;
}

Manifest read_manifest(const std::filesystem::path& library) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(library, error);
  std::ifstream file(library, std::ios::binary);
  if (error || !file) return {{}, "it cannot be read; check its permissions"};

  // Mapping a truncated library kills the process with SIGBUS, so every stated extent is checked.
  bool truncated = false;
  const auto check_extent = [&](std::uint64_t offset, std::uint64_t count) {
    const bool inside = offset <= size && count <= size - offset;
    truncated = truncated || !inside;
    return inside;
  };
  const auto read = [&](std::uint64_t offset, void* into, std::size_t count) {
    return check_extent(offset, count) &&
           file.seekg(static_cast<std::streamoff>(offset))
               .read(static_cast<char*>(into), static_cast<std::streamsize>(count));
  };

  Manifest manifest;
  Elf64_Ehdr header{};
  if (read(0, &header, sizeof header)) {
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_ident[EI_CLASS] != ELFCLASS64) {
      return {{}, "it is not a 64-bit ELF library; rebuild it for this system"};
    }
    check_extent(header.e_shoff, std::uint64_t{header.e_shnum} * header.e_shentsize);
    for (std::uint64_t i = 0; i < header.e_phnum; ++i) {
      Elf64_Phdr segment{};
      if (!read(header.e_phoff + i * sizeof segment, &segment, sizeof segment)) break;
      if (!check_extent(segment.p_offset, segment.p_filesz) || segment.p_type != PT_NOTE) continue;
      std::string notes(segment.p_filesz, '\0');
      if (read(segment.p_offset, notes.data(), notes.size())) {
        read_notes(notes, segment.p_align == 8 ? 8 : 4, manifest);
      }
    }
  }
  if (truncated) manifest.problem = "the file is truncated; copy or build it again";
  return manifest;
}

}  // namespace paddock::core
