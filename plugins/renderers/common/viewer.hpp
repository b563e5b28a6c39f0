// What the live renderers share: the newest picture, the camera, and what keys and the pointer do.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "figure.hpp"
#include "projection.hpp"

namespace drawing {

/// The world's, and then the view's own.
std::vector<Picture::Button> buttons_of(const Picture& picture, const Camera& camera);

/// Those whose name or status holds this text, in any case.
std::vector<const ListedObject*> search_robots(const Picture& picture, std::string_view text);

/// Of the keys, and of the clicks as the world takes them.
std::string controls_help(const Picture& picture);

class Viewer {
 public:
  explicit Viewer(World& world);

  // For the stepping thread, which never waits for a view.
  bool ready();
  void offer(const Picture& picture);
  /// Throws what the view's thread has failed with.
  void check() const;

  /// The whole seconds since the stepping thread was last here, if they are more than a few; else
  /// 0.
  int seconds_busy() const;

  // For one thread of the view's at a time.
  /// Waits for something new to show, and says whether there is.
  bool refresh(std::chrono::milliseconds patience);
  /// Has the next picture painted now, and not only at the next `refresh`.
  void ask_for_picture();
  /// Null until the first has come.
  const Picture* picture() const { return shown_ ? &*shown_ : nullptr; }
  void paint(Canvas& canvas);
  std::vector<Picture::Button> buttons() const;
  void fail(const std::exception& error);

  /// Straight to the world, from a view that keeps its own camera.
  void send(const InputEvent& event) { world_.send(event); }
  double zoom_factor() const { return zoom_factor_; }

  void key(std::string_view name, bool down);
  void press(std::string_view button);
  void select(ObjectId object) {
    world_.send({.kind = InputEvent::Kind::select, .object = object});
  }
  void seek(double moment) {
    world_.send({.kind = InputEvent::Kind::seek, .position = {moment, 0}});
  }
  void enter(std::string_view field, std::string_view text) {
    world_.send({.kind = InputEvent::Kind::enter, .name = field, .text = text});
  }
  /// `button` is left, middle or right.
  void pointer_down(std::string_view button, Vec2 pixel);
  void pointer_move(Vec2 pixel);
  void pointer_up(Vec2 pixel, bool with_shift);
  void wheel(Vec2 pixel, double notches);

  Camera& camera() { return camera_; }
  /// The world's, and then where the last screenshot went.
  std::vector<std::string_view> notes() const;
  /// The world's, and that the run is busy if it is.
  std::vector<std::string> warnings() const;

 private:
  void redraw();
  bool has_painted() const { return shown_ && canvas_size_.x > 0; }
  /// Where the floor is at a pixel, whatever stands on it.
  std::optional<Vec2> floor_at(Vec2 pixel) const;
  /// The place of what is shown at a pixel.
  std::optional<Vec2> place_at(Vec2 pixel) const;
  void take_handle(Vec2 pixel);
  std::string save_screenshot();

  World& world_;
  mutable std::mutex mutex_;  // for the next three
  KeptPicture offered_;
  bool is_stale_ = false;
  std::string failure_;
  std::condition_variable news_;
  std::atomic<bool> wants_picture_ = true;
  std::atomic<std::chrono::steady_clock::time_point> heard_at_ = std::chrono::steady_clock::now();

  KeptPicture shown_;
  Camera camera_;
  FigureDrawer drawer_;
  Vec2 canvas_size_, pressed_at_, dragged_to_;
  double zoom_factor_;  // for one notch of the wheel
  double point_ = 1;
  std::string held_button_, screenshot_note_;
  std::string held_handle_;
  Vec2 handle_offset_;  // m, from the pointer
  bool is_dragging_ = false;
  int shown_seconds_busy_ = 0;
};

}  // namespace drawing
