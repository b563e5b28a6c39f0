// The page draws the shapes that it gets from here, with a camera of its own, and sends back keys,
// buttons and clicks.
#include <map>
#include <page.hpp>

#include "../common/bundled_files.hpp"
#include "../common/live.hpp"
#include "frame_encoder.hpp"
#include "guard.hpp"
#include "panel.hpp"
#include "server.hpp"

namespace drawing {
namespace {

using namespace std::chrono_literals;
using httplib::Request;
using httplib::Response;
using Steady = std::chrono::steady_clock;

enum Status {
  ok = 200,
  no_news = 204,
  bad_request = 400,
  forbidden = 403,
  not_found = 404,
  too_large = 413
};

constexpr double largest = 1e15;       // a page counts exactly up to here
constexpr auto poll_interval = 5ms;    // for new pictures
constexpr auto longest_wait = 500ms;   // of a page for news
constexpr auto farewell_time = 800ms;  // for every page to ask once more
constexpr auto key_lapse = 1500ms;     // after which a key that no page holds any more is let go

const char* media_type_of(std::string_view file) {
  if (file.ends_with(".js")) return "text/javascript";
  return file.ends_with(".css") ? "text/css" : "text/html; charset=utf-8";
}

/// The package's or the system's own copy, so that the page needs no network.
std::string read_three() try {
  constexpr std::size_t most_bytes = 64 << 20;
  const std::filesystem::path bundled = bundled_file("three.module.js");
  return read_file(exists(bundled) ? bundled.c_str() : PADDOCK_THREE_JS, most_bytes);
} catch (const Error&) {
  throw Error("The 3D view needs three.js at " PADDOCK_THREE_JS "; Debian has it as libjs-three.");
}

double number_in(const Request& request, const char* name, double least, double most) {
  const std::optional<double> number = parse_number(request.get_param_value(name));
  if (!number || !(*number >= least && *number <= most))
    throw Error(fmt::format("{} takes a number from {} to {}", name, least, most));
  return *number;
}

Viewport viewport_of(const Request& request) {
  constexpr double most_aspect = 1e4;
  const auto given = [&](const char* name, double usual) {
    return request.has_param(name) ? number_in(request, name, -largest, largest) : usual;
  };
  return {.bounds = {{given("left", -largest), given("bottom", -largest)},
                     {given("right", largest), given("top", largest)}},
          .pixel = given("pixel", 0),
          .aspect = number_in(request, "aspect", 1 / most_aspect, most_aspect)};
}

class WebView {
 public:
  WebView(Viewer& viewer, const std::stop_token&, const std::string& host, int port)
      : viewer_(viewer), guard_(host), server_(stop_.get_token()) {
    route();
    const int bound = bind(host, port);
    if (bound < 0)
      throw Error(fmt::format("cannot listen on {}, port {}; the port is in use, or the address is "
                              "not this machine's",
                              quote(host), port),
                  port == 0 ? "host" : "port");
    listener_ = std::jthread([this] {
      server_.listen_after_bind();
      has_ended_ = true;
    });
    fmt::print(stderr, "Open http://{}:{}/?token={}\n", guard_.public_name(), bound,
               guard_.token());
    if (!guard_.is_local())
      fmt::print(stderr,
                 "warning: other machines can reach this page, and its traffic is not encrypted\n");
  }
  ~WebView() {
    say_farewell();
    stop_.request_stop();
    while (!server_.is_running() && !has_ended_)
      std::this_thread::yield();  // a stop before that is lost
    server_.stop();
  }

  /// It takes a new picture only once a page has fetched the last, so an unwatched run draws none.
  void update() {
    std::this_thread::sleep_for(poll_interval);
    const std::scoped_lock lock(mutex_);
    release_lapsed_keys();
    if (!is_fetched_ || !viewer_.refresh(0ms)) return;
    ++version_;
    is_fetched_ = false;
    news_.notify_all();
  }

 private:
  /// Lets the pages that are open fetch the last picture, and hear that it is the last.
  void say_farewell() {
    std::unique_lock lock(mutex_);
    if (viewer_.refresh(0ms)) ++version_;
    is_ending_ = true;
    news_.notify_all();
    const bool is_watched = Steady::now() < asked_at_ + 2 * farewell_time;
    lock.unlock();
    if (is_watched) std::this_thread::sleep_for(farewell_time);
  }

  /// The port that it got, or -1.
  int bind(const std::string& host, int port) {
    if (port == 0) return server_.bind_to_any_port(host);
    return server_.bind_to_port(host, port) ? port : -1;
  }

  void route() {
    server_.set_default_headers({{"Content-Security-Policy",
                                  "default-src 'none'; script-src 'self'; style-src 'self'; "
                                  "connect-src 'self'; img-src data:; frame-ancestors 'none'"},
                                 {"X-Content-Type-Options", "nosniff"},
                                 {"Referrer-Policy", "same-origin"},
                                 {"Cache-Control", "no-store"}});
    // Not httplib's routes: they are regular expressions, and it would unpack a body first.
    server_.set_pre_routing_handler([this](const Request& request, Response& response) {
      const auto refuse = [&](Status status, std::string_view why) {
        response.status = status;
        response.set_content(std::string(why) + '\n', "text/plain");
      };
      try {
        if (const std::string_view objection = guard_.objection(request); !objection.empty())
          refuse(forbidden, objection);
        else if (request.has_header("Transfer-Encoding") ||
                 request.get_header_value<std::uint64_t>("Content-Length") > 0)
          refuse(too_large, "Requests must not have a body.");
        else if (!answer(request, response)) refuse(not_found, "There is no such page.");
      } catch (const Error& error) {
        refuse(bad_request, error.what());
      }
      return httplib::Server::HandlerResponse::Handled;
    });
  }

  bool answer(const Request& request, Response& response) {
    const std::string route = request.method + ' ' + request.path;
    response.status = ok;
    if (route == "POST /input") take_input(request);
    else if (route == "GET /frame") serve_frame(request, response);
    else if (route == "GET /resource")
      return serve_resource(request.get_param_value("name"), response);
    else if (route == "GET /three.js") response.set_content(read_three(), "text/javascript");
    else
      return request.method == "GET" &&
             serve_file(request.path == "/" ? "/index.html" : request.path, response);
    return true;
  }

  bool serve_file(std::string_view path, Response& response) const {
    for (const auto& [name, text] : page) {
      if (path != "/" + std::string(name)) continue;
      std::string content(text);
      constexpr std::string_view mark = "{token}";
      for (std::size_t at = content.find(mark); at != std::string::npos;
           at = content.find(mark, at))
        content.replace(at, mark.size(), guard_.token());
      response.set_content(content, media_type_of(name));
      return true;
    }
    return false;
  }

  bool serve_resource(const std::string& name, Response& response) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<const std::string> bytes = encoder_.resources.find(name);
    lock.unlock();
    if (bytes) response.set_content(*bytes, "application/octet-stream");
    return bytes != nullptr;
  }

  /// Waits a little for a version after the one that the page has.
  void serve_frame(const Request& request, Response& response) {
    const double after = number_in(request, "after", 0, largest);
    const Viewport viewport = viewport_of(request);
    std::unique_lock lock(mutex_);
    asked_at_ = Steady::now();
    news_.wait_for(lock, longest_wait, [&] { return version_ > after || is_ending_; });
    response.set_header("Paddock-Busy", std::to_string(viewer_.seconds_busy()));
    if (is_ending_) response.set_header("Paddock-Ended", "1");
    if (version_ <= after) {
      response.status = no_news;
      return;
    }
    viewer_.ask_for_picture();
    const Picture& picture = *viewer_.picture();
    const Camera camera = camera_of(request, picture);
    nlohmann::ordered_json panel =
        panel_as_json(picture, camera, request.get_param_value("search"));
    panel.update({{"version", version_}, {"zoomFactor", viewer_.zoom_factor()}});
    response.set_content(encoder_.encode(picture, camera, viewport, std::move(panel)),
                         "application/octet-stream");
    is_fetched_ = true;
  }

  /// What a page doesn't say is as the world wants it.
  static Camera camera_of(const Request& request, const Picture& picture) {
    const auto is_on = [&](const char* name, bool usual) {
      return request.has_param(name) ? number_in(request, name, 0, 1) == 1 : usual;
    };
    Camera camera{.in_3d = is_on("in3d", picture.in_3d),
                  .followed = is_on("follows", false) ? picture.selected : ObjectId{nobody},
                  .seen_through = find_camera(picture, picture.seen_through),
                  .with_points = is_on("points", true),
                  .with_contacts = is_on("contacts", picture.with_contacts)};
    if (request.has_param("through")) {
      const double place = number_in(request, "through", -1, Index{nobody});
      const bool exists = place >= 0 && place < static_cast<double>(picture.cameras.size());
      camera.seen_through = exists ? std::optional(static_cast<std::size_t>(place)) : std::nullopt;
    }
    return camera;
  }

  void hold_key(const std::string& name, bool is_new) {
    constexpr std::size_t most_held = 32;
    const std::scoped_lock lock(mutex_);
    if (held_keys_.contains(name) || (is_new && held_keys_.size() < most_held))
      held_keys_[name] = Steady::now();
  }

  void release_lapsed_keys() {
    std::erase_if(held_keys_, [&](const auto& key) {
      const bool has_lapsed = Steady::now() > key.second + key_lapse;
      if (has_lapsed) viewer_.send({InputEvent::Kind::key_up, key.first});
      return has_lapsed;
    });
  }

  void take_input(const Request& request) {
    using Kind = InputEvent::Kind;
    constexpr double furthest = 1e9;  // m
    constexpr std::size_t longest_name = 256;
    const std::string kind = request.get_param_value("kind"),
                      name = request.get_param_value("name");
    if (name.size() > longest_name) throw Error("this name can't be sent");
    if (kind == "keydown") {
      if (request.has_param("lapses")) hold_key(name, true);
      viewer_.send({Kind::key_down, name});
    } else if (kind == "hold") {
      hold_key(name, false);
    } else if (kind == "keyup") {
      const std::scoped_lock lock(mutex_);
      held_keys_.erase(name);
      viewer_.send({Kind::key_up, name});
    } else if (kind == "button") {
      viewer_.send({Kind::button, name});
    } else if (kind == "seek") {
      viewer_.seek(number_in(request, "x", 0, largest));
    } else if (kind == "enter") {
      viewer_.enter(name, request.get_param_value("text"));
    } else if (kind == "select") {
      viewer_.select(static_cast<ObjectId>(number_in(request, "id", 0, Index{nobody})));
    } else if (kind == "click" || kind == "drag") {
      viewer_.send({kind == "click" ? Kind::click : Kind::drag,
                    name,
                    {number_in(request, "x", -furthest, furthest),
                     number_in(request, "y", -furthest, furthest)},
                    nobody,
                    request.get_param_value("shift") == "1"});
    } else {
      throw Error("this kind of input is unknown");
    }
  }

  Viewer& viewer_;
  std::stop_source stop_;
  Guard guard_;
  std::mutex mutex_;  // for the viewer's picture and the next five lines
  FrameEncoder encoder_;
  double version_ = 0;
  bool is_fetched_ = true, is_ending_ = false;
  Steady::time_point asked_at_;
  std::map<std::string, Steady::time_point> held_keys_;  // with when a page last said so
  std::condition_variable news_;
  std::atomic<bool> has_ended_ = false;
  BoundedServer server_;
  std::jthread listener_;
};

struct Web : LiveRenderer {
  std::string host = "127.0.0.1";
  int port = 0;

  static constexpr std::array params{
      param<&Web::host>("host", "The address to listen on; 0.0.0.0 lets other machines in"),
      param<&Web::port>("port", "The port; 0 for any that is free").between(0, 65535)};

  void build(Setup& setup) {
    if (host.empty()) throw Error("'host' is empty", "host");
    start<WebView>(setup.world(), host, port);
  }
};

}  // namespace
}  // namespace drawing

PADDOCK_EXPORT(paddock::renderer<drawing::Web>(
    "web", "Serves a web page that shows the run, with the same controls as the window"))
