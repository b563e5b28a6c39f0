// plugins -> sdk <- core <- tools
#include <paddock/text.hpp>
#include <regex>

#include "support/catch.hpp"
#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

std::vector<fs::path> sources_under(const std::string& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_dir / folder)) {
    const fs::path& file = entry.path();
    if (file.extension() == ".cpp" || file.extension() == ".hpp") files.push_back(file);
  }
  REQUIRE(!files.empty());
  return files;
}

TEST_CASE("each part includes only its own headers and the SDK's") {
  const std::regex include(R"(#include ([<"])([^>"]+))");
  for (const std::string part : {"sdk", "core", "plugins", "tools"}) {
    for (const fs::path& file : sources_under(part)) {
      const std::string text = read(file);
      for (std::sregex_iterator match(text.begin(), text.end(), include), end; match != end;
           ++match) {
        const std::string header = (*match)[2];
        CAPTURE(file, header);
        const auto is_own = [&](const fs::path& base) {
          return fs::exists(base / header) &&
                 fs::canonical(base / header)
                     .string()
                     .starts_with(fs::canonical(source_dir / part).string());
        };
        if (is_own(file.parent_path()) || is_own(source_dir / part) ||
            fs::exists(source_dir / "sdk/include" / header))
          continue;
        CHECK(((*match)[1] == "<" && !fs::exists(source_dir / "core" / header) &&
               header.find("..") == std::string::npos));
      }
    }
  }
}

/// The headers that a file includes, as it spells them.
std::vector<std::string> includes_of(const fs::path& file) {
  const std::regex include(R"(#include [<"]([^>"]+))");
  const std::string text = read(file);
  std::vector<std::string> headers;
  for (std::sregex_iterator match(text.begin(), text.end(), include), end; match != end; ++match)
    headers.push_back((*match)[1]);
  return headers;
}

TEST_CASE("each folder of the core uses only those before it") {
  // The files that put a world together lie in no folder.
  const std::vector<std::string> order{"base", "config",  "registry", "geometry", "model",
                                       "step", "storage", "frame",    "",         "worlds"};
  const auto place_of = [&](const fs::path& path) {
    const auto found =
        std::ranges::find(order, path.has_parent_path() ? path.begin()->string() : "");
    REQUIRE(found != order.end());
    return found;
  };
  for (const fs::path& file : sources_under("core")) {
    for (const std::string& header : includes_of(file)) {
      if (!fs::exists(source_dir / "core" / header)) continue;
      CAPTURE(file, header);
      CHECK(place_of(header) <= place_of(fs::relative(file, source_dir / "core")));
    }
  }
}

TEST_CASE("neither the core nor the SDK includes a header that a plugin publishes") {
  REQUIRE(fs::exists(build_dir / "include/paddock/radio.hpp"));
  for (const char* part : {"core", "sdk/include"}) {
    for (const fs::path& file : sources_under(part)) {
      for (const std::string& header : includes_of(file)) {
        CAPTURE(file, header);
        CHECK(!fs::exists(build_dir / "include" / header));
      }
    }
  }
}

/// The sources under these folders, without their comments.
std::string code_under(std::initializer_list<const char*> folders) {
  const std::regex comment("//.*");
  std::string code;
  for (const char* folder : folders) {
    for (const fs::path& file : sources_under(folder))
      code += std::regex_replace(read(file), comment, "");
  }
  return code;
}

std::vector<const Descriptor*> all_plugins(Host& host) {
  std::vector<std::string> names;
  host.plugins(
      [&](const PluginInfo& info) {
        names.push_back(fmt::format("{}/{}", name_of(info.kind), info.name));
      },
      {});
  std::vector<const Descriptor*> plugins;
  plugins.reserve(names.size());
  for (const std::string& name : names) plugins.push_back(&host.plugin(name));
  return plugins;
}

TEST_CASE("neither the core nor the SDK names a plugin, by its name or an alias") {
  const std::string core = code_under({"core"}), sdk = code_under({"sdk/include"});
  const auto host = make_host();
  const std::vector<const Descriptor*> plugins = all_plugins(*host);
  REQUIRE(plugins.size() > 50);
  for (const Descriptor* plugin : plugins) {
    std::vector<std::string_view> names = split(plugin->aliases, ',');
    names.push_back(plugin->name);
    for (const std::string_view name : names) {
      if (trim(name).empty()) continue;
      CAPTURE(name);
      const std::string literal = quote(trim(name));
      CHECK(core.find(literal) == std::string::npos);
      // Plugins take the aliases by which the engine finds a default or a service from the SDK.
      const bool is_from_sdk = name.starts_with(alias::for_kind) || name.starts_with("paddock.");
      if (!is_from_sdk) CHECK(sdk.find(literal) == std::string::npos);
    }
  }
}

TEST_CASE("the engine holds nothing of what plugins' keys mean") {
  // The storage is left out, as it must still read the fields of earlier files.
  const std::string code =
      lower_case(code_under({"core/config", "core/registry", "core/geometry", "core/model",
                             "core/step", "core/frame", "sdk/include"}));
  for (const char* word : {"wheelbase", "friction", "restitution", "drive_tau", "gravity", "wander",
                           "fog", "fov", "zoom", "keyboard", "palette", "radio"}) {
    CAPTURE(word);
    CHECK(code.find(word) == std::string::npos);
  }
}

TEST_CASE("no plugin links the core") {
  for (const fs::path& library : files_under(build_dir / "lib/paddock", ".so")) {
    CAPTURE(library);
    CHECK(read(library).find("libpaddock.so") == std::string::npos);
  }
}

TEST_CASE("the SDK's main header needs only the standard library") {
  const std::string headers =
      succeeds(run({"c++", "-std=c++20", "-M", "-I", source_dir / "sdk/include",
                    source_dir / "sdk/include/paddock/sdk.hpp"}));
  CHECK_THAT(headers, has("paddock/plugin.hpp") && !has("yaml") && !has("fmt/") && !has("Eigen") &&
                          !has("boost") && !has("hwy"));
}

}  // namespace
}  // namespace test
