#include <paddock/text.hpp>
#include <regex>
#include <set>

#include "support/catch.hpp"
#include "support/json.hpp"

namespace test {
namespace {

TEST_CASE("every tool is registered, and has a summary and short help") {
  std::set<std::string> written, listed;
  const std::regex definition(R"re(\btool<[\w:<>]+>\(\s*"([^"]+)")re");
  for (const char* folder : {"tools", "plugins"}) {
    for (const char* extension : {".cpp", ".hpp"}) {
      for (const fs::path& file : files_under(source_dir / folder, extension)) {
        const std::string text = read(file);
        for (std::sregex_iterator match(text.begin(), text.end(), definition), end; match != end;
             ++match)
          written.insert(match->str(1));
      }
    }
  }
  const std::string overview = succeeds(sim({"--help"}));
  const Json list = sim_json({"plugin", "list"});
  for (const Json& plugin : list["plugins"]) {
    const std::string name = plugin["name"], summary = plugin["summary"];
    CAPTURE(name);
    CHECK((!summary.empty() && summary.size() <= 85 && summary.find('\n') == std::string::npos));
    CHECK_THAT(succeeds(sim({"plugin", "show", plugin["kind"].get<std::string>() + "/" + name})),
               has(summary));
    if (plugin["kind"] != "tool") continue;
    listed.insert(name);
    std::vector<std::string> words;
    for (const std::string_view word : paddock::split(name, ' ')) words.emplace_back(word);
    CHECK_THAT(overview, has("  " + words[0]));
    CHECK_THAT(succeeds(sim({words[0], "--help"})), has(summary));
    words.emplace_back("--help");
    const std::string help = succeeds(sim(words));
    CHECK(paddock::split(help, '\n').size() <= 48);
    for (const std::string_view line : paddock::split(help, '\n')) CHECK(line.size() <= 100);
  }
  CHECK(listed == written);
}

TEST_CASE("plugin show gives a parameter's type, range, unit and default") {
  CHECK_THAT(succeeds(sim({"plugin", "show", "lidar2d"})),
             has("range_max: a number above 0, in m; default 10"));
}

}  // namespace
}  // namespace test
