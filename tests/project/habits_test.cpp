// Files as people really save them, and machines as people really set them up.
#include <clocale>
#include <regex>

#include "support/json.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

std::string replaced(const std::string& text, const char* pattern, const char* by) {
  return std::regex_replace(text, std::regex(pattern), by);
}

/// For text with nothing beyond U+07FF.
std::string as_utf16(const std::string& text, bool is_big_endian) {
  std::string wide = is_big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (std::size_t k = 0; k < text.size(); ++k) {
    int code = static_cast<unsigned char>(text[k]);
    if (code >= 0xC0) code = (code & 0x1F) << 6 | (text[++k] & 0x3F);
    const auto high = static_cast<char>(code >> 8), low = static_cast<char>(code);
    wide += is_big_endian ? std::string{high, low} : std::string{low, high};
  }
  return wide;
}

std::string with_keys_in_capitals(std::string text) {
  const std::regex key(R"(\w+:)");
  for (std::sregex_iterator match(text.begin(), text.end(), key), end; match != end; ++match) {
    const auto first = text.begin() + match->position();
    std::transform(first, first + match->length(), first,
                   [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
  }
  return text;
}

std::uint64_t hash_of(const fs::path& file) {
  const WorldPtr world =
      make_host()->load({.path = file.string(), .strict = true, .headless = true});
  world->step(20);
  return world->hash();
}

TEST_CASE("the examples run alike however and wherever they are saved") {
  const TempDir folder;
  const fs::path home = folder.path() / "Mes mondes (été) 世界";
  fs::copy(source_dir / "worlds", home, fs::copy_options::recursive);
  for (const fs::path& file : example_worlds()) {
    const std::string text = "# Größe\n" + read(file), name = home / "a copy.YAML";
    const std::uint64_t clean = hash_of(file);
    for (const std::string& saved : {"\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"),
                                     as_utf16(replaced(text, "\n", "\r\n"), false),
                                     as_utf16(text, true), with_keys_in_capitals(text),
                                     replaced(text, "\n", "  \n\n"), replaced(text, "\n", "\r")}) {
      CAPTURE(file, saved.substr(0, 60));
      CHECK(hash_of(folder.write(name, saved)) == clean);
    }
  }
}

TEST_CASE("a world with decimal commas, semicolons or unmarked UTF-16 names the cause") {
  CHECK_THAT(error_of("world:\n  step_time: 0,1"), has("w.yaml:2:14") && has("decimal point"));
  CHECK_THAT(error_of("world: {step_time: 1,5}"), has("w.yaml:1:22") && has("decimal point"));
  CHECK_THAT(error_of("robot:\n  state: [1; 2; 0]"), has("w.yaml:2:") && has("commas"));
  CHECK_THAT(error_of(as_utf16("robot: {}", false).substr(2)), has("save it as UTF-8"));
}

TEST_CASE("a spreadsheet's Unicode text drives a robot whose name is not ASCII") {
  const TempDir folder;
  const std::string world = folder.write("w.yaml", "robot: {name: Jürgen Ω, kinematics: diff}");
  for (const std::string& text :
       {as_utf16("Step\tObject\tU0\tU1\r\n\t\t\t\r\n1\tJürgen Ω\t0,5\t0\r\n\r\n", false),
        std::string("sep=;\r\nSTEP;OBJECT;U0;U1\r\n1;\"Jürgen Ω\";\"0,5\";0")}) {
    succeeds(sim({"run", world, "--steps", "4", "--actions", folder.write("my actions.csv", text),
                  "--trace", folder / "t"}));
    CHECK(read_trace(folder / "t").back()["objects"][0]["state"][0].get<double>() == near(1.2));
  }
  CHECK_THAT(
      sim({"run", world, "--actions", folder.write("a.csv", "step,object,u0,u1\n1,J\xFCrgen,1,0")})
          .err,
      has("a.csv:2:") && has("UTF-8"));
}

TEST_CASE("a program in a decimal-comma locale gets the same runs and pictures") {
  const TempDir folder;
  succeeds(run({"localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"}));
  const auto results = [&] {
    std::vector<std::string> all;
    for (const fs::path& file : example_worlds()) {
      const WorldPtr world = make_host()->load({.path = file.string(), .headless = true});
      world->step(25);
      all.push_back(fmt::format("{} {} {}", file.string(), world->hash(), world->resolved()));
    }
    const WorldPtr drawn =
        make_host()->load({.path = (source_dir / "worlds/drawing.yaml").string()});
    drawn->show("{name: image, file: " + folder / "a.svg" + "}");
    drawn->shutdown();
    all.push_back(read(folder / "a.svg"));
    return all;
  };
  const std::vector<std::string> plain = results();
  setenv("LOCPATH", folder.path().c_str(), 1);
  const struct Restorer {
    std::locale usual = std::locale::global(std::locale("de_DE.UTF-8"));
    ~Restorer() { std::locale::global(usual); }
  } restorer;
  REQUIRE(std::string(std::localeconv()->decimal_point) == ",");
  const std::vector<std::string> german = results();
  for (std::size_t k = 0; k < plain.size(); ++k) {
    CAPTURE(plain[k].substr(0, 60));
    CHECK((german[k] == plain[k]));
  }
}

}  // namespace
}  // namespace test
