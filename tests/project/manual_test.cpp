// The commands that the README and the manual show, run as a reader would, a page at a time.
#include <paddock/text.hpp>
#include <regex>

#include "support/catch.hpp"
#include "support/process.hpp"

namespace test {
namespace {

/// These build or install, which CI and the tests of the packages do, or they are benchmarks.
bool is_left_out(std::string_view line) {
  const std::regex start(
      R"(^(tools/dev|pip |micromamba |rattler-build |cmake --install|cmake --build build/|\(cd build|\.\./shared|build/release|python ))");
  return std::regex_search(line.begin(), line.end(), start);
}

std::string commands_in(const fs::path& page) {
  const std::string text = read(page);
  std::string commands;
  bool is_shell = false;
  for (const std::string_view line : paddock::split(text, '\n')) {
    if (line.starts_with("```")) is_shell = line == "```sh";
    else if (is_shell && !is_left_out(line)) commands.append(line) += '\n';
  }
  return commands;
}

std::vector<fs::path> pages() {
  std::vector<fs::path> all = files_under(source_dir / "docs", ".md");
  all.push_back(source_dir / "README.md");
  return all;
}

TEST_CASE("the manual's commands run") {
  // A run in a window would last until it is closed.
  const std::string prelude = R"(set -e; PREFIX=$1
sim() { if [[ $* == *window* ]]; then "$0" "$@" --steps 5; else "$0" "$@"; fi; }
)";
  int count = 0;
  for (const fs::path& page : pages()) {
    const std::string commands = commands_in(page);
    if (commands.empty()) continue;
    if (page.filename() == "paper.md") continue;  // it needs Python, whose tests run it
    CAPTURE(page, commands);
    const TempDir folder;
    fs::copy(source_dir / "worlds", folder / "worlds", fs::copy_options::recursive);
    succeeds(run({"xvfb-run", "-a", "bash", "-c", prelude + commands, sim_path, build_dir},
                 {.folder = folder.path(),
                  .environment = {"WAYLAND_DISPLAY", "LSAN_OPTIONS=detect_leaks=0"}}));
    ++count;
  }
  CHECK(count > 10);
}

TEST_CASE("the manual's links lead somewhere") {
  const std::regex link(R"(\]\(([^):#]*)#?([^):]*)\))"), heading(R"(\n#+ ([^\n]*))");
  for (const fs::path& page : pages()) {
    const std::string text = read(page);
    for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end; ++match) {
      CAPTURE(page, match->str());
      const fs::path target = match->length(1) == 0 ? page : page.parent_path() / match->str(1);
      REQUIRE(fs::exists(target));
      if (match->length(2) == 0) continue;
      const std::string there = read(target);
      CHECK(std::any_of(std::sregex_iterator(there.begin(), there.end(), heading), end,
                        [&](const std::smatch& title) {
                          const std::string words = std::regex_replace(
                              paddock::lower_case(title.str(1)), std::regex("[^a-z0-9_ -]"), "");
                          return std::regex_replace(words, std::regex(" "), "-") == match->str(2);
                        }));
    }
  }
}

}  // namespace
}  // namespace test
