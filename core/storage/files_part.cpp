// A request can bring in a map or a model after the load. The fingerprint doesn't cover those.
#include <filesystem>

#include "storage/fingerprint.hpp"
#include "storage/parts.hpp"

namespace paddock::core {

void write_files(Writer& out, const std::set<std::string>& paths) {
  for (const std::string& path : paths) {
    if (std::error_code absent; !std::filesystem::exists(path, absent)) continue;
    out.put_text(path);
    out.put(digest_file(path));
  }
}

void check_files(Reader in) {
  while (!in.at_end()) {
    const std::string path(in.get_text());
    const auto digest = in.get<std::uint64_t>();
    std::error_code absent;
    if (!std::filesystem::is_regular_file(path, absent) || digest_file(path) != digest)
      throw BadState(
          fmt::format("the saved run had read {}, which has since changed or gone", shown(path)));
  }
}

}  // namespace paddock::core
