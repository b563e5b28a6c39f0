#include "shipped_maps.hpp"

#include <cerrno>
#include <filesystem>
#include <paddock/text.hpp>

namespace irsim {
namespace {

namespace fs = std::filesystem;

std::vector<std::string_view> folders_in(const char* variable) {
  const char* const list = std::getenv(variable);
  return paddock::split(list != nullptr ? list : "", ':');
}

/// Those of PYTHONPATH, and of each Python that is running this or that the shell would find.
std::vector<fs::path> python_package_folders() {
  const std::vector<std::string_view> named = folders_in("PYTHONPATH");
  std::vector<fs::path> folders(named.begin(), named.end());
  std::vector<fs::path> program_folders{fs::path(program_invocation_name).parent_path()};
  for (const std::string_view folder : folders_in("PATH")) program_folders.emplace_back(folder);
  for (const fs::path& programs : program_folders) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(programs / "../lib", ignored)) {
      const fs::path& library = entry.path();
      if (!library.filename().string().starts_with("python3")) continue;
      folders.push_back(library / "site-packages");
      folders.push_back(library / "dist-packages");
    }
  }
  return folders;
}

}  // namespace

std::string find_shipped_map(const paddock::Node& name, paddock::Messages& messages) {
  std::error_code ignored;
  const fs::path given(name.text);
  const fs::path beside_world = fs::path(name.location.source).parent_path() / given;
  if (given.extension() != ".png" || given.has_parent_path() || fs::exists(given, ignored) ||
      fs::exists(beside_world, ignored))
    return {};
  for (const fs::path& packages : python_package_folders()) {
    const fs::path maps = packages / "irsim/world/map";
    for (const auto& file : fs::recursive_directory_iterator(maps, ignored)) {
      if (file.path().filename() == given) return fs::weakly_canonical(file.path(), ignored);
    }
  }
  if (name.text.starts_with("hm3d_")) {
    messages.error(
        name.location,
        "this map comes with IR-SIM, and was not found; run 'pip install ir-sim', or copy the map "
        "into the world file's folder. It is in the folder "
        "irsim/world/map/binary_map_generator_hm3d of https://github.com/hanruihua/ir-sim");
  }
  return {};
}

}  // namespace irsim
