// The installed tree, used as a stranger would use it.
#include <fmt/format.h>

#include <paddock/sdk.hpp>
#include <regex>

#include "support/catch.hpp"
#include "support/json.hpp"

namespace test {
namespace {

/// Installed in one place, and then moved to another.
struct Prefix {
  TempDir home;
  fs::path root = home / "moved here";
  std::string sim = root / "bin/sim";

  Prefix() {
    succeeds(run({"cmake", "--install", build_dir, "--prefix", home / "first"}));
    fs::rename(home / "first", root);
  }

  void build(const fs::path& source, const fs::path& binary) const {
    // A program must have the sanitizers that the engine was built with; a plugin need not.
    succeeds(
        run({"cmake", "-GNinja", "-S", source, "-B", binary, "-DCMAKE_PREFIX_PATH=" + root.string(),
             std::string("-DCMAKE_EXE_LINKER_FLAGS=") + PADDOCK_CXX_FLAGS}));
    succeeds(run({"cmake", "--build", binary}));
  }
};

TEST_CASE("a moved install scaffolds, builds, checks and runs a plugin of each kind") {
  const Prefix prefix;
  for (const std::string_view kind : paddock::kind_names) {
    CAPTURE(kind);
    const fs::path project = prefix.home / kind;
    succeeds(
        run({prefix.sim, "plugin", "new", std::string(kind), "acme.first-try", "--dir", project}));
    prefix.build(project, project / "build");
    CHECK_THAT(succeeds(run({"ctest", "--test-dir", project / "build", "--output-on-failure"})),
               has("0 tests failed out of 2"));

    const Launch launch{.environment = {"PADDOCK_PLUGIN_PATH=" + (project / "build").string()}};
    CHECK_THAT(succeeds(run({prefix.sim, "run", project / "world.yaml", "--strict"}, launch)),
               has("Arrived"));
    if (kind == "tool") {
      CHECK_THAT(succeeds(run({prefix.sim, "--help"}, launch)), has("acme      first-try"));
      CHECK_THAT(succeeds(run({prefix.sim, "acme", "first-try", "--help"}, launch)),
                 has("--steps N"));
    } else if (kind == "keys" || kind == "translator") {  // no world names these
      CHECK_THAT(run({prefix.sim, "run", project / "world.yaml"}).err, has("unknown"));
    } else {
      CHECK_THAT(run({prefix.sim, "run", project / "world.yaml"}).err,
                 has("unknown") && has("acme.first-try"));
    }
  }
}

TEST_CASE("an install holds no path of the checkout, and completes commands") {
  const Prefix prefix;
  for (const fs::path& file : files_under(prefix.root / "lib", ".cmake"))
    CHECK_THAT(read(file), !has(source_dir));
  const Json list = Json::parse(succeeds(run({prefix.sim, "plugin", "list", "--json"})));
  for (const Json& plugin : list["plugins"])
    CHECK((plugin["library"] == "sim" ||
           plugin["library"].get<std::string>().starts_with(prefix.root.string())));
  CHECK_THAT(succeeds(run({"ldd", prefix.sim})), has(prefix.root) && !has(build_dir));
  succeeds(run({prefix.sim, "run", prefix.root / "share/paddock/worlds/first.yaml"}));

  const auto complete = [&](const std::string& words) {
    return succeeds(
        run({"bash", "-c",
             R"(. "$0"; COMP_WORDS=(sim )" + words +
                 R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _sim "$1"; echo "${COMPREPLY[*]}")",
             prefix.root / "share/bash-completion/completions/sim", prefix.sim}));
  };
  CHECK(complete("wo") == "world\n");
  CHECK(complete("world s") == "schema show\n");
  CHECK(complete("run w.yaml --sa") == "--save-state\n");
  CHECK(complete("plugin new ph") == "physics\n");
  CHECK(complete("plugin show lid") == "lidar2d lidar3d\n");
  CHECK(complete("run ''") == "\n");
}

TEST_CASE("the manual's examples build with either compiler, and do what it says") {
  const Prefix prefix;
  const fs::path examples = source_dir / "docs/examples", gcc = prefix.home / "gcc",
                 clang = prefix.home / "clang";
  prefix.build(examples, gcc);
  CHECK(succeeds(run({gcc / "embed"})) == "Arrived at x = 5.0\nCollision at x = 2.5\n");
  succeeds(run({"cmake", "-GNinja", "-S", examples, "-B", clang,
                "-DCMAKE_PREFIX_PATH=" + prefix.root.string(), "-DCMAKE_CXX_COMPILER=clang++"}));
  succeeds(run({"cmake", "--build", clang, "--target", "skittish", "radar", "headroom",
                "double_integrator", "truck"}));
  for (const fs::path& library : files_under(clang, ".so"))
    succeeds(run({prefix.sim, "plugin", "check", library}));

  const std::string actions = prefix.home.write("a.csv", "step,object,u0,u1\n1,truck,3,0.3\n"),
                    trace = prefix.home / "t.jsonl";
  const auto run_with = [&](const fs::path& folder) {
    return succeeds(run({prefix.sim, "run", examples / "world.yaml", "--steps", "400",
                         "--plugin-path", folder, "--actions", actions, "--trace", trace}));
  };
  CHECK(run_with(gcc) == run_with(clang));
  const std::vector<Json> steps = read_trace(trace);
  const Json& end = steps.back()["objects"];
  CHECK(end[0]["collision"] == false);
  CHECK(steps[0]["objects"][0]["sensors"][1]["echoes"] == Json::array({1}));
  // From rest at the limit of 1 m/s^2, x gains t^2 / 2.
  CHECK(steps[5]["objects"][1]["state"][0].get<double>() == near(2 + 0.5 * 0.5 / 2));
  CHECK(end[1]["arrive"] == true);
  // On a circle of radius R, a trailer of length d settles at an angle of asin(d / R).
  const double hitch =
      paddock::wrap_angle(end[2]["state"][2].get<double>() - end[2]["state"][3].get<double>());
  CHECK(hitch == near(std::asin(6 * std::tan(0.3) / 3), 1e-6));

  const std::string arm_world = prefix.home.write(
      "arm.yaml",
      fmt::format(
          "world: {{collision_mode: mujoco3d}}\nrobot: {{model_file: {}, manifest: false, "
          "sensors: [joint_states], controllers: [{{name: acme.wave, actuator: shoulder_pan}}]}}",
          (source_dir / "worlds/models/arm.xml").string()));
  succeeds(
      run({prefix.sim, "run", arm_world, "--steps", "16", "--plugin-path", gcc, "--trace", trace}));
  CHECK(read_trace(trace).back()["objects"][0]["sensors"][0]["positions"][0].get<double>() ==
        near(std::sin(1.6), 0.01));
}

TEST_CASE("the tutorial's code is that of the examples") {
  std::string code;
  for (const char* extension : {".cpp", ".txt", ".yaml"}) {
    for (const fs::path& file : files_under(source_dir / "docs/examples", extension))
      code += read(file);
  }
  const std::string page = read(source_dir / "docs/guides/plugins.md");
  const std::regex fence("```(cpp|cmake|yaml)\n");
  int blocks = 0;
  for (std::sregex_iterator match(page.begin(), page.end(), fence), end; match != end;
       ++match, ++blocks) {
    const auto start = static_cast<std::size_t>(match->position() + match->length());
    const std::string block = page.substr(start, page.find("```", start) - start);
    CAPTURE(block);
    CHECK(code.find(block) != std::string::npos);
  }
  CHECK(blocks >= 5);
}

TEST_CASE("the reference pages are current") {
  INFO(
      "run: sim plugin list --markdown > docs/reference/plugins.md; sim world schema --markdown > "
      "docs/reference/keys.md");
  CHECK(succeeds(sim({"plugin", "list", "--markdown"})) ==
        read(source_dir / "docs/reference/plugins.md"));
  CHECK(succeeds(sim({"world", "schema", "--markdown"})) ==
        read(source_dir / "docs/reference/keys.md"));
}

TEST_CASE("CPack makes a .deb and a tarball that run where they are unpacked") {
  const TempDir folder;
  succeeds(run({"cpack", "--config", build_dir / "CPackConfig.cmake", "-B", folder.path()}));
  const fs::path deb = files_under(folder.path(), ".deb").back(),
                 tarball = files_under(folder.path(), ".gz").back();
  CHECK_THAT(succeeds(run({"dpkg-deb", "--field", deb, "Depends"})), has("libtbb"));
  succeeds(run({"dpkg-deb", "--extract", deb, folder / "deb"}));
  succeeds(
      run({folder / "deb/usr/bin/sim", "run", folder / "deb/usr/share/paddock/worlds/first.yaml"}));
  succeeds(run({"tar", "-xf", tarball, "--strip-components=1", "-C", folder.path()}));
  succeeds(run({folder / "bin/sim", "render", folder / "share/paddock/worlds/first.yaml", "-o",
                folder / "first.png"}));

  // The tarball takes from the system only what every system has.
  const std::regex of_system(
      R"(=> /(usr/)?lib/\S*/(?!lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so))");
  for (const fs::path& plugin : files_under(folder / "lib/paddock", ".so")) {
    if (plugin.stem() == "system_mpi") continue;
    const Outcome links = run({"ldd", plugin});
    INFO(links.out);
    CHECK_THAT(links.out + links.err, !has("not found"));
    CHECK(!std::regex_search(links.out, of_system));
  }
}

}  // namespace
}  // namespace test
