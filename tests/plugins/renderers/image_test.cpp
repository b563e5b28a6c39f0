// Files are read back with other programs: ffmpeg, Poppler and Python's XML parser.
#include <paddock/overlay.hpp>

#include "support/process.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

/// 200 pixels for 10 m.
const std::string plain =
    "world: {plot: {figure_pixels: [200, 200], no_axis: true, show_title: false}}\n";

struct Frames {
  std::string bytes;

  explicit Frames(const std::string& file)
      : bytes(succeeds(run({"ffmpeg", "-v", "error", "-i", file, "-vsync", "0", "-f", "rawvideo",
                            "-pix_fmt", "rgb24", "-"}))) {}
  std::size_t count() const { return bytes.size() / (200 * 200 * 3); }

  /// The nearest of the eight corners of the colour cube, at a place in the world.
  std::string at(double x, double y, std::size_t frame = 0) const {
    constexpr double margin = 8 * 100.0 / 72, scale = (200 - 2 * margin) / 10;
    const std::size_t pixel =
        (frame * 200 + static_cast<std::size_t>(200 - margin - y * scale)) * 200 +
        static_cast<std::size_t>(margin + x * scale);
    std::size_t corner = 0;
    for (std::size_t k = 0; k < 3; ++k)
      corner = 2 * corner + static_cast<std::uint8_t>(bytes.at(3 * pixel + k)) / 128;
    return std::array{"black", "blue", "green", "cyan", "red", "magenta", "yellow", "white"}.at(
        corner);
  }
};

const std::string moving =
    plain +
    R"(robot: {kinematics: omni, behavior: dash, state: [1, 2, 0], goal: [9, 2], color: red, shape: {radius: 0.5},
  plot: {show_goal: true, goal_color: lime, goal_alpha: 1, show_trajectory: true, traj_color: cyan, traj_alpha: 1}}
obstacle: {shape: {name: rectangle, length: 4, width: 1}, state: [5, 7, 0], color: b}
)";

TEST_CASE("each format shows things where they are") {
  const TempDir folder;
  const std::string world = folder.write("w.yaml", moving);
  for (const std::string format : {"png", "pdf", "svg", "gif", "MP4"}) {
    CAPTURE(format);
    std::string file = folder / ("-a b;$(c)." + format);
    succeeds(
        sim({"render", world, "--output=" + fs::path(file).filename().string(), "--steps", "40"},
            {folder.path()}));
    if (format == "pdf")
      succeeds(run({"pdftoppm", "-png", "-r", "100", "-singlefile", file, folder / "page"}));
    if (format == "svg")
      succeeds(run({"rsvg-convert", "-w", "200", "-o", folder / "page.png", file}));
    if (format == "pdf" || format == "svg") file = folder / "page.png";
    const Frames frames(file);
    const std::size_t last = format == "gif" || format == "MP4" ? 40 : 0;
    REQUIRE(frames.count() == last + 1);
    CHECK(frames.at(5, 2, last) == "red");
    CHECK(frames.at(2, 2, last) == "cyan");
    CHECK(frames.at(9, 2, last) == "green");
    CHECK(frames.at(6.8, 7.3, last) == "blue");
    CHECK(frames.at(7.2, 7.3, last) == "white");
    if (last > 0)
      CHECK(
          (frames.at(1, 2) == "red" && frames.at(5, 2) == "white" && frames.at(3, 2, 20) == "red"));
  }
}

TEST_CASE("maps, sprites, beams, fog and the viewpoint are drawn") {
  const TempDir folder;
  const auto render = [&](const std::string& text, const std::string& name = "a.png") {
    succeeds(sim({"render", folder.write("w.yaml", "extends: plain.yaml\n" + text), "-o",
                  folder / name, "--steps", "1", "--strict"}));
    return Frames(folder / name);
  };
  folder.write("plain.yaml", plain);
  folder.write("ring.pgm", "P2 4 4 255  0 0 0 255  0 255 0 255  0 0 0 255  255 255 255 0\n");
  const Frames map = render("world: {obstacle_map: ring.pgm}");
  CHECK((map.at(1, 9) == "black" && map.at(3.7, 6.2) == "white" && map.at(9, 1) == "black" &&
         map.at(9, 9) == "white"));

  render(
      "obstacle: {shape: {name: rectangle, length: 5, width: 5}, state: [7.5, 7.5], color: blue}",
      "sprite.png");
  const Frames turned = render(
      "obstacle: {shape: {name: rectangle, length: 8, width: 8}, state: [5, 5, 1.5708], "
      "description: sprite.png}");
  CHECK((turned.at(3, 7) == "blue" && turned.at(7, 7) == "white"));

  const std::string scanner =
      "obstacle: {state: [5, 7]}\nrobot: {state: [5, 2, 1.5708], shape: {radius: 0.1}, sensors: "
      "[{number: 900, range_max: 7, color: magenta, alpha: 1}], plot: {show_sensor: ";
  const Frames beams = render(scanner + "true}}");
  CHECK(
      (beams.at(5.2, 3) == "magenta" && beams.at(5, 8.5) == "white" && beams.at(5, 1) == "white"));
  const Frames fog = render(scanner + "false}}\nplugins: [{name: fog, color: blue, alpha: 1}]");
  CHECK((fog.at(5.2, 3) == "white" && fog.at(5, 8.5) == "blue" && fog.at(5, 1) == "blue"));

  const Frames followed = render(
      "world: {plot: {viewpoint: r, palette: [yellow], background: black}}\nrobot: {name: r, "
      "kinematics: omni, state: [90000, -500]}");
  CHECK((followed.at(5, 5) == "yellow" && followed.at(1, 1) == "black"));
  CHECK(
      render(
          "obstacle: {shape: {name: rectangle, length: 1e8, width: 4}, state: [5, 5], color: red}")
          .at(5, 6) == "red");
}

TEST_CASE("in an SVG, labels are text and objects are titled groups") {
  const TempDir folder;
  const std::string world = folder.write("w.yaml", R"(world: {plot: {title: "]]></svg>\e"}}
robot: {name: "<script>&é", kinematics: diff, state: [5, 5], plot: {show_text: true}}
obstacle: {name: post, state: [2, 2]})");
  const char* const script =
      "import sys, xml.etree.ElementTree as t\nsvg = t.parse(sys.argv[1])\n"
      "print(ascii([e.text for e in svg.iterfind('.//{*}text') if not e.text[0].isalnum()]))\n"
      "print(ascii([[g[0].text, g[1].tag.split('}')[1]] for g in "
      "svg.iterfind('.//{*}g[{*}title]')]))";
  succeeds(sim({"render", world, "-o", folder / "a.svg", "--steps", "0"}));
  CHECK(succeeds(run({"python3", "-c", script, folder / "a.svg"})) ==
        "['<script>&\\xe9', ']]></svg>\\ufffd']\n[['post', 'circle'], ['<script>&\\xe9 (label)', "
        "'use'], ['<script>&\\xe9', 'circle']]\n");
}

TEST_CASE("a black name shows on a black obstacle") {
  const TempDir folder;
  const std::string world = folder.write("w.yaml", plain + R"(
robot: {name: WWWW, kinematics: diff, state: [2, 4], plot: {show_text: true}}
obstacle: {shape: {name: rectangle, length: 9, width: 5}, state: [5, 5], color: k, unobstructed: true})");
  const auto white_on_obstacle = [&](const std::string& file, const std::string& set) {
    succeeds(sim({"render", world, "-o", folder / file, "--steps", "0", "--set", set}));
    if (file == "a.svg")
      succeeds(run({"rsvg-convert", "-w", "200", "-o", folder / "a.png", folder / file}));
    const Frames picture(folder / "a.png");
    int count = 0;
    for (int row = 60; row < 140; ++row) {
      for (int column = 20; column < 180; ++column)
        count += picture.at(column * 0.05, row * 0.05) == "white" ? 1 : 0;
    }
    return count;
  };
  const std::string file = GENERATE("a.png", "a.svg");
  CHECK(white_on_obstacle(file, "robot.plot.show_text=true") > 100);
  CHECK(white_on_obstacle(file, "robot.plot.show_text=false") == 0);
  CHECK(white_on_obstacle(file, "robot.plot.text_color=red") == 0);
}

TEST_CASE("a crowd of names has no halos") {
  const TempDir folder;
  const auto svg_of = [&](const std::string& count) {
    const std::string world =
        folder.write("w.yaml", "obstacle: {number: " + count +
                                   ", distribution: {name: circle}, plot: {show_text: true}}");
    succeeds(sim({"render", world, "-o", folder / "a.svg", "--steps", "0"}));
    return read(folder / "a.svg");
  };
  CHECK_THAT(svg_of("30"), has("#label30"));
  CHECK_THAT(svg_of("31"), has(">obstacle_30<") && !has("#label"));
}

TEST_CASE("a picture that can't be made leaves no file, and spares the old one") {
  const TempDir folder;
  const std::string world = folder.write("w.yaml", moving), old = folder.write("old.png", "old");
  CHECK_THAT(sim({"render", world, "-o", folder / "a.bmp"}).err, has("must end in .png"));
  CHECK_THAT(sim({"render", world, "-o", folder / "no/a.png"}).err, has("cannot write the file"));
  CHECK_THAT(sim({"render", world, "-o", folder / "a.mp4"}, {.environment = {"PATH=/nowhere"}}).err,
             has("needs the program ffmpeg"));
  CHECK_THAT(sim({"render", world, "-o", old, "--size", "30000x9"}).err, has("past the limit"));
  CHECK(sim({"run", world, "--render", "{name: image, file: " + old + "}", "--actions",
             folder / "none.csv"})
            .status == 2);
  for (const char* name : {"a.gif", "a.mp4", "a.png"}) {
    CHECK(run({"sh", "-c", R"(ulimit -f 1; exec "$@")", "sh", sim_path, "render", world, "-o",
               folder / name})
              .status == 2);
  }
  CHECK(read(old) == "old");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 2);
}

TEST_CASE("every world that runs can be drawn, flat and in 3D", "[slow]") {
  if (!has_shared()) return;
  const TempDir folder;
  int drawn = 0;
  for (const fs::path& worlds : {source_dir / "worlds", shared_dir / "corpus/worlds"}) {
    for (const fs::path& world : files_under(worlds, ".yaml")) {
      if (sim({"world", "check", world}).status != 0) continue;
      CAPTURE(world);
      succeeds(
          sim({"render", world, "-o", folder / "a.png", "--steps", "20", "--size", "400x300"}));
      succeeds(sim({"render", world, "-o", folder / "a.svg", "--steps", "20", "--view", "3d",
                    "--size", "240x180"}));
      ++drawn;
    }
  }
  CHECK(drawn > 50);
}

TEST_CASE("a program's overlays stay until they are replaced") {
  const TempDir folder;
  const std::string renderer = "{name: image, file: " + (folder / "a.gif") + "}";
  const WorldPtr world = load(plain, {.renderers = std::array<std::string_view, 1>{renderer}});
  world->overlay("heat", [](Frame& frame) {
    overlay::heat_map(frame, {{0, 0}, {10, 2}},
                      {std::array{0.0, 1.0, std::nan("")}.data(), 1, 3, 3}, 0, 1, 1);
  });
  world->overlay("marks", [](Frame& frame) {
    overlay::points(frame, std::array{Vec2{1, 9}}, rgb(0xFF0000), 5);
    overlay::path(frame, std::array<Vec2, 2>{{{0, 7}, {10, 7}}}, rgb(0x00FF00), 4);
    overlay::arrow(frame, {0, 4}, {10, 4}, rgb(0x0000FF));
  });
  const KeptPicture kept = world->picture();
  world->step(2);
  world->overlay("marks");
  world->shutdown();
  const Frames frames(folder / "a.gif");
  REQUIRE(frames.count() == 4);
  CHECK((frames.at(1, 9, 2) == "red" && frames.at(5, 7, 2) == "green" &&
         frames.at(7.5, 4.8, 2) == "blue" && frames.at(5, 4.8, 2) == "white"));
  CHECK((frames.at(1, 1, 3) == "black" && frames.at(5, 1, 3) == "yellow" &&
         frames.at(9, 1, 3) == "white" && frames.at(1, 9, 3) == "white"));
  CHECK(kept->primitives.size() == 4);
}

TEST_CASE("a trajectory's memory is bounded, and it still spans the whole run") {
  const WorldPtr world = load(
      "robot: {kinematics: omni, behavior: dash, goal: [9000, 1], plot: {show_trajectory: true}}");
  world->step(50'000);
  const std::span<const Vec2> path = world->picture()->primitives.front()->points;
  CHECK(path.size() <= 8193);
  CHECK((path.front().x == 1 && path.back().x == near(5001, 1e-6)));
}

TEST_CASE("a GIF keeps the background exactly, where a robot and its beams have passed") {
  const TempDir folder;
  const std::string world = folder.write("w.yaml", plain + R"(
robot: {kinematics: omni, behavior: dash, state: [1, 5, 0], goal: [9, 5], shape: {radius: 0.5},
  sensors: [{number: 60, range_max: 3, angle_range: 6.28}]})");
  for (const char* name : {"a.gif", "a.png"})
    succeeds(sim({"render", world, "-o", folder / name, "--steps", "60"}));
  const std::string still = Frames(folder / "a.png").bytes, film = Frames(folder / "a.gif").bytes;
  const std::string last = film.substr(film.size() - still.size()), white = "\xFF\xFF\xFF";
  std::size_t background = 0, stained = 0;
  for (std::size_t at = 0; at < still.size(); at += white.size()) {
    if (still.substr(at, white.size()) != white) continue;
    ++background;
    if (last.substr(at, white.size()) != white) ++stained;
  }
  CHECK(background > 200 * 200 / 2);
  CHECK(stained == 0);
}

TEST_CASE("a GIF of a finely stepped run plays in real time") {
  const TempDir folder;
  const std::string world = folder.write(
      "w.yaml", "world: {step_time: 0.005}\nrobot: {kinematics: diff, behavior: dash}");
  succeeds(sim({"render", world, "--steps", "199", "--size", "200x200", "-o", folder / "a.gif"}));
  const std::string seconds =
      succeeds(run({"ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0",
                    folder / "a.gif"}));
  CHECK(std::stod(seconds) == near(1, 1e-6));
}

}  // namespace
}  // namespace test
