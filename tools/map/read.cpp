// Loading a map on its own, in a world that is made up for it.
#include <fmt/core.h>

#include <filesystem>
#include <paddock/text.hpp>

#include "common/options.hpp"
#include "map/maps.hpp"

namespace paddock::tools {
namespace {

namespace fs = std::filesystem;

constexpr double default_side = 20;  // m
constexpr std::string_view map_key = "world.obstacle_map";

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Any other YAML file is a world. It isn't parsed, as a broken map too must get a map's error.
bool is_ros_map(const std::string& path) {
  const std::string text = lower_case(decode_text(read_file(path, largest_text_file_bytes)));
  bool has_ros_key = false;
  for (const std::string_view line : split(text, '\n')) {
    const auto has = [&](std::string_view key) { return line.find(key) < line.find('#'); };
    if (has("obstacle_map:") || has("extends:")) return false;
    if (has("occupied_thresh") || has("free_thresh") || line.starts_with("image:") ||
        line.starts_with("resolution:") || line.starts_with("origin:"))
      has_ros_key = true;
  }
  return has_ros_key;
}

std::string_view without_prefix(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

/// The engine blames the keys of the made-up world. This puts what the user typed in their place:
/// an option, or else `subject`, which is the map's file or generator.
std::string as_typed(std::string_view line, const std::string& subject) {
  constexpr std::string_view label = ": error: ";
  constexpr std::string_view option = "--set '";
  if (line.find(label) == std::string_view::npos || !line.starts_with(option))
    return std::string(line);
  line.remove_prefix(option.size());
  const std::string map_prefix = std::string(map_key) + '.';
  if (line.starts_with(map_prefix))
    return fmt::format("{}{}", option, without_prefix(line, map_prefix));
  const std::string_view key = line.substr(0, line.find('='));
  std::string_view cause = line.substr(line.find(label) + label.size());
  if (is_any_of(key, {"world.width", "world.height"}))
    return fmt::format("--{}: error: {}", key.substr(key.find('.') + 1), cause);

  // A plugin's error begins with its name, and then perhaps with the file's whole path.
  if (cause.starts_with("map ") && cause.find(": ") != std::string_view::npos)
    cause.remove_prefix(cause.find(": ") + 2);
  const std::string whole_path = fs::absolute(subject).lexically_normal();
  cause = without_prefix(cause, fmt::format("cannot use {}: ", quote(whole_path)));
  std::string place = subject;
  if (cause.starts_with(whole_path + ':')) {
    cause.remove_prefix(whole_path.size() + 1);
    const std::size_t gap = cause.find(": ");
    place += fmt::format(":{}", cause.substr(0, gap));
    cause.remove_prefix(std::min(gap + 2, cause.size()));
  }
  return fmt::format("{}: error: {}", place, cause);
}

void refuse_unused_size(std::string_view option, std::optional<double> asked, double size) {
  constexpr double rounding_error = 1e-9;  // relative
  if (!asked || std::abs(*asked - size) <= rounding_error * size) return;
  throw Error(fmt::format(
      "--{0} {1}: error: this map has a scale of its own, by which its {0} is {2:.6g} m", option,
      *asked, size));
}

/// `set` comes before the options' own keys.
std::unique_ptr<Simulation> load(Host& host, const MapOptions& options, const std::string& subject,
                                 LoadOptions world, std::vector<std::string> set) {
  for (const std::string& assignment : options.set)
    set.push_back(fmt::format("{}.{}", map_key, assignment));
  if (options.width) set.push_back(fmt::format("world.width={}", *options.width));
  if (options.height) set.push_back(fmt::format("world.height={}", *options.height));
  set.insert(set.end(), {"world.plot.show_title=false", "robot=", "obstacle=", "plugins="});
  const std::vector<std::string_view> assignments(set.begin(), set.end());
  const std::string renderer = image_renderer(options.picture);
  const std::array<std::string_view, 1> renderers{renderer};
  world.seed = static_cast<std::uint64_t>(options.seed.value_or(0));
  world.set = assignments;
  world.threads = options.threads;
  world.headless = true;
  if (!options.picture.empty()) world.renderers = renderers;

  std::unique_ptr<Simulation> loaded;
  try {
    loaded = host.load(world);
  } catch (const Error& error) {
    std::string message;
    for (const std::string_view line : split(error.what(), '\n'))
      message += (message.empty() ? "" : "\n") + as_typed(line, subject);
    throw Error(message);
  }
  const Grid& grid = loaded->geometry().grid();
  if (grid.cells.empty() && !options.may_be_empty) {
    throw Error(fmt::format("{}: error: {}", subject,
                            world.text.empty() ? "this world has no map with an occupied cell"
                                               : "this map has no occupied cell"));
  }
  refuse_unused_size("width", options.width, grid.extent.size().x);
  refuse_unused_size("height", options.height, grid.extent.size().y);
  return loaded;
}

/// `plugin` is YAML that names it.
std::unique_ptr<Simulation> make(Host& host, const MapOptions& options, const std::string& subject,
                                 const std::string& plugin, bool has_own_scale) {
  // Keys that are set, unlike those of a file, are reported without a line.
  std::vector<std::string> keys{fmt::format("{}={}", map_key, plugin)};
  if (!has_own_scale) {
    if (!options.width) keys.push_back(fmt::format("world.width={}", default_side));
    if (!options.height) keys.push_back(fmt::format("world.height={}", default_side));
  }
  return load(host, options, subject, {.path = "map", .text = "{}"}, keys);
}

}  // namespace

std::unique_ptr<Simulation> MapOptions::generate(Host& host, const std::string& plugin) const {
  return make(host, *this, "sim map generate " + printable(plugin),
              fmt::format("{{name: {}}}", quote(plugin)), /*has_own_scale=*/false);
}

std::unique_ptr<Simulation> MapOptions::read(Host& host, const std::string& path) const {
  const std::string ending = ending_of(path);
  if (is_any_of(ending, {".yaml", ".yml"}))
    return is_ros_map(path) ? read_with(host, "ros", path)
                            : load(host, *this, path, {.path = path}, {});
  if (is_any_of(ending, {".png", ".pgm", ".jpg", ".jpeg", ".bmp"}))
    return read_with(host, "image", path);
  if (is_any_of(ending, {".world", ".sdf", ".urdf", ".xml", ".mjcf"}))
    return read_with(host, "scene", path);
  return read_with(host, ending == ".map" ? "movingai" : "mesh", path);
}

std::unique_ptr<Simulation> MapOptions::read_with(Host& host, std::string_view plugin,
                                                  const std::string& path) const {
  if (seed) throw Error("--seed: error: a map that is read from a file has no seed");
  // For the system's own reason, and so that no other file of this name stands in for it.
  if (std::error_code absent; !fs::is_regular_file(path, absent)) {
    throw Error(fmt::format("{}: error: cannot open the file: {}", path,
                            absent ? absent.message() : "it is a folder, a pipe or a device"));
  }
  return make(host, *this, path, fmt::format("{{name: {}, path: {}}}", plugin, quote(path)),
              /*has_own_scale=*/plugin != "image");
}

}  // namespace paddock::tools
