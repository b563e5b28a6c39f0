// What the page says in a browser, and whether that is so.
#include <csignal>

#include "support/catch.hpp"
#include "support/json.hpp"
#include "support/page.hpp"

namespace test {
namespace {

/// Red is the robot, blue its goal, and green a mark on the floor at (3, 6).
const std::string plain_world = R"(gui: {paused: true}
world: {plot: {palette: [k, k, k, k, k, k, k, k]}}
robot:
  - {name: scout, kinematics: diff, behavior: dash, state: [1, 1, 0], goal: [4, 1], color: red,
     shape: {radius: 0.3}, plot: {show_goal: true, goal_color: blue, show_arrow: false,
                                  show_sensor: false},
     sensors: [{name: lidar2d, number: 21, range_max: 4}]}
obstacle:
  - {name: mark, unobstructed: true, shape: {radius: 0.15}, state: [3, 6, 0], color: lime}
plugins: [{name: narrator, log: log}, {name: battery, critical: 0}]
)";

/// A test that asks for this runs once in each browser.
Browser::Make each_browser() {
  std::vector makes{Browser::Make::chromium};
  if (fs::exists(geckodriver)) makes.push_back(Browser::Make::firefox);
  return GENERATE_COPY(from_range(makes));
}

struct Visit {
  Browser::Make make;
  TempDir folder;
  Browser browser{make};
  Process process;
  Address address{process};

  explicit Visit(Browser::Make browser_make, const std::string& world = plain_world,
                 bool has_terminal = false)
      : make(browser_make),
        process({sim_path, "run", folder.write("w.yaml", world), "--render", "web", "--record",
                 "r.jsonl", "--plugin-path", build_dir / "tests/narrator"},
                {.folder = folder.path(), .terminal = has_terminal}) {
    browser.visit(address);
  }

  void type(const std::string& keys) {
    browser.evaluate("actions().send_keys('" + keys + "').perform()");
  }
  void press(const std::string& label) { browser.evaluate("button('" + label + "').click()"); }
  void sees(const std::string& selector, const std::string& words) {
    browser.await(fmt::format("'{}' in text('{}')", words, selector));
  }
  /// What the person did must replay to the same hash.
  void quit() {
    press("Quit");
    sees("#connection", "has ended");
    succeeds(process.finish());
    succeeds(sim({"batch", "replay", "r.jsonl", "--plugin-path", build_dir / "tests/narrator"},
                 {.folder = folder.path()}));
    browser.close();
  }
};

TEST_CASE("a click hits what is under the pointer, in windows of two sizes and on a phone") {
  Visit visit(each_browser());
  Browser other(visit.address, visit.make);
  other.evaluate("page.set_window_size(700, 500)");
  other.await("page.execute_script('return view.clientWidth') < 500 and is_drawn()");
  other.evaluate("click_pixel(*place_of('g'))");
  other.await("abs(number('goal distance') - 29 ** 0.5) < 0.06 and 1 == fact('goals').count('(')");
  other.evaluate("become_phone(), button('Clear goals').click()");
  other.await("fact('goals') == 'none'");
  other.evaluate("touch([place_of('g')])");
  other.await("fact('goals') != 'none' and abs(number('goal distance') - 29 ** 0.5) < 0.06");
  other.evaluate(
      "globals().update(size=patch('r')[0], at=place_of('r')), touch([at, (at[0] + 48, at[1])], "
      "[at, (at[0] + 72, at[1])])");
  other.await("2 < patch('r')[0] / size < 2.5");
  other.close();

  visit.press("Clear goals");
  visit.browser.await("fact('goals') == 'none'");
  visit.browser.evaluate("pointer_at(*place_of('r')).context_click().perform()");
  visit.sees("#warnings", "would lie on scout");
  visit.browser.evaluate("pointer_at(*place_of('g')).context_click().click().perform()");
  visit.browser.await(
      "fact('status') == 'fixed' and abs(complex(number('x'), number('y')) - (3 + 6j)) < 0.03");
  visit.quit();
}

TEST_CASE("a click sends a robot there now, Shift queues, and a drag moves it or a goal") {
  Visit visit(each_browser());
  Browser& browser = visit.browser;
  browser.evaluate(
      "pointer_at(*place_of('g')).key_down('\\ue008').click().key_up('\\ue008').perform()");
  browser.await("fact('goals').startswith('(4.00, 1.00) (')");
  browser.evaluate(
      "globals().update(metre=css_pixel((place_of('b')[0] - place_of('r')[0]) / 3, 0)[0])");
  browser.evaluate(
      "pointer_at(*place_of('b')).click_and_hold().move_by_offset(2 * metre, "
      "0).release().perform()");
  browser.await("abs(number('goal distance') - 5) < 0.05 and fact('goals').count('(') == 2");
  browser.evaluate(
      "pointer_at(*place_of('r')).click_and_hold().move_by_offset(0, -metre).release().perform()");
  browser.await("abs(number('y') - 2) < 0.05 and fact('x') == '1 m'");
  browser.evaluate("click_pixel(*place_of('g'))");
  browser.await("fact('goals').count('(') == 1");
  visit.press("Resume");
  browser.await("fact('status') == 'arrived' and abs(number('y') - 6) < 0.15");
  browser.await(
      "number('battery') < 100 and fact('battery').endswith(' %') and fact('least of 21 ranges') "
      "== '4 m'");
  browser.evaluate("next(row for row in find('.fact') if row.text == 'y').click()");
  browser.await("find('#plot')[0].get_attribute('aria-label') == 'y (m) over time'");
  visit.quit();
}

TEST_CASE("a lost connection, a hang, a suspension and a kill each read as what they are") {
  Visit visit(each_browser());
  Browser& browser = visit.browser;
  const auto is_live_again = [&] {
    browser.await("text('#connection') == '' and button('Step').is_enabled()");
  };
  browser.evaluate("open_through_proxy(), setattr(proxy, 'is_down', True)");
  visit.sees("#connection", "connection is lost");
  browser.await("not button('Step').is_enabled()");
  visit.type("n");  // which must not be carried out later
  browser.evaluate("setattr(proxy, 'is_down', False)");
  is_live_again();
  visit.press("Step");
  visit.sees("#notes", "Paused, step 1,");

  visit.type("#");
  visit.sees("#connection", "may be stuck");
  visit.folder.write("log.go", "");
  is_live_again();
  visit.process.signal(SIGSTOP);
  visit.sees("#connection", "may be suspended");
  visit.process.signal(SIGCONT);
  is_live_again();
  CHECK_THAT(browser.evaluate("text('#notes')"), has("Paused, step 1,"));
  visit.process.signal(SIGKILL);
  visit.sees("#connection", "was killed");
  browser.close();
}

TEST_CASE("a run that nobody touches shows its last step, and waits for a person at a terminal") {
  const std::string world = "gui: {speed: 0.4}\n" + plain_world.substr(plain_world.find('\n') + 1);
  const Browser::Make make = each_browser();
  {
    Visit visit(make, world);
    visit.sees("#connection", "has ended");
    const std::string result = succeeds(visit.process.finish());
    std::smatch steps;
    REQUIRE(std::regex_search(result, steps, std::regex(R"(after (\d+) steps)")));
    CHECK_THAT(visit.browser.evaluate("text('#notes'), fact('status')"),
               has("Done, step " + steps.str(1) + ",") && has("arrived"));
    visit.browser.close();
  }
  Visit visit(make, world, true);
  visit.sees("#notes", "Done, step");
  visit.browser.evaluate("page.refresh()");
  visit.sees("#notes", "Done, step");

  // It can still be driven, and a key that was held when the page went is let go.
  visit.type("x");
  visit.browser.evaluate("actions().key_down('w').perform()");
  visit.browser.await("number('x') > 5 and fact('speed') == '1 m/s'");
  visit.browser.evaluate("page.refresh()");
  visit.browser.await("fact('speed') == '0 m/s'");
  visit.quit();
}

TEST_CASE("the page tells of a reload's warnings, and of what a key has done") {
  Visit visit(each_browser());
  visit.folder.write("w.yaml", plain_world + "robto: {}\n");
  visit.press("Reload");
  visit.sees("#warnings", "robto");
  visit.folder.write("w.yaml", "robot: [");
  visit.press("Reload");
  visit.sees("#warnings", "error");
  visit.folder.write("w.yaml", plain_world);
  visit.press("Reload");
  visit.browser.await("text('#warnings') == ''");

  visit.browser.evaluate("page.execute_script('arguments[0].focus()', button('Step'))");
  visit.type(" ");
  visit.sees("#notes", "Paused, step 1,");
  visit.press("Resume");
  visit.type("y");
  visit.sees("#warnings", "Drawing is off");
  visit.type("y\\ue00c");
  visit.browser.await("text('#warnings') == 'Press Esc again to end the run.'");
  visit.quit();
}

TEST_CASE("a search finds any of 10,000 robots") {
  Visit visit(each_browser(), R"(gui: {paused: true}
world: {width: 300, height: 300}
robot: {number: 10000, distribution: {name: random}, kinematics: omni, shape: {radius: 0.2}}
)");
  visit.sees("#unlisted", "9800 more");
  visit.type("/BOT_9876");
  visit.browser.await("text('.name') == 'robot_9876'");
  visit.browser.evaluate("find('#robots button')[0].click()");
  visit.sees("#inspected", "robot_9876");
  CHECK_THAT(visit.browser.evaluate("text('#notes')"), has("Paused, step 0,"));
  visit.quit();
}

TEST_CASE("a person scrubs, goes on with another setting, deletes, undoes and saves") {
  Visit visit(each_browser(), std::regex_replace(plain_world, std::regex(R"(\[4, 1)"), "[4.05, 1"));
  Browser& browser = visit.browser;
  visit.sees("#transport", "Back");
  browser.await("not button('Back').is_enabled() and not button('Undo').is_enabled()");
  visit.type("++ ");
  visit.sees("#notes", "Done, step 30,");
  browser.evaluate("scrub(0.5)");
  visit.sees("#notes", "Paused, step 15,");
  browser.await("fact('x') == '2.5 m' and fact('status') == 'driving'");
  visit.press("Next event");
  visit.sees("#notes", "arrival of scout");
  visit.type("bb");
  visit.sees("#notes", "2 steps ago");

  browser.evaluate("scrub(1 / 3), wait_for(lambda: fact('x') == '2 m')");
  browser.evaluate("find('#fields input')[0].send_keys('vel_max=[0.4, 1]\\ue007')");
  visit.sees("#notes", "Set vel_max");
  visit.press("Resume");
  visit.sees("#notes", "Done, step 59,");
  browser.evaluate("click_pixel(*place_of('r')), wait_for(lambda: button('Delete').is_enabled())");
  visit.type(" \\ue017");
  browser.await("text('.name') == ''");
  visit.press("Undo");
  browser.await("text('.name') == 'scout'");
  visit.press("Save world");
  visit.sees("#notes", "Saved edited.1.yaml");
  CHECK_THAT(read(visit.folder / "edited.1.yaml"), has("vel_max: [0.4, 1]") && has("state: [3.9"));
  visit.quit();
}

TEST_CASE("whoever watches a replay can scrub it, and take it over") {
  const fs::path recording = source_dir / "tests/tools/batch/v2.jsonl";
  for (const bool takes_over : {false, true}) {
    Process replay({sim_path, "batch", "replay", recording, "--render", "web"}, {.terminal = true});
    Browser browser{Address(replay)};
    browser.await("'Back' in text('#transport')");
    browser.evaluate("scrub(1)");
    // The slider is there at once, but the run takes a while.
    browser.await("'Paused, step 5,' in text('#notes')");
    browser.evaluate("scrub(0.3), find('#robots button')[-1].click()");
    browser.await("'steps ago' in text('#notes')");
    if (takes_over) {
      browser.evaluate("button('Go on here').click()");
      browser.await("'steps ago' not in text('#notes')");
    }
    browser.evaluate("button('Quit').click()");
    const std::string hash = read_trace(recording).back()["hash"];
    CHECK((succeeds(replay.finish()).find(hash) == std::string::npos) == takes_over);
    browser.close();
  }
}

TEST_CASE("a crowd is drawn where its robots are, and as large") {
  // A grid of 40 by 40 robots, of which each row is discs or squares in turn.
  std::string world = "gui: {paused: true}\nworld: {width: 80, height: 80}\nrobot:\n";
  for (int row = 0; row < 40; ++row) {
    for (int column = 0; column < 40; ++column)
      world += fmt::format(
          "  - {{state: [{}, {}, 0.4], color: red, plot: {{obj_linewidth: 0}}, shape: {}}}\n",
          column * 1.5 + 10.75, row * 1.5 + 10.75,
          row % 2 == 0 ? "{radius: 0.4}" : "{name: rectangle, length: 1, width: 0.5}");
  }
  world += "obstacle: {unobstructed: true, shape: {radius: 3}, state: [75, 40], color: blue}\n";
  Visit visit(each_browser(), world);
  // The obstacle is drawn as any large shape is, and so gives the scale.
  visit.browser.evaluate("globals().update(metre=(place_of('b')[0] - place_of('r')[0]) / 35)");
  visit.browser.await("abs(patch('b')[0] / metre ** 2 / (3.1416 * 9) - 1) < 0.08");
  visit.browser.await("abs(place_of('b')[1] - place_of('r')[1]) < 0.5");
  visit.browser.await("abs(ink_of('r') / metre ** 2 / (1600 * 0.5) - 1) < 0.04");
  visit.quit();
}

}  // namespace
}  // namespace test
