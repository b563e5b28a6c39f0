#include "object_painter.hpp"

#include <paddock/overlay.hpp>

#include "../../sensors/fov_keys.hpp"
#include "sprites.hpp"

namespace painting {
namespace {

using Form = Primitive::Form;

constexpr double obstacle_layer = 1, robot_layer = 3;
constexpr float status_layer = 5;
constexpr float halo_width = 2;  // points, of the line round a label's letters
constexpr Color trouble_color = rgb(0xC41E1E), trouble_color_on_dark = rgb(0xFF8C6E);

float as_float(double value) { return static_cast<float>(value); }

/// Matplotlib has a sign and a word for each of its four styles.
Style::Dash dash_of(LineStyle style) {
  return static_cast<Style::Dash>(static_cast<int>(style) % 4);
}

Box bounds_of(const Shape& shape) {
  Box box{shape.parts[0].points[0], shape.parts[0].points[0]};
  for (const Part& part : shape.parts) {
    const Vec2 reach{part.radius, part.radius};
    for (const Vec2 point : part.points)
      box = box.including(point - reach).including(point + reach);
  }
  return box;
}

}  // namespace

float height_of(double metres, const WorldLooks& world) {
  return as_float(metres * world.depth / WorldLooks::usual_depth);
}

void draw_solids(Frame& frame, const World& world, rays3d::WorldSolids& solids, Index object,
                 Color color) {
  if (!frame.may_be_3d() || solids.is_plain(object)) return;
  for (std::size_t part = 0; part < solids.part_count(object); ++part) {
    const Pose3 pose = solids.part_pose(object, part);
    for (Solid solid : solids.solids(object, part)) {
      if (!solid.is_visible) continue;
      if (solid.takes_object_color) solid.color = color;
      frame.add({.form = Form::solid,
                 .object = world.bodies().id[object],
                 .pose = pose,
                 .solid = &solid,
                 .rigid_part = part});
    }
  }
}

ObjectPainter::ObjectPainter(Frame& frame, const World& world, const WorldLooks& world_looks,
                             const ObjectLooks& looks, const rays3d::WorldSolids& solids, Index i,
                             std::vector<Vec2>& points)
    : frame_(frame),
      world_(world),
      bodies_(world.bodies()),
      world_plot_(world_looks.plot),
      looks_(looks),
      plot_(looks.plot),
      object_(world.object(i)),
      shape_(world.geometry().shape(i)),
      i_(i),
      points_(points),
      color_(plot_.obj_color.value_or(object_.color)),
      height_(solids.is_plain(i) ? height_of(solids.height(i), world_looks)
                                 : as_float(solids.base(i).position.z + solids.bounds(i).high.z -
                                            frame.view().ground)),
      views_(solids.is_plain(i) ? Style::Views::both : Style::Views::only_2d) {}

void ObjectPainter::body(const Sprite& sprite) {
  const Color color = with_opacity(color_, plot_.obj_alpha);
  const Style style{.fill = color,
                    .line = color,
                    .line_width = as_float(plot_.obj_linewidth),
                    .layer = as_float(plot_.obj_zorder.value_or(
                        bodies_.is(i_, flag::robot) ? robot_layer : obstacle_layer)),
                    .height = height_,
                    .solid = true,
                    .dash = dash_of(plot_.obj_linestyle),
                    .views = views_};
  const bool is_box = shape_.parts.size() == 1 && shape_.parts[0].points.size() == 4 &&
                      shape_.parts[0].form == Part::Form::polygon;
  // The default sprite must not hide a shape that it doesn't fit.
  if (sprite.form != Sprite::Form::none && (is_box || !looks_.description.empty())) {
    draw_sprite(frame_, sprite, bounds_of(shape_), bodies_.pose(i_),
                {.style = style, .object = bodies_.id[i_]});
  } else {
    outline(shape_, bodies_.position(i_), bodies_.heading(i_), style, "");
  }
}

void ObjectPainter::arrow() {
  const auto turns = [](Axis axis) { return axis == Axis::turn_rate || axis == Axis::steer; };
  const bool can_turn = i_ < bodies_.moving && object_.layout->driven &&
                        std::ranges::any_of(object_.layout->command, turns);
  if (!plot_.show_arrow.value_or(can_turn)) return;
  const Color color =
      with_opacity(plot_.arrow_color.value_or(world_plot_.ink(Ink::arrow)), plot_.arrow_alpha);
  constexpr double edge_darkening = 0.45, head_share = 0.2;
  constexpr float edge_width = 0.4F;  // pt
  const Vec2 from = bodies_.position(i_);
  add(Form::polygon,
      {.fill = color,
       .line = mix(color, {0, 0, 0, color.a}, edge_darkening),
       .line_width = edge_width,
       .layer = as_float(plot_.arrow_zorder),
       .height = height_,
       .views = views_},
      overlay::arrow_outline(from, from + plot_.arrow_length * bodies_.heading(i_),
                             head_share * plot_.arrow_width),
      "arrow");
}

void ObjectPainter::goals(Color halo) {
  if (std::isnan(bodies_.goal_x[i_]) ||
      !(plot_.show_goal || plot_.show_goals || plot_.show_goal_text))
    return;
  const Vec2 goal{bodies_.goal_x[i_], bodies_.goal_y[i_]};
  if (plot_.show_goal_text) label(goal, "G " + std::string(object_.name), 0, "goal label", halo);
  if (!plot_.show_goal && !plot_.show_goals) return;
  points_ = {goal};
  if (plot_.show_goals) {
    for (const Pose& waypoint : world_.waypoints(i_)) points_.push_back(waypoint.position());
  }
  const Box box = bounds_of(shape_);
  add(Form::discs,
      {.fill = with_opacity(plot_.goal_color.value_or(color_), plot_.goal_alpha),
       .layer = as_float(plot_.goal_zorder)},
      points_, "goal", (box.high.y - box.low.y) / 2);
}

void ObjectPainter::name(Color halo) {
  if (plot_.show_text) label(world_.center_of(i_), object_.name, height_, "label", halo);
}

void ObjectPainter::crash_mark() {
  constexpr double arm_share = 0.8;  // of its radius, along each axis
  const Vec2 middle = world_.center_of(i_);
  const double arm = arm_share * shape_.radius;
  const std::array ends{middle + Vec2{-arm, -arm}, middle + Vec2{arm, arm},
                        middle + Vec2{-arm, arm}, middle + Vec2{arm, -arm}};
  // A pale edge sets it off from a robot of any colour.
  for (const auto& [color, width] : {std::pair(rgb(0xFFFFFF), 3.5F), {trouble_color, 2.0F}})
    add(Form::segments,
        {.line = color, .line_width = width, .layer = status_layer, .height = height_}, ends,
        "crash");
}

void ObjectPainter::status(const Status& status, Color halo) {
  // It stands beside the robot, as the name is above and a battery's bar below.
  constexpr double gap = 0.1;          // m
  constexpr double size_share = 0.85;  // of its name's
  const Vec2 middle = world_.center_of(i_);
  const Color alarm = world_plot_.has_light_background() ? trouble_color : trouble_color_on_dark;
  frame_.add({.form = Form::text,
              .style = {.fill = status.is_trouble ? alarm : world_plot_.foreground(),
                        .line = halo,
                        .line_width = halo_width,
                        .layer = status_layer,
                        .height = height_},
              .points = std::array{middle + Vec2{shape_.radius + gap, -gap}},
              .size = size_share * plot_.text_size,
              .text = status.text,
              .object = bodies_.id[i_],
              .part = "status"});
}

void ObjectPainter::past(const Track& track) {
  const Box box = bounds_of(shape_);
  if (plot_.history.show_trajectory) {
    points_.clear();
    for (const Pose& pose :
         track.path.last(static_cast<std::size_t>(plot_.history.keep_traj_length)))
      points_.push_back(pose.position());
    points_.push_back(bodies_.position(i_));
    add(Form::polyline,
        {.line = with_opacity(plot_.traj_color.value_or(color_), plot_.traj_alpha),
         .line_width = as_float(plot_.traj_width.value_or(box.high.y - box.low.y)),
         .layer = as_float(plot_.traj_zorder),
         .width_in_metres = true,
         .dash = dash_of(plot_.traj_style)},
        points_, "trajectory");
  }
  if (plot_.history.show_trail) trail(track);
}

void ObjectPainter::trail(const Track& track) {
  const Box box = bounds_of(shape_);
  const std::array corners = box.corners();
  const Part circle{Part::Form::disc, {&shape_.center, 1}, shape_.radius},
      rectangle{Part::Form::polygon, corners};
  Shape shape = shape_;
  if (plot_.trail_type == ObjectPlot::TrailType::circle) shape = {{&circle, 1}};
  if (plot_.trail_type == ObjectPlot::TrailType::rectangle) shape = {{&rectangle, 1}};
  const Style style{
      .fill = plot_.trail_fill ? with_opacity(plot_.trail_color.value_or(color_), plot_.trail_alpha)
                               : no_color,
      .line = with_opacity(plot_.trail_edgecolor.value_or(color_), plot_.trail_alpha),
      .line_width = as_float(plot_.trail_linewidth),
      .layer = as_float(plot_.trail_zorder)};
  for (const Pose& pose :
       track.trail.last(static_cast<std::size_t>(plot_.history.keep_trail_length)))
    outline(shape, pose.position(), direction(pose.theta), style, "trail");
}

void ObjectPainter::field_of_view() {
  if (!plot_.show_fov) return;
  // The object's own keys go before what its first sensor covers.
  const auto own = world_.keys<SectorKeys>(i_);
  std::optional<double> angle = own.fov, reach = own.fov_radius;
  for (std::size_t slot = 0; slot < object_.sensor_count; ++slot) {
    const auto stated = world_.sensor(i_, slot).values<double>(view::channel);
    if (stated.size() < view::size) continue;
    angle = angle.value_or(stated[view::angle]);
    reach = reach.value_or(stated[view::range_max]);
  }
  if (!angle || !reach) return;
  constexpr int pieces = 64;
  constexpr double rounding = 0.01;  // rad; files write a full turn with two decimals
  const Vec2 apex = bodies_.position(i_);
  points_.assign(*angle < 2 * pi - rounding ? 1 : 0, apex);
  for (int k = 0; k <= pieces; ++k)
    points_.push_back(
        apex + *reach * direction(bodies_.theta[i_] + std::min(*angle, 2 * pi) *
                                                          (static_cast<double>(k) / pieces - 0.5)));
  add(Form::polygon,
      {.fill = with_opacity(plot_.fov_color.value_or(world_plot_.ink(Ink::fov)), plot_.fov_alpha),
       .line = with_opacity(plot_.fov_edge_color.value_or(world_plot_.ink(Ink::fov_edge)),
                            plot_.fov_alpha),
       .layer = as_float(plot_.fov_zorder)},
      points_, "field of view");
}

void ObjectPainter::add(Form form, const Style& style, std::span<const Vec2> points,
                        std::string_view part, double size, std::string_view text) {
  frame_.add({.form = form,
              .style = style,
              .points = points,
              .size = size,
              .text = text,
              .object = bodies_.id[i_],
              .part = part});
}

void ObjectPainter::outline(const Shape& shape, Vec2 position, Vec2 heading, Style style,
                            std::string_view part_name) {
  constexpr std::array forms{Form::discs, Form::polygon, Form::polyline};
  for (const Part& part : shape.parts) {
    points_.clear();
    for (const Vec2 point : part.points) points_.push_back(position + rotate(point, heading));
    if (part.form == Part::Form::polyline)
      style.line_width *= 1.5F;  // the line is all there is of it
    add(forms.at(static_cast<std::size_t>(part.form)), style, points_, part_name, part.radius);
  }
}

void ObjectPainter::label(Vec2 place, std::string_view text, float height, std::string_view part,
                          Color halo) {
  constexpr double gap = 0.1;  // m from the body
  const auto [dx, dy] =
      plot_.text_position.value_or(std::array{-shape_.radius - gap, shape_.radius + gap});
  // A colour that the user has chosen may be the background's own, to show on a dark body.
  if (plot_.text_color) halo = no_color;
  add(Form::text,
      {.fill = with_opacity(plot_.text_color.value_or(world_plot_.foreground()), plot_.text_alpha),
       .line = with_opacity(halo, plot_.text_alpha),
       .line_width = halo_width,
       .layer = as_float(plot_.text_zorder),
       .height = height},
      std::array{place + Vec2{dx, dy}}, part, plot_.text_size, text);
}

}  // namespace painting
