// The page draws the shapes that it gets from here, with a camera of its own, and sends back keys,
// buttons and clicks.
#include <page.hpp>

#include "../common/bundled_files.hpp"
#include "../common/live.hpp"
#include "frame_encoder.hpp"
#include "guard.hpp"
#include "server.hpp"

namespace drawing {
namespace {

using namespace std::chrono_literals;
using httplib::Request;
using httplib::Response;
using Json = nlohmann::ordered_json;

enum Status {
  ok = 200,
  no_news = 204,
  bad_request = 400,
  forbidden = 403,
  not_found = 404,
  too_large = 413
};

constexpr auto poll_interval = 5ms;   // for new pictures
constexpr auto longest_wait = 500ms;  // of a page for news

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

class WebView {
 public:
  WebView(Viewer& viewer, const std::stop_token& stop, const std::string& host, int port)
      : viewer_(viewer), stop_(stop), guard_(host), server_(stop) {
    route();
    const int bound = bind(host, port);
    if (bound < 0)
      throw Error(fmt::format("cannot listen on {}, port {}; it is in use, or not this machine's",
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
    while (!server_.is_running() && !has_ended_)
      std::this_thread::yield();  // a stop before that is lost
    server_.stop();
  }

  /// It takes a new picture only once a page has fetched the last, so an unwatched run draws none.
  void update() {
    std::this_thread::sleep_for(poll_interval);
    const std::scoped_lock lock(mutex_);
    if (!is_fetched_ || !viewer_.refresh(0ms)) return;
    ++version_;
    is_fetched_ = false;
    news_.notify_all();
  }

 private:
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
          refuse(too_large, "No request has a body.");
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
    constexpr double latest_version = 1e15;  // a page counts exactly up to here
    constexpr double most_aspect = 1e4;
    const double after = number_in(request, "after", 0, latest_version);
    const double aspect = number_in(request, "aspect", 1 / most_aspect, most_aspect);
    std::unique_lock lock(mutex_);
    if (!news_.wait_for(lock, stop_, longest_wait, [&] { return version_ > after; })) {
      response.status = no_news;
      return;
    }
    const Picture& picture = *viewer_.picture();
    const Camera camera = camera_of(request, picture);
    response.set_content(encoder_.encode(picture, camera, aspect, panel(picture, camera)),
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

  Json panel(const Picture& picture, const Camera& camera) const {
    constexpr std::size_t most_robots = 200;
    Json buttons = Json::array(), robots = Json::array();
    for (const Picture::Button& button : buttons_of(picture, camera))
      buttons.push_back({{"name", button.name}, {"label", button.label}});
    std::size_t total = 0;
    for (const Picture::Entry& object : picture.objects) {
      if ((object.flags & flag::robot) == 0) continue;
      ++total;
      if (total > most_robots && object.id != picture.selected) continue;
      robots.push_back({{"id", object.id},
                        {"name", object.name},
                        {"color", css_color(object.color)},
                        {"status", object.status},
                        {"selected", object.id == picture.selected}});
    }
    const auto as_number = [](std::optional<std::size_t> place) {
      return place ? Json(*place) : Json(-1);
    };
    return {{"version", version_},
            {"name", picture.name},
            {"notes", picture.notes},
            {"buttons", buttons},
            {"robots", robots},
            {"unlisted", total - robots.size()},
            {"help", controls_help},
            {"zoomFactor", viewer_.zoom_factor()},
            {"withContacts", camera.with_contacts},
            {"nextCamera", as_number(next_camera(picture, camera.seen_through))}};
  }

  void take_input(const Request& request) {
    using Kind = InputEvent::Kind;
    constexpr double furthest = 1e9;  // m
    constexpr std::size_t longest_name = 256;
    const std::string kind = request.get_param_value("kind"),
                      name = request.get_param_value("name");
    if (name.size() > longest_name) throw Error("this name can't be sent");
    if (kind == "keydown") {
      viewer_.send({Kind::key_down, name});
    } else if (kind == "keyup") {
      viewer_.send({Kind::key_up, name});
    } else if (kind == "button") {
      viewer_.send({Kind::button, name});
    } else if (kind == "select") {
      viewer_.select(static_cast<ObjectId>(number_in(request, "id", 0, Index{nobody})));
    } else if (kind == "click") {
      viewer_.send({Kind::click,
                    name,
                    {number_in(request, "x", -furthest, furthest),
                     number_in(request, "y", -furthest, furthest)}});
    } else {
      throw Error("this kind of input is unknown");
    }
  }

  Viewer& viewer_;
  std::stop_token stop_;
  Guard guard_;
  std::mutex mutex_;  // for the viewer's picture and the next three
  FrameEncoder encoder_;
  double version_ = 0;
  bool is_fetched_ = true;
  std::condition_variable_any news_;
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
    "web", "Serves a page that shows the run, with the window's controls"))
