// plugins -> sdk <- core <- tools
#include <regex>

#include "support/catch.hpp"
#include "support/json.hpp"

namespace test {
namespace {

std::vector<fs::path> sources_under(const std::string& folder) {
  std::vector<fs::path> files = files_under(source_dir / folder, ".cpp");
  for (fs::path& header : files_under(source_dir / folder, ".hpp"))
    files.push_back(std::move(header));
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

TEST_CASE("the core names no plugin, and no plugin links the core") {
  std::string core;
  for (const fs::path& file : sources_under("core")) core += read(file);
  const Json list = sim_json({"plugin", "list"});
  for (const Json& plugin : list["plugins"]) {
    if (plugin["kind"] == "tool") continue;
    const std::string name = plugin["name"];
    CAPTURE(name);
    CHECK(read(plugin["library"].get<std::string>()).find("libpaddock.so") == std::string::npos);
    // The core uses these words for an object's keys and goals.
    if (name != "fov" && name != "unobstructed" && name != "waypoints")
      CHECK(core.find('"' + name + '"') == std::string::npos);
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
