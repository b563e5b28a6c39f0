// The page shows pictures that are drawn here, and sends back keys and the pointer.
#include <png.h>

#include <nlohmann/json.hpp>
#include <page.hpp>

#include "../common/cairo_canvas.hpp"
#include "../common/live.hpp"
#include "guard.hpp"
#include "server.hpp"

namespace drawing {
namespace {

using namespace std::chrono_literals;
using httplib::Request;
using httplib::Response;
using Json = nlohmann::ordered_json;

enum Status { ok = 200, bad_request = 400, forbidden = 403, not_found = 404, too_large = 413 };

constexpr auto poll_interval = 5ms;   // for new pictures
constexpr auto longest_wait = 500ms;  // of a page for news

const char* media_type_of(std::string_view file) {
  if (file.ends_with(".js")) return "text/javascript";
  return file.ends_with(".css") ? "text/css" : "text/html; charset=utf-8";
}

/// Several times as fast as Cairo's, for a larger file.
std::string encode_quickly(Table<const std::uint32_t> pixels) {
  std::vector<std::uint8_t> rgb;
  rgb.reserve(3 * pixels.count * pixels.length);
  for (const std::uint32_t pixel : std::span(pixels.data, pixels.count * pixels.length)) {
    for (const int shift : {16, 8, 0}) rgb.push_back(static_cast<std::uint8_t>(pixel >> shift));
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(pixels.length),
                  .height = static_cast<png_uint_32>(pixels.count),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, rgb.data(), 0, nullptr) == 0)
    throw Error(image.message);
  bytes.resize(size);
  return bytes;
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
    constexpr double latest_version = 1e15;  // a page counts exactly up to here
    const std::string route = request.method + ' ' + request.path;
    response.status = ok;
    if (route == "POST /input") take_input(request);
    else if (route == "GET /panel")
      response.set_content(panel(number_in(request, "after", 0, latest_version)),
                           "application/json");
    else if (route == "GET /picture") response.set_content(picture(request), "image/png");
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

  /// Waits a little for a version after the one that the page has.
  std::string panel(double after) {
    constexpr std::size_t most_robots = 200;
    std::unique_lock lock(mutex_);
    news_.wait_for(lock, stop_, longest_wait, [&] { return version_ > after; });
    Json buttons = Json::array(), robots = Json::array();
    for (const Picture::Button& button : viewer_.buttons())
      buttons.push_back({{"name", button.name}, {"label", button.label}});
    const Picture* const shown = viewer_.picture();
    std::size_t total = 0;
    for (const Picture::Entry& object :
         shown != nullptr ? shown->objects : std::span<const Picture::Entry>()) {
      if ((object.flags & flag::robot) == 0) continue;
      ++total;
      if (total > most_robots && object.id != shown->selected) continue;
      robots.push_back({{"id", object.id},
                        {"name", object.name},
                        {"color", fmt::format("#{:06x}", to_pixel(object.color) & 0xFFFFFF)},
                        {"status", status_of(object)},
                        {"selected", object.id == shown->selected}});
    }
    return Json{{"version", version_},      {"name", shown != nullptr ? shown->name : ""},
                {"notes", viewer_.notes()}, {"buttons", buttons},
                {"robots", robots},         {"unlisted", total - robots.size()},
                {"help", controls_help}}
        .dump();
  }

  std::string picture(const Request& request) {
    constexpr double longest_side = 4096;  // pixels
    constexpr double least_scale = 0.1, greatest_scale = 8;
    Raster raster(static_cast<int>(number_in(request, "width", 1, longest_side)),
                  static_cast<int>(number_in(request, "height", 1, longest_side)));
    raster.point *= number_in(request, "scale", least_scale, greatest_scale);
    {
      const std::scoped_lock lock(mutex_);
      viewer_.paint(raster);
      is_fetched_ = true;
    }
    return encode_quickly(raster.pixels());
  }

  void take_input(const Request& request) {
    // Far beyond what a page sends.
    constexpr double furthest = 1e5, most_notches = 100;
    constexpr std::size_t longest_name = 256;
    const std::string kind = request.get_param_value("kind"),
                      name = request.get_param_value("name");
    const auto pixel = [&] {
      return Vec2{number_in(request, "x", -furthest, furthest),
                  number_in(request, "y", -furthest, furthest)};
    };
    // The page saves screenshots itself; no visitor writes a file here.
    if (name.size() > longest_name || name == "screenshot" || name == "v")
      throw Error("this name can't be sent");
    const std::scoped_lock lock(mutex_);
    if (kind == "keydown" || kind == "keyup") viewer_.key(name, kind == "keydown");
    else if (kind == "button") viewer_.press(name);
    else if (kind == "select")
      viewer_.select(static_cast<ObjectId>(number_in(request, "id", 0, Index{nobody})));
    else if (kind == "pointerdown") viewer_.pointer_down(name, pixel());
    else if (kind == "pointermove") viewer_.pointer_move(pixel());
    else if (kind == "pointerup") viewer_.pointer_up(pixel());
    else if (kind == "wheel")
      viewer_.wheel(pixel(), number_in(request, "notches", -most_notches, most_notches));
    else throw Error("this kind of input is unknown");
  }

  Viewer& viewer_;
  std::stop_token stop_;
  Guard guard_;
  std::mutex mutex_;  // for the viewer and the next two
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
