// The window, the terminal and the page, each driven with real keys and clicks.
#include <arpa/inet.h>
#include <fmt/core.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support/catch.hpp"
#include "support/json.hpp"
#include "support/page.hpp"

namespace test {
namespace {

/// A paused run of two robots, in which the middle of the view is (10, 10).
struct LiveRun {
  TempDir folder;
  std::string log = folder.write("log", "");
  std::string text =
      "world: {width: 20, height: 20}\ngui: {paused: true}\nplugins: [{name: narrator, log: " +
      log + R"(}]
robot:
  - {name: "<i>\e[2J&", kinematics: diff, behavior: dash, goal: [19, 1], plot: {show_text: true}, shape: {radius: 0.5}}
  - {name: second, kinematics: diff, state: [2, 16, 0], goal: [2, 16], color: red, shape: {radius: 0.5}}
)";
  Process process;
  std::size_t log_position = 0;

  LiveRun(const std::string& renderer, const Launch& launch)
      : process({sim_path, "run", folder.write("w.yaml", text), "--render", renderer,
                 "--plugin-path", build_dir / "tests/narrator", "--record", "steered.jsonl"},
                in_folder(launch)) {}

  Launch in_folder(Launch launch) const {
    launch.folder = folder.path();
    return launch;
  }

  /// Its status is 0 only if it ends with the recorded hash.
  Outcome replay() const {
    return sim({"batch", "replay", folder / "steered.jsonl", "--plugin-path",
                build_dir / "tests/narrator"});
  }

  /// Waits for these words to follow the last that were expected.
  void expect(const std::string& words) {
    const auto has_come = [&] {
      process.output();  // so that a full terminal doesn't hold the run up
      return read(log).find(words, log_position) != std::string::npos;
    };
    await(has_come, "the narrator to say: " + words);
    log_position = read(log).find(words, log_position) + words.size();
  }
};

struct InputDevices {
  std::function<void(const std::string&)> type;
  std::function<void(char key, bool down)> hold;
  std::function<void(int button)> click_middle_of_view;  // 0 left, 1 middle, 2 right
};

void use_every_control(LiveRun& run, const InputDevices& input) {
  input.type("n");
  run.expect("step 1 speed 0 goal 2");
  input.type("2");
  run.expect("down 2");
  input.click_middle_of_view(0);
  run.expect("click left");
  input.type("n");
  run.expect("step 2 speed 0 goal 10");
  input.click_middle_of_view(1);
  run.expect("click middle");
  input.click_middle_of_view(2);
  run.expect("click right\nobjects 3");

  input.type("x ");
  input.hold('w', true);
  run.expect("speed 1 ");
  input.hold('w', false);
  run.expect("speed 0 ");
  input.type(" r");
  run.expect("reset with 2");

  run.folder.write("w.yaml", "robot: [");
  input.type("ln");
  run.expect("step 1 ");  // a file with a mistake leaves the run as it was
  run.folder.write("w.yaml", run.text + "obstacle: {number: 2, state: [[15, 15], [15, 5]]}");
  input.type("l");
  run.expect("reset with 4");
}

// SDL unloads libraries that have leaked, so no suppression can name them.
constexpr const char* no_leak_check = "LSAN_OPTIONS=detect_leaks=0";

TEST_CASE("a window takes keys, clicks and its panel's buttons") {
  Process display({"Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"});
  // A user who isn't root may get a warning first, on the other stream.
  await([&] { return display.output().out.ends_with('\n'); }, "the display's number");
  const Launch launch{
      .environment = {no_leak_check, "WAYLAND_DISPLAY",
                      "DISPLAY=:" + std::to_string(std::stoi(display.output().out))}};
  const auto xdotool = [&](std::vector<std::string> words) {
    words.insert(words.begin(), "xdotool");
    return succeeds(run(words, launch));
  };
  LiveRun live("window", launch);
  const std::string window = std::to_string(
      std::stoul(xdotool({"search", "--sync", "--onlyvisible", "--name", "w - Paddock"})));
  xdotool({"windowfocus", "--sync", window});

  // The camera goes first, while no picture of a changed world can be on its way.
  const auto screenshot = [&](int number) {
    const std::string path = live.folder / fmt::format("paddock-{}.png", number);
    xdotool({"key", "v"});
    await([&] { return fs::exists(path); }, path);
    return read(path);
  };
  const std::string before = screenshot(1);
  xdotool({"mousemove", "--window", window, "300", "300", "mousedown", "1", "mousemove_relative",
           "80", "40", "mouseup", "1"});
  const std::string panned = screenshot(2);
  xdotool({"click", "4"});
  CHECK((panned != before && screenshot(3) != panned));
  xdotool({"key", "f"});
  CHECK((screenshot(4) == before));

  const auto click = [&](int x, int y, int button) {
    xdotool({"mousemove", "--window", window, std::to_string(x), std::to_string(y), "click",
             std::to_string(button + 1)});
  };
  use_every_control(live, {[&](const std::string& keys) {
                             xdotool({"type", keys});
                           },
                           [&](char key, bool down) {
                             xdotool({down ? "keydown" : "keyup", {key}});
                           },
                           [&](int button) { click(440, 395, button); }});
  const auto row = [](int k) { return 34 + 30 * k + 13; };  // of the buttons, under the timeline
  click(1000, row(5), 0);
  live.expect("button honk");
  click(1000, row(7), 0);  // the box for a setting, whose letters are no commands
  std::this_thread::sleep_for(std::chrono::milliseconds(300));  // as a person would
  xdotool({"type", "--delay", "60", "vel_max=[2, 1]"});
  xdotool({"key", "Return"});
  live.expect("enter set\nobjects 4");
  xdotool({"key", "u", "n", "n"});
  live.expect("step 2 ");
  click(851, 20, 0);
  xdotool({"key", "g"});
  live.expect("reset with 4");
  xdotool({"mousemove", "--window", window, "157", "182", "mousedown", "1", "mousemove_relative",
           "40", "0", "mouseup", "1"});  // on the selected robot
  live.expect("drag object");
  xdotool({"key", "Escape", "Escape"});
  CHECK_THAT(succeeds(live.process.finish()), has("after 0 steps"));
  succeeds(live.replay());
  display.signal(SIGTERM);
  display.finish();
}

TEST_CASE("without a display or a terminal, a live renderer says what to use") {
  const std::string world = source_dir / "worlds/first.yaml";
  for (const char* display : {"DISPLAY", "DISPLAY=:nonsense"}) {
    const Outcome outcome =
        sim({"run", world, "--render", "window"},
            {.environment = {no_leak_check, display, "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"}});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err,
               has("no usable display") && has("--render web") && has("--render terminal"));
  }
  CHECK_THAT(sim({"run", world, "--render", "terminal"}).err, has("not a terminal"));
}

bool is_restored(const Process& process, const std::string& output) {
  termios mode{};
  tcgetattr(process.terminal(), &mode);
  const std::size_t left = output.rfind("\x1b[?25h\x1b[?1049l");
  return (mode.c_lflag & ICANON) != 0 && (mode.c_lflag & ECHO) != 0 && left != std::string::npos &&
         left > output.rfind("▀");
}

TEST_CASE("a terminal takes the same keys and clicks, and shows names as text") {
  LiveRun live("terminal", {.environment = {"COLORTERM=truecolor"}, .terminal = true});
  live.process.await_output("Paused");
  use_every_control(live,
                    {[&](const std::string& keys) { live.process.type(keys); },
                     [&](char key, bool down) { live.process.type(down ? std::string{key} : ""); },
                     [&](int button) {
                       live.process.type(fmt::format("\x1b[<{0};31;15M\x1b[<{0};31;15m", button));
                     }});
  live.process.type("\x1b");
  live.process.await_output("Press Esc again");
  live.process.type("\x1b");
  const std::string output = succeeds(live.process.finish());
  CHECK(output.find("<i>\uFFFD[2J&") != std::string::npos);
  CHECK(output.find("8;2;255;0;0m") != std::string::npos);
  CHECK(output.find("\x1b[2J") == output.rfind("\x1b[2J"));
  CHECK(is_restored(live.process, output));
  succeeds(live.replay());
}

TEST_CASE("a terminal is put back however the program ends") {
  for (const auto& [keys, signal, status] : {std::tuple("\x03", 0, 130),
                                             {"?", 0, 2},
                                             {"!", 0, -SIGABRT},
                                             {"", SIGTERM, 143},
                                             {"", SIGHUP, 128 + SIGHUP},
                                             {"\x1c", 0, -SIGQUIT}}) {
    CAPTURE(keys, signal);
    LiveRun live("terminal", {.terminal = true});
    live.process.await_output("Paused");
    live.process.type(keys);
    if (signal != 0) live.process.signal(signal);
    const Outcome outcome = live.process.finish();
    CHECK(outcome.status == status);
    CHECK(is_restored(live.process, outcome.out));
  }
}

TEST_CASE("the page takes keys, clicks and buttons in a browser, and shows names as text") {
  LiveRun live("web", {});
  const Address address(live.process);
  Browser browser(address);
  CHECK_THAT(browser.evaluate("[ascii(row.text) for row in find('.name')], len(find('i, b'))"),
             has(R"(["'<i>\\ufffd[2J&'", "'second'"], 0))"));
  use_every_control(
      live, {[&](const std::string& keys) {
               browser.evaluate("actions().send_keys('" + keys + "').perform()");
             },
             [&](char key, bool down) {
               browser.evaluate(
                   fmt::format("actions().key_{}('{}').perform()", down ? "down" : "up", key));
             },
             [&](int button) { browser.evaluate(fmt::format("click_view({})", button)); }});
  browser.evaluate("button('<b>Honk##').click()");
  live.expect("button honk");
  browser.evaluate("find('#robots button')[0].click()");
  live.expect("select");
  const std::string red =
      "const {width, height} = view; const d = view.getContext(`2d`).getImageData(0, 0, width, "
      "height).data; return d.some((r, k) => k % 4 == 0 && r == 255 && d[k + 1] == 0)";
  CHECK_THAT(browser.evaluate("page.execute_script('" + red + "')"), has("True [done"));
  CHECK_THAT(
      browser.evaluate(
          "page.get_log('browser'), {e['name'].split('/')[2] for e in page.execute_script('return "
          "performance.getEntriesByType(`resource`).map(e => e.toJSON())')}"),
      has("([], {'127.0.0.1:" + address.port + "'})"));
  browser.evaluate("button('Quit').click()");
  succeeds(live.process.finish());
  succeeds(live.replay());
  browser.close();
}

/// A client of the test's own server, on loopback.
struct Client {
  int socket = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

  Client(const Address& address, std::string_view bytes) {
    const sockaddr_in server{AF_INET,
                             htons(static_cast<std::uint16_t>(std::stoi(address.port))),
                             {htonl(INADDR_LOOPBACK)}};
    REQUIRE(connect(socket, reinterpret_cast<const sockaddr*>(&server), sizeof server) == 0);
    send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
  ~Client() { close(socket); }
  Client(const Client&) = delete;

  /// 0 if there is no answer.
  int status() const {
    std::string start(12, ' ');
    return recv(socket, start.data(), start.size(), MSG_WAITALL) == 12 ? std::stoi(start.substr(9))
                                                                       : 0;
  }
};

TEST_CASE("the server wants its token, its name and its origin, and outlives bad clients") {
  LiveRun live("web", {});
  const Address address(live.process);
  const std::string token = "?token=" + address.token,
                    host = "Host: 127.0.0.1:" + address.port + "\r\n";
  const auto request = [&](const std::string& line, const std::string& headers) {
    return line + " HTTP/1.1\r\n" + headers + "\r\n";
  };
  const auto status = [&](const std::string& line, const std::string& headers) {
    return Client(address, request(line, headers)).status();
  };
  const std::string quit = "POST /input" + token + "&kind=button&name=quit";
  CHECK(status("GET /" + token, host) == 200);
  CHECK(status("GET /" + token, "Host: localhost:9000\r\nOrigin: http://localhost:9000\r\n") ==
        200);
  for (const char* path : {"GET /", "GET /app.js", "GET /frame?after=0&aspect=1&token=",
                           "POST /input?kind=button&name=quit&token=0"})
    CHECK(status(path, host) == 403);
  for (const std::string& headers :
       {std::string(), std::string("Host: 127.0.0.1.example\r\n"),
        host + "Origin: http://other.example\r\n", host + "Origin: null\r\n"})
    CHECK(status(quit, headers) == 403);
  CHECK(status("GET /../w.yaml" + token, host) == 404);
  CHECK(status("GET /frame" + token + "&after=0&aspect=0", host) == 400);
  CHECK(status("GET /resource" + token + "&name=../w.yaml", host) == 404);
  CHECK(status("POST /input" + token + "&kind=click&name=left&x=nan&y=0", host) == 400);
  CHECK(status(quit, host + "Content-Length: 999999999999\r\n") == 413);
  CHECK(status("GET /" + token,
               host + "Range: bytes=99999-999999,5-1" + std::string(4000, '9') + "\r\n") != 0);
  std::string flood = host;
  while (flood.size() < 100'000) flood += "X: y\r\n";
  CHECK(status(quit, flood) != 200);
  CHECK(Client(address, std::string("\0\xFF\r\n\r\n", 6)).status() != 200);

  const std::string large = request("GET /three.js" + token, host);
  static_cast<void>(Client(address, large));  // it leaves before the answer
  const Client silent(address, ""), halfway(address, "GET / HT"), deaf(address, large);
  CHECK(status("POST /input" + token + "&kind=keydown&name=space", host) == 200);
  live.expect("step 5 ");
  CHECK_THAT(sim({"run", source_dir / "worlds/first.yaml", "--render",
                  "{name: web, port: " + address.port + "}"})
                 .err,
             has("cannot listen"));
  Client(address, request(quit, host)).status();
  succeeds(live.process.finish());
}

TEST_CASE("a run has one hash with all renderers at once, or none") {
  const TempDir folder;
  const std::vector<std::string> words{
      "run",   source_dir / "worlds/fog.yaml", "--steps", "40", "--set", "gui.speed=inf",
      "--set", "robot.plot.show_trail=true"};
  std::vector<std::string> drawn = words;
  for (const char* renderer : {"web", "terminal", "window", "image", "{name: image, file: a.gif}"})
    drawn.insert(drawn.end(), {"--render", renderer});
  const std::string output = succeeds(sim(drawn, {folder.path(), {"SDL_VIDEODRIVER=dummy"}, true}));
  CHECK(output.find(sim_json(words)["hash"].get<std::string>()) != std::string::npos);
  CHECK((fs::exists(folder / "paddock.png") && fs::exists(folder / "a.gif")));
}

}  // namespace
}  // namespace test
