#include "view/painter.hpp"

#include <filesystem>

#include "paddock/overlay.hpp"
#include "view/sprites.hpp"

namespace paddock::core {
namespace {

using Form = Primitive::Form;

float as_float(double value) { return static_cast<float>(value); }
Style::Dash dash_of(LineStyle style) {
  return static_cast<Style::Dash>(static_cast<int>(style) % 4);
}

/// `metres` is the height in a world of the default depth.
float height_of(double metres, const WorldKeys& world) {
  return as_float(metres * world.depth / 10);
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

class ObjectPainter {
 public:
  ObjectPainter(Frame& frame, const World& world, const WorldKeys& keys, const Object& object,
                Index i, std::vector<Vec2>& points)
      : frame_(frame),
        world_(world),
        bodies_(world.bodies()),
        keys_(keys),
        object_(object),
        plot_(object.blueprint->keys.plot),
        shape_(object.figure->shape()),
        i_(i),
        points_(points),
        color_(plot_.obj_color.value_or(object.color)),
        height_(height_of(bodies_.is(i, flag::fixed) ? 0.8
                          : shape_.radius < 0.6      ? 0.3
                                                     : 1,
                          keys)) {}

  void body() {
    const Color color = with_opacity(color_, plot_.obj_alpha);
    const Style style{
        .fill = color,
        .line = color,
        .line_width = as_float(plot_.obj_linewidth),
        .layer = as_float(plot_.obj_zorder.value_or(bodies_.is(i_, flag::robot) ? 3 : 1)),
        .height = height_,
        .solid = true,
        .dash = dash_of(plot_.obj_linestyle)};
    const Sprite& sprite = object_.blueprint->sprite;
    const bool is_box = shape_.parts.size() == 1 && shape_.parts[0].points.size() == 4 &&
                        shape_.parts[0].form == Part::Form::polygon;
    // The default sprite must not hide a shape that it doesn't fit.
    if (sprite.form != Sprite::Form::none &&
        (is_box || !object_.blueprint->keys.description.empty())) {
      draw_sprite(frame_, sprite, bounds_of(shape_), bodies_.pose(i_),
                  {.style = style, .object = object_.id});
    } else {
      outline(shape_, bodies_.position(i_), bodies_.heading(i_), style, "");
    }
  }

  void arrow() {
    const Blueprint& blueprint = *object_.blueprint;
    const auto turns = [](Axis axis) { return axis == Axis::turn_rate || axis == Axis::steer; };
    if (!plot_.show_arrow.value_or(
            blueprint.moves() && blueprint.kinematics->descriptor().layout.driven &&
            std::ranges::any_of(blueprint.kinematics->descriptor().layout.command, turns)))
      return;
    const Color color =
        with_opacity(plot_.arrow_color.value_or(keys_.plot.ink(Ink::arrow)), plot_.arrow_alpha);
    const Vec2 from = bodies_.position(i_);
    add(Form::polygon,
        {.fill = color,
         .line = mix(color, {0, 0, 0, color.a}, 0.45),
         .line_width = 0.4F,
         .layer = as_float(plot_.arrow_zorder),
         .height = height_},
        overlay::arrow_outline(from, from + plot_.arrow_length * bodies_.heading(i_),
                               plot_.arrow_width / 5),
        "arrow");
  }

  void goals(std::span<const Pose> waypoints) {
    if (std::isnan(bodies_.goal_x[i_]) ||
        !(plot_.show_goal || plot_.show_goals || plot_.show_goal_text))
      return;
    const Vec2 goal{bodies_.goal_x[i_], bodies_.goal_y[i_]};
    if (plot_.show_goal_text) label(goal, "G " + object_.name, 0, "goal label");
    if (!plot_.show_goal && !plot_.show_goals) return;
    points_ = {goal};
    for (const Pose& waypoint : waypoints.first(plot_.show_goals ? waypoints.size() : 0))
      points_.push_back(waypoint.position());
    const Box box = bounds_of(shape_);
    add(Form::discs,
        {.fill = with_opacity(plot_.goal_color.value_or(color_), plot_.goal_alpha),
         .layer = as_float(plot_.goal_zorder)},
        points_, "goal", (box.high.y - box.low.y) / 2);
  }

  void name() {
    if (plot_.show_text)
      label(bodies_.position(i_) + rotate(shape_.center, bodies_.heading(i_)), object_.name,
            height_, "label");
  }

  void past(const History::Track& track) {
    const Box box = bounds_of(shape_);
    if (plot_.show_trajectory) {
      points_.clear();
      for (const Pose& pose : track.path.last(static_cast<std::size_t>(plot_.keep_traj_length)))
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
    if (!plot_.show_trail) return;
    const std::array corners = box.corners();
    const Part circle{Part::Form::disc, {&shape_.center, 1}, shape_.radius},
        rectangle{Part::Form::polygon, corners};
    const Shape shape = plot_.trail_type == ObjectPlot::TrailType::circle ? Shape{{&circle, 1}}
                        : plot_.trail_type == ObjectPlot::TrailType::rectangle
                            ? Shape{{&rectangle, 1}}
                            : shape_;
    const Style style{
        .fill = plot_.trail_fill
                    ? with_opacity(plot_.trail_color.value_or(color_), plot_.trail_alpha)
                    : no_color,
        .line = with_opacity(plot_.trail_edgecolor.value_or(color_), plot_.trail_alpha),
        .line_width = as_float(plot_.trail_linewidth),
        .layer = as_float(plot_.trail_zorder)};
    for (const Pose& pose : track.trail.last(static_cast<std::size_t>(plot_.keep_trail_length)))
      outline(shape, pose.position(), direction(pose.theta), style, "trail");
  }

  void field_of_view() {
    if (!plot_.show_fov) return;
    std::optional<double> angle = object_.blueprint->keys.fov,
                          reach = object_.blueprint->keys.fov_radius;
    for (std::size_t slot = 0; slot < object_.blueprint->sensors.size(); ++slot) {
      const auto stated = world_.sensor(i_, slot).values<double>(view::channel);
      if (stated.size() < view::size) continue;
      angle = angle.value_or(stated[view::angle]);
      reach = reach.value_or(stated[view::range_max]);
    }
    if (!angle || !reach) return;
    constexpr int pieces = 64;
    const Vec2 apex = bodies_.position(i_);
    points_.assign(*angle < 2 * pi - 0.01 ? 1 : 0, apex);
    for (int k = 0; k <= pieces; ++k)
      points_.push_back(apex + *reach * direction(bodies_.theta[i_] +
                                                  std::min(*angle, 2 * pi) *
                                                      (static_cast<double>(k) / pieces - 0.5)));
    add(Form::polygon,
        {.fill = with_opacity(plot_.fov_color.value_or(keys_.plot.ink(Ink::fov)), plot_.fov_alpha),
         .line = with_opacity(plot_.fov_edge_color.value_or(keys_.plot.ink(Ink::fov_edge)),
                              plot_.fov_alpha),
         .layer = as_float(plot_.fov_zorder)},
        points_, "field of view");
  }

 private:
  void add(Form form, const Style& style, std::span<const Vec2> points, std::string_view part,
           double size = 0, std::string_view text = {}) {
    frame_.add({.form = form,
                .style = style,
                .points = points,
                .size = size,
                .text = text,
                .object = object_.id,
                .part = part});
  }

  void outline(const Shape& shape, Vec2 position, Vec2 heading, Style style,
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

  void label(Vec2 place, std::string_view text, float height, std::string_view part) {
    const auto [dx, dy] =
        plot_.text_position.value_or(std::array{-shape_.radius - 0.1, shape_.radius + 0.1});
    add(Form::text,
        {.fill = with_opacity(plot_.text_color.value_or(keys_.plot.foreground()), plot_.text_alpha),
         .layer = as_float(plot_.text_zorder),
         .height = height},
        std::array{place + Vec2{dx, dy}}, part, plot_.text_size, text);
  }

  Frame& frame_;
  const World& world_;
  const Bodies& bodies_;
  const WorldKeys& keys_;
  const Object& object_;
  const ObjectPlot& plot_;
  const Shape& shape_;
  Index i_;
  std::vector<Vec2>& points_;
  Color color_;
  float height_;
};

/// Joins a grid's boundary into closed rings, parted by `pen_up`.
std::vector<Vec2> trace_rings(const Grid& grid) {
  std::vector<Edge> edges = trace_boundary(grid);
  const auto start_of = [](const Edge& edge) { return std::pair(edge.a.x, edge.a.y); };
  std::ranges::stable_sort(edges, {}, start_of);
  std::vector<bool> used(edges.size());
  std::vector<Vec2> rings;
  for (std::size_t first = 0; first < edges.size(); ++first) {
    if (used[first]) continue;
    if (!rings.empty()) rings.push_back(pen_up);
    for (std::size_t k = first; !used[k];) {
      used[k] = true;
      rings.push_back(edges[k].a);
      const Vec2 end = edges[k].b;
      k = static_cast<std::size_t>(
          std::ranges::lower_bound(edges, std::pair(end.x, end.y), {}, start_of) - edges.begin());
      if (used[k] && k + 1 < edges.size() && edges[k + 1].a == end)
        ++k;  // two cells meet at a corner
    }
  }
  return rings;
}

}  // namespace

void paint_objects(FrameStore& frame, const World& world, const Model& model, const State& state,
                   const History& history) {
  std::vector<Vec2> points;
  const auto for_each = [&](const auto& paint) {
    for (const Index i : model.in_id_order) {
      const Object& object = model.objects[i];
      if (!object.is_map())
        paint(ObjectPainter(frame, world, model.settings->world, object, i, points), object, i);
    }
  };
  // Within a layer, every body covers every mark on the floor.
  for_each([&](ObjectPainter painter, const Object& object, Index i) {
    if (const History::Track* const track = history.find(object.id)) painter.past(*track);
    painter.field_of_view();
    painter.goals(state.waypoints[i]);
  });
  for_each([&](ObjectPainter painter, const Object&, Index) {
    painter.body();
    painter.arrow();
    painter.name();
  });
  for (const Index i : model.in_id_order) {
    const Object& object = model.objects[i];
    frame.add_object({object.id, state.flags[i],
                      object.blueprint->keys.plot.obj_color.value_or(object.color), object.name});
  }
}

void paint_map(FrameStore& frame, const Object& map, const WorldKeys& world) {
  Style style{.fill = map.color, .layer = 1.01F, .height = height_of(1, world), .solid = true};
  if (!map.figure->grid().cells.empty())
    frame.add({.form = Form::polygon,
               .style = style,
               .points = trace_rings(map.figure->grid()),
               .object = map.id});
  std::vector<Vec2> ends;
  for (const Edge& wall : map.figure->walls()) ends.insert(ends.end(), {wall.a, wall.b});
  style.line = map.color;
  style.line_width = 2;
  frame.add({.form = Form::segments, .style = style, .points = ends, .object = map.id});
}

void frame_picture(FrameStore& frame, const Simulation& world, const Model& model) {
  const WorldKeys& keys = model.settings->world;
  const WorldPlot& plot = keys.plot;
  const Clock& clock = world.clock();
  frame.step = clock.step;
  frame.time = clock.time;
  frame.interval = static_cast<double>(keys.steps_between_frames()) * clock.dt;
  frame.extent = keys.extent();
  frame.name = frame.keep(
      keys.name.empty() ? std::filesystem::path(model.origin->path).stem().string() : keys.name);
  const std::string_view status = world.status() == "None" ? "" : world.status();
  const std::string title = fmt::format("{:.{}f} s{}{}", clock.time, clock.dt < 0.1 ? 2 : 1,
                                        status.empty() ? "" : "  ·  ", status);
  frame.title = frame.keep(!plot.show_title ? "" : plot.title.empty() ? title : plot.title);
  frame.pixels = plot.figure_pixels;
  frame.dpi = model.settings->dpi;
  frame.zoom_factor = model.settings->gui.mouse.zoom_factor;
  frame.background = plot.background;
  frame.with_axes = !plot.no_axis;
  frame.tight = plot.tight;
  frame.in_3d = plot.view == WorldPlot::View::solid;
  frame.center.reset();
  const Node* const viewpoint = node_of(plot.viewpoint);
  if (viewpoint == nullptr) return;
  if (viewpoint->size() == 2 && viewpoint->is_list_of_numbers()) {
    frame.center =
        Vec2{viewpoint->items[0]->number().value_or(0), viewpoint->items[1]->number().value_or(0)};
  } else if (const Index followed = world.find(viewpoint->text); followed != nobody) {
    frame.center = world.bodies().position(followed);
  }
}

}  // namespace paddock::core
