// From the world to pixels, and back.
#pragma once

#include "canvas.hpp"

namespace drawing {

struct Camera {
  bool in_3d = false;
  Vec2 pan;  // m
  double zoom = 1;
  double azimuth = -0.45, elevation = 0.7;  // rad
  bool fills_canvas = false;                // or else the plot has the world's proportions
  bool bare = false;                        // leaves out the axes and the title
};

/// The 3D view has no perspective, so the floor stays an affine image of the world.
class Projection {
 public:
  Projection(const Picture& picture, const Camera& camera, Vec2 canvas_size, double point);

  Vec2 operator()(Vec2 place, double height = 0) const {
    const Vec2 turned = facing(place - center_);
    return {middle_.x + scale * turned.x, middle_.y - scale * (turned.y * slant_ + height * rise_)};
  }
  Vec2 floor_at(Vec2 pixel) const {
    return center_ +
           unrotate({(pixel.x - middle_.x) / scale, (middle_.y - pixel.y) / (scale * slant_)},
                    heading_);
  }
  /// Grows toward the viewer, in m.
  double nearness(Vec2 place, double height) const {
    return height * slant_ - facing(place - center_).y * rise_;
  }
  /// A direction as the viewer has it: x to the right, and y away.
  Vec2 facing(Vec2 way) const { return rotate(way, heading_); }

  Box plot;
  Vec2 title_place;
  double scale;  // pixels for a metre
  bool in_3d, with_axes, with_title;

 private:
  Vec2 center_, middle_, heading_{1, 0};
  double slant_ = 1, rise_ = 0;
};

inline Projection::Projection(const Picture& picture, const Camera& camera, Vec2 canvas_size,
                              double point)
    : in_3d(camera.in_3d),
      with_axes(picture.with_axes && !camera.bare),
      with_title(!picture.title.empty() && !camera.bare) {
  // The room round the plot, in typographic points.
  constexpr double tight_margin = 8, title_room = 20, title_gap = 8;
  constexpr double axes_left = 38, axes_right = 6, axes_bottom = 28;
  constexpr double loose_margin = 0.07;  // of the canvas's shorter side
  constexpr double headroom = 0.1;       // of the world's diagonal, for what stands on it in 3D
  const double margin =
      picture.tight ? tight_margin * point : loose_margin * std::min(canvas_size.x, canvas_size.y);
  const double edge = camera.bare ? 0 : margin;
  const double axes = with_axes ? point : 0;
  plot = {{edge + axes_left * axes, edge + (with_title ? title_room * point : 0)},
          canvas_size - Vec2{edge + axes_right * axes, edge + axes_bottom * axes}};
  if (plot.high.x - plot.low.x < canvas_size.x / 2 ||
      plot.high.y - plot.low.y < canvas_size.y / 2) {
    plot = {{}, canvas_size};  // too small for words
    with_axes = false;
    with_title = false;
  }
  Vec2 shown = picture.extent.size();
  if (in_3d) {
    heading_ = direction(camera.azimuth);
    slant_ = std::sin(camera.elevation);
    rise_ = std::cos(camera.elevation);
    shown = length(shown) * Vec2{1, slant_ + headroom * rise_};  // it fits from every side
  }
  const Vec2 room = plot.size();
  scale = std::min(room.x / shown.x, room.y / shown.y);
  middle_ = 0.5 * (plot.low + plot.high);
  title_place = {middle_.x, plot.low.y};
  if (in_3d) plot = {{}, canvas_size};
  else if (!camera.fills_canvas) plot = {middle_ - scale / 2 * shown, middle_ + scale / 2 * shown};
  title_place.y = std::max(title_place.y, plot.low.y) - title_gap * point;
  scale *= camera.zoom;
  center_ = picture.center.value_or(0.5 * (picture.extent.low + picture.extent.high)) + camera.pan;
}

}  // namespace drawing
