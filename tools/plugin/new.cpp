#include <fmt/core.h>

#include <map>
#include <paddock/output_file.hpp>
#include <paddock/text.hpp>
#include <templates.hpp>

#include "common/builtin.hpp"
#include "common/characters.hpp"
#include "plugin/rules.hpp"

namespace paddock::tools {
namespace {

namespace fs = std::filesystem;

struct Names {
  std::string plugin, library, type;  // "acme.night_owl", "acme_night_owl" and "NightOwlBehavior"
};

bool is_separator(char letter) {
  return std::string_view("._- ").find(letter) != std::string_view::npos;
}

/// "NightOwl" for "night_owl". A type's name can't begin with a digit.
std::string type_name(std::string_view words) {
  std::string name;
  bool starts_word = true;
  for (const char letter : words) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_separator(letter) && !(is_digit && name.empty()))
      name += starts_word ? upper(letter) : letter;
    starts_word = is_separator(letter);
  }
  return name;
}

Names names_for(Kind kind, std::string name) {
  if (kind == Kind::tool) {
    // The top level is Paddock's, so a lone word names a group.
    if (name.find_first_of(". ") == std::string::npos) name += " run";
    name[name.find_first_of(". ")] = ' ';
  }
  if (const std::string_view problem = name_problem(kind, name); !problem.empty())
    throw Error(fmt::format("{} can't be a plugin's name: {}", quote(name), problem));

  std::string library = name;
  std::ranges::replace_if(library, is_separator, '_');
  const std::string last_part = name.substr(name.find_last_of(". ") + 1);
  return {name, library, type_name(last_part + "_" + std::string(name_of(kind)))};
}

/// The templates compile as they are, so their placeholders are ordinary names.
std::string fill(std::string_view text, const Names& names) {
  const std::array<std::pair<std::string_view, std::string_view>, 4> words{
      {{"my.plugin", names.plugin},
       {"my plugin", names.plugin},
       {"my_plugin", names.library},
       {"MyPlugin", names.type}}};
  std::string filled;
  while (!text.empty()) {
    const auto* const word =
        std::ranges::find_if(words, [&](const auto& pair) { return text.starts_with(pair.first); });
    if (word == words.end()) {
      filled += text.front();
      text.remove_prefix(1);
    } else {
      filled += word->second;
      text.remove_prefix(word->first.size());
    }
  }
  return filled;
}

struct New {
  enum class KindName {};
  KindName kind_name{};
  std::string name, dir;

  static constexpr std::array params{
      param<&New::kind_name>("kind",
                             "The kind of plugin, such as behavior, sensor, kinematics or planner")
          .one_of("kinematics behavior controller sensor map planner physics system renderer keys "
                  "translator tool")
          .positional()
          .required(),
      param<&New::name>("name", "The plugin's name, such as acme.cruise; for a tool, GROUP.TOOL")
          .positional()
          .required(),
      param<&New::dir>("dir", "The folder to write; by default one named after the plugin")
          .in("DIR")};

  int run(Host& host) const {
    const auto kind = static_cast<Kind>(kind_name);
    const Names names = names_for(kind, name);
    std::string taken;
    host.plugins(
        [&](const PluginInfo& other) {
          if (other.kind == kind && equal_ignoring_case(other.name, names.plugin))
            taken = other.library.empty() ? "sim itself" : other.library;
        },
        {});
    if (!taken.empty())
      throw Error(fmt::format("there is a {} named {} already, in {}", name_of(kind),
                              quote(names.plugin), taken));

    const fs::path folder = dir.empty() ? names.library : dir;
    std::map<fs::path, std::string> files;
    for (const std::string& source : {std::string("common/"), fmt::format("{}/", name_of(kind))}) {
      for (const auto& [path, text] : templates) {
        if (path.starts_with(source))
          files[folder / fill(path.substr(source.size()), names)] = fill(text, names);
      }
    }
    for (const auto& [path, text] : files) {
      if (fs::exists(path))
        throw Error(path.string() + ": error: this file exists; choose another --dir");
    }
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
      throw Error(
          fmt::format("{}: error: cannot make the folder: {}", folder.string(), error.message()));
    for (const auto& [path, text] : files) OutputFile(path).commit(text);

    fmt::print(
        "Wrote {}. In that folder:\n\n  cmake -B build -DCMAKE_PREFIX_PATH={} && cmake --build "
        "build\n"
        "  PADDOCK_PLUGIN_PATH=build sim {} world.yaml\n  ctest --test-dir build\n",
        folder.string(),
        quote(fs::canonical("/proc/self/exe").parent_path().parent_path().string()),
        kind == Kind::tool ? names.plugin : "run");
    return 0;
  }
};

}  // namespace

constexpr Descriptor plugin_new_tool =
    tool<New>("plugin new", "Write a small working project for a new plugin");

}  // namespace paddock::tools
