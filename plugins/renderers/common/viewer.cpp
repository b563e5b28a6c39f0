#include "viewer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <paddock/output_file.hpp>
#include <paddock/text.hpp>
#include <utility>

#include "../../systems/teleoperation/gui_keys.hpp"
#include "cairo_canvas.hpp"
#include "perspective.hpp"

namespace drawing {

std::vector<const ListedObject*> search_robots(const Picture& picture, std::string_view text) {
  const std::string wanted = lower_case(trim(text));
  const auto fits = [&](std::string_view own) {
    return wanted.empty() || lower_case(own).find(wanted) != std::string::npos;
  };
  std::vector<const ListedObject*> robots;
  for (const ListedObject& object : picture.objects) {
    if ((object.flags & flag::robot) != 0 && (fits(object.name) || fits(object.status)))
      robots.push_back(&object);
  }
  return robots;
}

std::string controls_help(const Picture& picture) {
  return fmt::format(
      "{} Drag: pan or orbit. Right drag: pan. Wheel: zoom. Keys: space pause, n step, b back, "
      "comma and full stop last and next event, g go on here, u undo, + - speed, r reset, l "
      "reload, "
      "1-9 select, p 2D or 3D, f fit, o follow, k camera, i points, t contacts, v screenshot, "
      "y drawing, Esc twice quit.",
      picture.help);
}

Viewer::Viewer(World& world)
    : world_(world), zoom_factor_(world.keys<teleoperation::GuiSection>().gui.mouse.zoom_factor) {
  camera_.fills_canvas = true;
}

bool Viewer::ready() {
  heard_at_.store(std::chrono::steady_clock::now(), std::memory_order_relaxed);
  return wants_picture_.load(std::memory_order_relaxed);
}

int Viewer::seconds_busy() const {
  constexpr std::chrono::seconds least(3);
  const auto silence = std::chrono::steady_clock::now() - heard_at_.load(std::memory_order_relaxed);
  return silence < least ? 0 : static_cast<int>(silence / std::chrono::seconds(1));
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
  if (const int seconds = seconds_busy(); std::exchange(shown_seconds_busy_, seconds) != seconds)
    is_stale_ = true;
  if (!news_.wait_for(lock, patience, [&] { return offered_ || (is_stale_ && shown_); }))
    return false;
  if (offered_) {
    if (!shown_ || shown_->in_3d != offered_->in_3d) camera_.in_3d = offered_->in_3d;
    if (!shown_) {
      camera_.with_contacts = offered_->with_contacts;
      camera_.seen_through = find_camera(*offered_, offered_->seen_through);
    }
    if (camera_.followed != nobody) camera_.followed = offered_->selected;
    shown_ = std::move(offered_);
  }
  is_stale_ = false;
  return true;
}

void Viewer::ask_for_picture() {
  const std::scoped_lock lock(mutex_);
  wants_picture_ = !offered_;
}

void Viewer::redraw() {
  const std::scoped_lock lock(mutex_);
  is_stale_ = true;
}

void Viewer::paint(Canvas& canvas) {
  canvas_size_ = canvas.size;
  point_ = canvas.point;
  if (shown_) drawer_.draw(canvas, *shown_, camera_);
}

std::optional<Vec2> Viewer::floor_at(Vec2 pixel) const {
  if (!has_painted()) return std::nullopt;
  if (!camera_.in_3d) return Projection(*shown_, camera_, canvas_size_, point_).floor_at(pixel);
  constexpr double least_descent = 0.02;  // nearer the horizon, a pixel is too much of the floor
  const Perspective view(*shown_, camera_, canvas_size_);
  const Vec3 way = view.ray(pixel);
  if (way.z > -least_descent) return std::nullopt;
  const Vec3 point = view.eye + (shown_->ground - view.eye.z) / way.z * way;
  return Vec2{point.x, point.y};
}

std::optional<Vec2> Viewer::place_at(Vec2 pixel) const {
  if (!has_painted()) return std::nullopt;
  if (!camera_.in_3d) {
    const Box plot = Projection(*shown_, camera_, canvas_size_, point_).plot;
    const bool is_in_margin = pixel.x < plot.low.x || pixel.x > plot.high.x ||
                              pixel.y < plot.low.y || pixel.y > plot.high.y;
    return is_in_margin ? std::nullopt : floor_at(pixel);
  }
  const std::optional<Vec3> point = drawer_.pick(*shown_, camera_, canvas_size_, pixel);
  return point ? std::optional(Vec2{point->x, point->y}) : std::nullopt;
}

std::vector<Picture::Button> buttons_of(const Picture& picture, const Camera& camera) {
  std::vector<Picture::Button> all(picture.buttons.begin(), picture.buttons.end());
  all.insert(all.end(), {{"view", camera.in_3d ? "2D" : "3D"},
                         {"fit", "Fit"},
                         {"screenshot", "Screenshot"},
                         {"follow", camera.followed != nobody ? "Let go" : "Follow"}});
  const auto has = [&](std::string_view part) {
    return std::ranges::any_of(picture.primitives,
                               [&](const Primitive* own) { return own->part == part; });
  };
  if (!picture.cameras.empty())
    all.push_back({"camera", camera.seen_through ? "Next view" : "Camera"});
  if (has(points_part)) all.push_back({"points", camera.with_points ? "Hide points" : "Points"});
  if (camera.in_3d && (camera.with_contacts || has(contacts_part)))
    all.push_back({"contacts", camera.with_contacts ? "Hide contacts" : "Contacts"});
  return all;
}

std::vector<Picture::Button> Viewer::buttons() const {
  return shown_ ? buttons_of(*shown_, camera_) : std::vector<Picture::Button>();
}

std::vector<std::string_view> Viewer::notes() const {
  std::vector<std::string_view> all;
  if (shown_) all.assign(shown_->notes.begin(), shown_->notes.end());
  if (!screenshot_note_.empty()) all.emplace_back(screenshot_note_);
  return all;
}

std::vector<std::string> Viewer::warnings() const {
  std::vector<std::string> all;
  if (shown_seconds_busy_ > 0)
    all.push_back(
        fmt::format("No step has finished for {} s. The run may be stuck.", shown_seconds_busy_));
  if (shown_) all.insert(all.end(), shown_->warnings.begin(), shown_->warnings.end());
  return all;
}

std::string Viewer::save_screenshot() try {
  std::string path;
  for (int k = 1; path.empty() || std::filesystem::exists(path); ++k)
    path = fmt::format("paddock-{}.png", k);
  Camera camera = camera_;
  camera.bare = false;
  constexpr Vec2 usual_size{1000, 800};
  const Vec2 size = camera_.bare ? usual_size : canvas_size_;  // a terminal has too few pixels
  Raster raster(static_cast<int>(size.x), static_cast<int>(size.y));
  drawer_.draw(raster, *shown_, camera);
  OutputFile(path).commit(encode_png(raster.surface()));
  return "Saved " + path;
} catch (const std::exception& error) {
  return error.what();
}

void Viewer::press(std::string_view button) {
  if (button == "view") {
    camera_.in_3d = !camera_.in_3d;
  } else if (button == "fit") {
    camera_ = {.in_3d = camera_.in_3d,
               .with_points = camera_.with_points,
               .with_contacts = camera_.with_contacts,
               .fills_canvas = true,
               .bare = camera_.bare};
  } else if (button == "follow") {
    camera_.followed = camera_.followed == nobody && shown_ ? shown_->selected : ObjectId{nobody};
    camera_.pan = {};
  } else if (button == "camera") {
    if (shown_) camera_.seen_through = next_camera(*shown_, camera_.seen_through);
    if (camera_.seen_through) camera_.in_3d = true;
  } else if (button == "points") {
    camera_.with_points = !camera_.with_points;
  } else if (button == "contacts") {
    camera_.with_contacts = !camera_.with_contacts;
  } else if (button == "screenshot") {
    if (has_painted()) screenshot_note_ = save_screenshot();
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
  // Plugins get these too.
  for (const auto& [shortcut, button] :
       {std::pair("o", "follow"), {"k", "camera"}, {"i", "points"}, {"t", "contacts"}}) {
    if (name == shortcut && down) press(button);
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
  held_handle_.clear();
  if (button == "left" && has_painted() && !camera_.in_3d) take_handle(pixel);
}

void Viewer::take_handle(Vec2 pixel) {
  constexpr double reach = 7;  // points
  const Projection view(*shown_, camera_, canvas_size_, point_);
  for (const Handle& handle : shown_->handles) {
    if (length(view(handle.position) - pixel) >
        std::max(view.scale * handle.radius, reach * point_))
      continue;
    held_handle_ = handle.name;
    handle_offset_ = handle.position - view.floor_at(pixel);
    return;
  }
}

void Viewer::pointer_move(Vec2 pixel) {
  constexpr double click_tolerance = 3;                         // points
  constexpr double turn_per_width = 4, least_elevation = 0.03;  // rad
  const bool was_dragging = is_dragging_;
  is_dragging_ = !held_button_.empty() &&
                 (is_dragging_ || length(pixel - pressed_at_) > click_tolerance * point_);
  if (!has_painted()) return;
  if (!is_dragging_) {
    if (const std::optional<Vec2> place = place_at(pixel))
      world_.send({InputEvent::Kind::hover, "", *place});
    return;
  }
  if (!held_handle_.empty()) {
    if (const std::optional<Vec2> place = floor_at(pixel))
      world_.send({.kind = InputEvent::Kind::drag,
                   .name = held_handle_,
                   .position = *place + handle_offset_,
                   .continues = was_dragging});
  } else if (camera_.in_3d && held_button_ == "left") {
    const Vec2 turn = turn_per_width / canvas_size_.x * (pixel - dragged_to_);
    const double usual = shown_->orbit.elevation;
    camera_.turn += turn.x;
    camera_.tilt = std::clamp(camera_.tilt + turn.y, least_elevation - usual, pi / 2 - usual);
  } else if (const auto from = floor_at(dragged_to_), to = floor_at(pixel); from && to) {
    camera_.pan = camera_.pan + *from - *to;
  }
  dragged_to_ = pixel;
  redraw();
}

void Viewer::pointer_up(Vec2 pixel, bool with_shift) {
  pointer_move(pixel);
  const std::optional<Vec2> place = place_at(pixel);
  if (!is_dragging_ && !held_button_.empty() && place)
    world_.send({InputEvent::Kind::click, held_button_, *place, nobody, with_shift});
  held_button_.clear();
}

void Viewer::wheel(Vec2 pixel, double notches) {
  constexpr double least_zoom = 0.01, greatest_zoom = 2000;
  const std::optional<Vec2> before = floor_at(pixel);
  camera_.zoom =
      std::clamp(camera_.zoom * std::pow(zoom_factor_, notches), least_zoom, greatest_zoom);
  // What is under the pointer stays there, unless an object is to stay in the middle.
  const std::optional<Vec2> after = floor_at(pixel);
  if (before && after && camera_.followed == nobody) camera_.pan = camera_.pan + *before - *after;
  redraw();
}

}  // namespace drawing
