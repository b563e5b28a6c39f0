// The 3D view, in files and in a browser.
#include <png.h>

#include "support/json.hpp"
#include "support/page.hpp"
#include "support/worlds.hpp"

namespace test {
namespace {

/// A red robot, whose camera looks at a blue plate. The plate's face is 1 m square and 4 m away,
/// and its middle is 1 m to the left of the camera's axis and 0.5 m above it.
const std::string staged_world = R"(
gui: {paused: true}
robot:
  - name: red
    kinematics: diff
    state: [2, 3, 0]
    shape: {radius: 0.4}
    height: 2
    color: red
    plot: {show_goal: false, show_arrow: false, show_sensor: false}
    sensors: {name: camera, pos: [0, 0, 1], fovy: 90, width: 8, height: 8}
  - {name: hidden, kinematics: diff, state: [2.6, 4.3, 0], shape: {radius: 0.1}, height: 0.1, color: gray}
obstacle: {shape: {name: rectangle, length: 0.001, width: 1}, state: [6, 4, 0], z: 1, height: 1, color: blue}
)";

struct Patch {
  double count = 0;
  Vec2 middle;
};

struct Still {
  png_image image{.version = PNG_IMAGE_VERSION};
  std::vector<std::array<std::uint8_t, 3>> pixels;

  Still(const std::string& world, std::vector<std::string> words) {
    const TempDir folder;
    words.insert(words.begin(),
                 {"render", folder.write("w.yaml", world), "--steps", "0", "-o", folder / "a.png"});
    succeeds(sim(words));
    REQUIRE(png_image_begin_read_from_file(&image, (folder / "a.png").c_str()) != 0);
    image.format = PNG_FORMAT_RGB;
    pixels.resize(std::size_t{image.width} * image.height);
    REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);
  }

  /// The pixels of one primary colour, as browser.py finds them.
  Patch patch(std::size_t own) const {
    Patch patch;
    for (int k = 0; const auto& pixel : pixels) {
      const auto [row, column] = std::div(k++, static_cast<int>(image.width));
      if (pixel[own] < std::max(pixel[(own + 1) % 3], pixel[(own + 2) % 3]) + 90) continue;
      patch = {patch.count + 1, patch.middle + Vec2{1.0 * column, 1.0 * row}};
    }
    return {patch.count, 1 / patch.count * patch.middle};
  }
};

constexpr std::size_t red = 0, green = 1, blue = 2;

void check_plate(const Patch& plate, Vec2 size) {
  const double focal_length = size.y / 2;
  CHECK(std::sqrt(plate.count) == near(focal_length / 4, 1));
  CHECK(plate.middle.x + 0.5 == near(size.x / 2 - focal_length / 4, 1));
  CHECK(plate.middle.y + 0.5 == near(size.y / 2 - focal_length / 8, 1));
}

TEST_CASE("a picture through a robot's camera has that camera's perspective") {
  const Still still(staged_world, {"--through", "red", "--size", "400x320"});
  check_plate(still.patch(blue), {400, 320});
  CHECK(still.patch(red).count == 0);
}

TEST_CASE("a 3D picture follows an object, which looks smaller from further off") {
  const auto seen_from = [](double distance) {
    return Still(staged_world, {"--view", "3d", "--follow", "red", "--size", "400x320", "--set",
                                fmt::format("world.plot.camera.distance={}", distance)})
        .patch(red);
  };
  const Patch close = seen_from(10), far_off = seen_from(20);
  CHECK(length(far_off.middle - Vec2{200, 160}) < 2);
  CHECK(close.count / far_off.count == near(4, 0.3));
}

TEST_CASE("a 3D picture has shadows, a model's own colours, and a lidar's points") {
  const TempDir folder;
  const std::string model =
      folder.write("m.xml",
                   "<mujoco><worldbody><body><geom type='sphere' size='1' pos='0 0 3' rgba='0 1 0 "
                   "1'/></body></worldbody></mujoco>");
  const std::string world =
      "world: {collision_mode: mujoco3d, plot: {view: 3d, camera: {elevation: 89}}}\n"
      "obstacle: {model_file: '" +
      model + "', state: [5, 5, 0], z: 2, static: true}\n";
  const std::vector<std::string> size{"--size", "400x320"};
  const Still ball(world, size), bare("world: {plot: {view: 3d, camera: {elevation: 89}}}", size);
  CHECK(ball.patch(green).count > 1000);
  int shaded = 0;
  for (std::size_t k = 0; k < ball.pixels.size(); ++k) {
    const auto [r, g, b] = ball.pixels[k];
    shaded += std::abs(r - g) < 8 && r > 150 && r < bare.pixels[k][0] - 25 ? 1 : 0;
  }
  CHECK(shaded > 500);

  const auto colorful = [&](const std::string& plot) {
    const Still still(world +
                          "robot: {state: [2, 2, 0], color: gray, shape: {radius: 0.1}, sensors: "
                          "lidar3d, plot: {" +
                          plot + "}}",
                      size);
    return std::ranges::count_if(still.pixels,
                                 [](const auto& pixel) { return pixel[2] > pixel[1] + 30; });
  };
  CHECK(colorful("") > colorful("show_sensor: false") + 500);
}

TEST_CASE("a browser draws the 3D view as a file has it, orbits, picks and looks through a camera",
          "[slow]") {
  const TempDir folder;
  Process run(
      {sim_path, "run", folder.write("w.yaml", staged_world), "--render", "web", "--view", "3d"});
  const Address address(run);
  Browser browser(address);
  const auto value_of = [&](const std::string& python) {
    const std::string text = browser.evaluate("'=' + str(" + python + ")");
    const std::size_t start = text.rfind('=') + 1;
    return Json::parse(text.substr(start, text.rfind(" [done") - start));
  };
  const auto patch_when = [&](char color, const std::string& condition) {
    const Json found = value_of(
        fmt::format("wait_for(lambda: (p := patch('{}')) and {} and p)", color, condition));
    return Patch{found[0], {found[1], found[2]}};
  };
  const Patch robot = patch_when('r', "p[0] > 0");
  const Json size = value_of("page.execute_script('return [view.width, view.height]')");
  const Patch in_file =
      Still(staged_world, {"--view", "3d", "--size", size[0].dump() + "x" + size[1].dump()})
          .patch(red);
  CHECK(length(robot.middle - in_file.middle) < 2);
  CHECK(robot.count == near(in_file.count, 0.05 * in_file.count));

  // The floor behind its upper half is where the other robot stands.
  browser.evaluate(fmt::format("click_pixel({}, {})", robot.middle.x, robot.middle.y - 25));
  CHECK_THAT(
      browser.evaluate("wait_for(lambda: find('#robots [aria-pressed=true] .name'))[0].text"),
      has("red [done"));
  browser.evaluate("button('Follow').click()");
  const Vec2 middle = 0.5 * Vec2{size[0], size[1]};
  const Patch followed = patch_when('r', fmt::format("abs(p[1] - {}) < 3", middle.x));
  CHECK(followed.middle.y == near(middle.y, 5));

  const Patch before = patch_when('b', "p[0] > 0");
  browser.evaluate("drag_view(200, 0)");
  CHECK(patch_when('b', fmt::format("abs(p[1] - {}) > 20", before.middle.x)).count > 0);
  CHECK(length(patch_when('r', "1").middle - followed.middle) < 2);

  browser.evaluate("button('Camera').click(), wait_for(lambda: patch('r')[0] == 0)");
  check_plate(patch_when('b', "1"), 2 * middle);
  CHECK_THAT(
      browser.evaluate("[line for line in page.get_log('browser') if line['level'] == 'SEVERE']"),
      has("[] [done"));
  browser.evaluate("button('Quit').click()");
  succeeds(run.finish());
  browser.close();
}

}  // namespace
}  // namespace test
