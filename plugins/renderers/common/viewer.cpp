#include "viewer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <paddock/output_file.hpp>

#include "../../systems/teleoperation/gui_keys.hpp"
#include "cairo_canvas.hpp"
#include "figure.hpp"

namespace drawing {

std::string_view status_of(const Picture::Entry& object) {
  if ((object.flags & flag::collided) != 0) return "collided";
  return (object.flags & flag::arrived) != 0 ? "arrived" : "running";
}

Viewer::Viewer(World& world)
    : world_(world), zoom_factor_(world.keys<teleoperation::GuiSection>().gui.mouse.zoom_factor) {
  camera_.fills_canvas = true;
}

void Viewer::offer(const Picture& picture) {
  wants_picture_ = false;
  const std::scoped_lock lock(mutex_);
  offered_ = KeptPicture(picture);
  news_.notify_all();
}

void Viewer::fail(const std::exception& error) {
  const std::scoped_lock lock(mutex_);
  failure_ = error.what();
  wants_picture_ = true;
}

void Viewer::check() const {
  const std::scoped_lock lock(mutex_);
  if (!failure_.empty()) throw Error(failure_);
}

bool Viewer::refresh(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  wants_picture_ = !offered_;
  if (!news_.wait_for(lock, patience, [&] { return offered_ || (is_stale_ && shown_); }))
    return false;
  if (offered_) {
    if (!shown_ || shown_->in_3d != offered_->in_3d) camera_.in_3d = offered_->in_3d;
    shown_ = std::move(offered_);
  }
  is_stale_ = false;
  return true;
}

void Viewer::redraw() {
  const std::scoped_lock lock(mutex_);
  is_stale_ = true;
}

void Viewer::paint(Canvas& canvas) {
  canvas_size_ = canvas.size;
  point_ = canvas.point;
  if (shown_) draw_figure(canvas, *shown_, camera_);
}

std::optional<Projection> Viewer::projection() const {
  if (!shown_ || canvas_size_.x == 0) return std::nullopt;
  return Projection(*shown_, camera_, canvas_size_, point_);
}

std::vector<Picture::Button> Viewer::buttons() const {
  std::vector<Picture::Button> all;
  if (shown_) all.assign(shown_->buttons.begin(), shown_->buttons.end());
  all.insert(all.end(),
             {{"view", camera_.in_3d ? "2D" : "3D"}, {"fit", "Fit"}, {"screenshot", "Screenshot"}});
  return all;
}

std::vector<std::string_view> Viewer::notes() const {
  std::vector<std::string_view> all;
  if (shown_) all.assign(shown_->notes.begin(), shown_->notes.end());
  if (!screenshot_note_.empty()) all.emplace_back(screenshot_note_);
  return all;
}

std::string Viewer::save_screenshot() const try {
  std::string path;
  for (int k = 1; path.empty() || std::filesystem::exists(path); ++k)
    path = fmt::format("paddock-{}.png", k);
  Camera camera = camera_;
  camera.bare = false;
  constexpr Vec2 usual_size{1000, 800};
  const Vec2 size = camera_.bare ? usual_size : canvas_size_;  // a terminal has too few pixels
  Raster raster(static_cast<int>(size.x), static_cast<int>(size.y));
  draw_figure(raster, *shown_, camera);
  OutputFile(path).commit(encode_png(raster.surface()));
  return "Saved " + path;
} catch (const std::exception& error) {
  return error.what();
}

void Viewer::press(std::string_view button) {
  if (button == "view") {
    camera_.in_3d = !camera_.in_3d;
  } else if (button == "fit") {
    camera_ = {.in_3d = camera_.in_3d, .fills_canvas = true, .bare = camera_.bare};
  } else if (button == "screenshot") {
    if (projection()) screenshot_note_ = save_screenshot();
  } else {
    world_.send({InputEvent::Kind::button, button});
    return;
  }
  redraw();
}

void Viewer::key(std::string_view name, bool down) {
  constexpr double notches_per_key = 3;
  for (const auto& [shortcut, button] :
       {std::pair("p", "view"), {"f", "fit"}, {"v", "screenshot"}}) {
    if (name != shortcut) continue;
    if (down) press(button);
    return;
  }
  if (name == "[" || name == "]") {
    if (down) wheel(0.5 * canvas_size_, name == "]" ? notches_per_key : -notches_per_key);
  } else {
    world_.send({down ? InputEvent::Kind::key_down : InputEvent::Kind::key_up, name});
  }
}

void Viewer::pointer_down(std::string_view button, Vec2 pixel) {
  held_button_ = button;
  pressed_at_ = pixel;
  dragged_to_ = pixel;
  is_dragging_ = false;
}

void Viewer::pointer_move(Vec2 pixel) {
  constexpr double click_tolerance = 3;                        // points
  constexpr double turn_per_width = 4, least_elevation = 0.1;  // rad
  const std::optional<Projection> to_pixel = projection();
  is_dragging_ = !held_button_.empty() &&
                 (is_dragging_ || length(pixel - pressed_at_) > click_tolerance * point_);
  if (!to_pixel) return;
  if (!is_dragging_) {
    world_.send({InputEvent::Kind::hover, "", to_pixel->floor_at(pixel)});
    return;
  }
  if (camera_.in_3d && held_button_ == "left") {
    const Vec2 turn = turn_per_width / canvas_size_.x * (pixel - dragged_to_);
    camera_.azimuth += turn.x;
    camera_.elevation = std::clamp(camera_.elevation + turn.y, least_elevation, pi / 2);
  } else {
    camera_.pan = camera_.pan + to_pixel->floor_at(dragged_to_) - to_pixel->floor_at(pixel);
  }
  dragged_to_ = pixel;
  redraw();
}

void Viewer::pointer_up(Vec2 pixel) {
  pointer_move(pixel);
  const std::optional<Projection> to_pixel = projection();
  if (!is_dragging_ && !held_button_.empty() && to_pixel)
    world_.send({InputEvent::Kind::click, held_button_, to_pixel->floor_at(pixel)});
  held_button_.clear();
}

void Viewer::wheel(Vec2 pixel, double notches) {
  const std::optional<Projection> before = projection();
  if (!before) return;
  constexpr double least_zoom = 0.01, greatest_zoom = 2000;
  camera_.zoom =
      std::clamp(camera_.zoom * std::pow(zoom_factor_, notches), least_zoom, greatest_zoom);
  // What is under the pointer stays there.
  camera_.pan = camera_.pan + before->floor_at(pixel) -
                Projection(*shown_, camera_, canvas_size_, point_).floor_at(pixel);
  redraw();
}

}  // namespace drawing
