#include "model_search.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <paddock/text.hpp>

namespace model_files {
namespace {

using namespace paddock;
using Path = std::filesystem::path;

bool is_address(std::string_view name) {
  return name.starts_with("http://") || name.starts_with("https://");
}

/// Fuel has models at SERVER/1.0/OWNER/models/NAME, and their files at .../NAME/VERSION/files/REST.
std::string path_in_fuel(std::string_view address) {
  constexpr std::string_view models = "/models/", files = "/files/", space = "%20";
  const std::size_t start = address.find(models);
  if (start == std::string_view::npos) return {};
  address.remove_prefix(start + models.size());
  std::string path(address.substr(0, address.find('/')));
  const std::size_t rest = address.find(files);
  if (rest != std::string_view::npos) path.append("/").append(address.substr(rest + files.size()));
  for (std::size_t at = path.find(space); at != std::string::npos; at = path.find(space, at))
    path.replace(at, space.size(), 1, ' ');
  return path;
}

/// The nearest comes first.
std::vector<Path> folders_above(const std::string& file) {
  std::vector<Path> folders{std::filesystem::absolute(file).lexically_normal().parent_path()};
  while (folders.back().has_relative_path()) folders.push_back(folders.back().parent_path());
  return folders;
}

std::vector<Path> search_folders(const std::vector<Path>& above,
                                 std::span<const std::string> model_path) {
  std::vector<Path> folders(model_path.begin(), model_path.end());
  for (const Path& folder : above) {
    folders.push_back(folder);
    folders.push_back(folder / "models");
  }
  // A folder of the model path may be the package itself.
  for (const std::string& folder : model_path) folders.push_back(Path(folder) / "..");
  const auto add_variable = [&](const char* variable, const char* below) {
    const char* const value = std::getenv(variable);
    for (const std::string_view folder : split(value != nullptr ? value : "", ':')) {
      if (!folder.empty()) folders.push_back(Path(folder) / below);
    }
  };
  add_variable("GZ_SIM_RESOURCE_PATH", "");
  add_variable("GAZEBO_MODEL_PATH", "");
  add_variable("ROS_PACKAGE_PATH", "");
  add_variable("AMENT_PREFIX_PATH", "share");
  return folders;
}

std::optional<std::string> first_in(std::span<const Path> folders, const Path& relative) {
  for (const Path& folder : folders) {
    const Path path = std::filesystem::absolute(folder / relative).lexically_normal();
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored)) return path.string();
  }
  return std::nullopt;
}

}  // namespace

std::string with_slashes(std::string_view path) {
  std::string changed(path);
  std::ranges::replace(changed, '\\', '/');
  return changed;
}

std::string path_in_package(std::string_view name) {
  name = trim(name);
  if (is_address(name)) return path_in_fuel(name);
  for (const std::string_view scheme : {"model://", "package://"}) {
    if (!name.starts_with(scheme)) continue;
    return Path(with_slashes(name.substr(scheme.size()))).relative_path();
  }
  return {};
}

std::optional<std::string> find_resource(std::string_view name, const std::string& named_in,
                                         std::span<const std::string> model_path) {
  const std::vector<Path> above = folders_above(named_in);
  std::vector<Path> folders = search_folders(above, model_path);
  const Path packaged = path_in_package(name);
  if (packaged.empty()) {
    constexpr std::string_view file_scheme = "file://";
    name = trim(name);
    if (name.starts_with(file_scheme)) name.remove_prefix(file_scheme.size());
    if (name.empty()) return std::nullopt;
    folders.insert(folders.begin(), above.front());
    return first_in(folders, with_slashes(name));
  }
  if (auto found = first_in(folders, packaged)) return found;
  const Path package = *packaged.begin();
  const Path rest = packaged.lexically_relative(package);
  if (rest == "." || first_in(folders, package)) return std::nullopt;
  return first_in(above, rest);
}

std::string resolve_resource(std::string_view kind, std::string_view name,
                             const std::string& named_in, std::span<const std::string> model_path) {
  if (auto found = find_resource(name, named_in, model_path)) return std::move(*found);
  std::string message = quote(named_in) + " names the " + std::string(kind) + " " +
                        quote(trim(name)) + ", which can't be found";
  if (is_address(trim(name))) message += "; nothing is downloaded";
  const Path packaged = path_in_package(name);
  if (!packaged.empty())
    message += "; add the folder that holds " + quote(packaged.string()) + " to model_path";
  throw Error(message);
}

}  // namespace model_files
