#include <paddock/text.hpp>

#include "../common/cairo_canvas.hpp"
#include "../common/live.hpp"
#include "panel.hpp"

namespace drawing {
namespace {

using namespace std::chrono_literals;

constexpr auto picture_wait = 8ms, frame_time = 16ms;

/// Left to itself, SDL falls back on drivers that show nothing.
const char* video_drivers() {
  const auto has = [](const char* variable) {
    const char* const value = std::getenv(variable);
    return value != nullptr && *value != '\0';
  };
  if (!has("WAYLAND_DISPLAY")) return "x11";
  return has("DISPLAY") ? "x11,wayland" : "wayland";
}

/// SDL and ImGui each have one state for the whole process.
class Video {
 public:
  Video() {
    const bool was_in_use = in_use.exchange(true);
    if (was_in_use) throw Error("a program can have one window at a time", "name");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEODRIVER, video_drivers());
    if (SDL_Init(SDL_INIT_VIDEO) == 0) return;
    in_use = false;
    throw Error("there is no usable display; try --render web or --render terminal", "name");
  }
  ~Video() {
    SDL_Quit();
    in_use = false;
  }
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;

 private:
  static inline std::atomic<bool> in_use = false;
};

template <class T>
std::unique_ptr<T, void (*)(T*)> owned(T* made, void (*destroy)(T*)) {
  if (made == nullptr)
    throw Error(std::string("cannot open a window: ") + SDL_GetError() +
                    "; try --render web or --render terminal",
                "name");
  return {made, destroy};
}

std::string key_name(const SDL_Keysym& key) {
  const SDL_Keycode code = key.sym;
  if (code >= '0' && code <= '9' && (key.mod & KMOD_ALT) != 0)
    return {'a', 'l', 't', '+', static_cast<char>(code)};
  if (code >= 'a' && code <= 'z' && (key.mod & KMOD_SHIFT) != 0)
    return {static_cast<char>(code - 'a' + 'A')};
  if (code >= '!' && code <= '~') return {static_cast<char>(code)};
  const std::string name = lower_case(SDL_GetKeyName(code));
  constexpr std::string_view keypad = "keypad ";
  return name.starts_with(keypad) ? name.substr(keypad.size()) : name;
}

class WindowView {
 public:
  WindowView(Viewer& viewer, const std::stop_token&, std::array<int, 2> size)
      : viewer_(viewer),
        window_(owned(SDL_CreateWindow("Paddock", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                       size[0], size[1], SDL_WINDOW_RESIZABLE),
                      SDL_DestroyWindow)),
        renderer_(owned(SDL_CreateRenderer(window_.get(), -1, 0), SDL_DestroyRenderer)),
        panel_(renderer_.get()) {}

  void update() {
    const auto began = std::chrono::steady_clock::now();
    bool changed = viewer_.refresh(picture_wait);
    int width = 0, height = 0;
    SDL_GetWindowSize(window_.get(), &width, &height);
    const SDL_Rect view{0, 0, std::max(width - Panel::width, 1), std::max(height, 1)};
    if (!raster_ ||
        raster_->size != Vec2{static_cast<double>(view.w), static_cast<double>(view.h)}) {
      raster_ = std::make_unique<Raster>(view.w, view.h);
      texture_ = owned(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_XRGB8888,
                                         SDL_TEXTUREACCESS_STREAMING, view.w, view.h),
                       SDL_DestroyTexture);
      changed = true;
    }
    if (changed && viewer_.picture() != nullptr) {
      viewer_.paint(*raster_);
      SDL_UpdateTexture(texture_.get(), nullptr, raster_->pixels().data,
                        SDL_BYTESPERPIXEL(SDL_PIXELFORMAT_XRGB8888) * view.w);
      if (const std::string title = std::string(viewer_.picture()->name) + " - Paddock";
          title != SDL_GetWindowTitle(window_.get()))
        SDL_SetWindowTitle(window_.get(), title.c_str());
    }
    // ImGui tells what an event has done only in the frame after it.
    const bool was_touched = std::exchange(is_touched_, take_events(view.w));
    if (!changed && !is_touched_ && !was_touched) return;
    SDL_RenderClear(renderer_.get());
    SDL_RenderCopy(renderer_.get(), texture_.get(), nullptr, &view);
    panel_.draw(viewer_, width, height);
    SDL_RenderPresent(renderer_.get());
    std::this_thread::sleep_until(began + frame_time);
  }

 private:
  /// Up to a press or a release, which the panel has to draw before the next. False if there were
  /// none.
  bool take_events(int view_width) {
    bool has_any = false;
    SDL_Event event{};
    while (SDL_PollEvent(&event) != 0) {
      has_any = true;
      panel_.handle(event);
      handle(event, view_width);
      if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) break;
      if (Panel::is_typing() && (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)) break;
    }
    return has_any;
  }

  void handle(const SDL_Event& event, int view_width) {
    const auto at = [](int x, int y) { return Vec2{x + 0.5, y + 0.5}; };
    switch (event.type) {
      case SDL_QUIT: viewer_.press("quit"); break;
      case SDL_KEYDOWN:
      case SDL_KEYUP:
        if (Panel::is_typing() && event.type == SDL_KEYDOWN) break;
        if (event.key.repeat == 0 && !key_name(event.key.keysym).ends_with(" shift"))
          viewer_.key(key_name(event.key.keysym), event.type == SDL_KEYDOWN);
        break;
      case SDL_MOUSEMOTION:
        pointer_ = at(event.motion.x, event.motion.y);
        viewer_.pointer_move(pointer_);
        break;
      case SDL_MOUSEBUTTONDOWN:
        if (event.button.x >= view_width || event.button.button > SDL_BUTTON_RIGHT) break;
        viewer_.pointer_down(std::array{"left", "middle", "right"}.at(event.button.button - 1U),
                             at(event.button.x, event.button.y));
        break;
      case SDL_MOUSEBUTTONUP:
        viewer_.pointer_up(at(event.button.x, event.button.y),
                           (SDL_GetModState() & KMOD_SHIFT) != 0);
        break;
      case SDL_MOUSEWHEEL:
        if (pointer_.x < view_width) viewer_.wheel(pointer_, event.wheel.y);
        break;
      default: break;
    }
  }

  Viewer& viewer_;
  Video video_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
  std::unique_ptr<SDL_Renderer, void (*)(SDL_Renderer*)> renderer_;
  std::unique_ptr<SDL_Texture, void (*)(SDL_Texture*)> texture_{nullptr, SDL_DestroyTexture};
  Panel panel_;
  std::unique_ptr<Raster> raster_;
  Vec2 pointer_;
  bool is_touched_ = false;
};

struct Window : LiveRenderer {
  std::array<int, 2> size{1150, 800};

  static constexpr std::array params{
      param<&Window::size>("size", "Initial width and height of the window")
          .in("pixels")
          .between(300, 16384)};

  void build(Setup& setup) { start<WindowView>(setup.world(), size); }
};

}  // namespace
}  // namespace drawing

PADDOCK_EXPORT(paddock::renderer<drawing::Window>(
    "window", "Shows the run in a desktop window, with controls"))
