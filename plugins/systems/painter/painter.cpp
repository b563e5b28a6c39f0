// Draws what every world has: the map, and each object as its `plot` keys say.
#include <fmt/core.h>

#include <unordered_map>

#include "object_painter.hpp"

namespace painting {
namespace {

/// Joins the edges round a grid's cells into closed rings, parted by `pen_up`.
std::vector<Vec2> trace_rings(std::vector<Wall> edges) {
  const auto start_of = [](const Wall& edge) { return std::pair(edge.a.x, edge.a.y); };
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

class Painter {
 public:
  void build(Setup& setup) { objects_ = &setup.members(); }
  void reset(World&) { solids_.forget_bodies(); }

  void paint(const World& world, Frame& frame) {
    solids_.update(world);
    if (revision_ != world.revision()) read_keys(world);
    frame.set_view(view_of(world, frame.view()));
    paint_map(world, frame);
    paint_objects(world, frame);
  }

 private:
  void read_keys(const World& world) {
    world_looks_ = world.keys<WorldLooks>();
    looks_.update(world, *objects_);
    sprites_.clear();
    map_ = nobody;
    for (const Index i : *objects_) {
      if (world.bodies().is(i, flag::map)) map_ = i;
      if (sprites_.contains(&looks_[i])) continue;
      sprites_[&looks_[i]] =
          choose_sprite(looks_[i].description, world.bodies().flags[i], world.object(i).layout);
    }
    halo_ = choose_halo();
    revision_ = world.revision();
  }

  /// In a crowd of labels, halos would hide the robots, and take most of the time for a picture.
  Color choose_halo() const {
    constexpr std::ptrdiff_t most_labelled = 30;
    const auto is_labelled = [&](Index i) {
      const ObjectPlot& plot = looks_[i].plot;
      return plot.show_text || plot.show_goal_text || plot.show_status == true;
    };
    const bool is_crowded = std::ranges::count_if(*objects_, is_labelled) > most_labelled;
    return is_crowded ? no_color : world_looks_.plot.background;
  }

  void trace_map(const Geometry& geometry) {
    std::vector<Wall> round_cells;
    map_lines_.clear();
    geometry.map_outline([&](const Wall& edge) {
      if (edge.two_sided) map_lines_.insert(map_lines_.end(), {edge.a, edge.b});
      else round_cells.push_back(edge);
    });
    map_rings_ = trace_rings(std::move(round_cells));
    map_revision_ = geometry.revision();
  }

  void paint_map(const World& world, Frame& frame) {
    constexpr float just_over_obstacles = 1.01F;
    if (map_ == nobody) return;
    if (map_revision_ != world.geometry().revision()) trace_map(world.geometry());
    const ObjectId id = world.bodies().id[map_];
    const Color color = world_looks_.obstacle_color();
    Style style{.fill = color,
                .layer = just_over_obstacles,
                .height = height_of(solids_.height(map_), world_looks_),
                .solid = true,
                .views = solids_.is_plain(map_) ? Style::Views::both : Style::Views::only_2d};
    draw_solids(frame, world, solids_, map_, color);
    frame.add(
        {.form = Primitive::Form::polygon, .style = style, .points = map_rings_, .object = id});
    style.line = color;
    style.line_width = 2;
    frame.add(
        {.form = Primitive::Form::segments, .style = style, .points = map_lines_, .object = id});
  }

  void paint_objects(const World& world, Frame& frame) {
    const Bodies& bodies = world.bodies();
    const Trails* const trails = world.service<Trails>();
    const Statuses& statuses = *world.service<Statuses>();
    labels_.clear();
    // Within a layer, every body covers every mark on the floor.
    for (const Index i : world.in_id_order()) {
      if (i == map_) continue;
      ObjectPainter painter(frame, world, world_looks_, looks_[i], solids_, i, points_);
      if (const Track* const track = trails != nullptr ? trails->find(bodies.id[i]) : nullptr)
        painter.past(*track);
      painter.field_of_view();
      painter.goals(halo_);
    }
    for (const Index i : world.in_id_order()) {
      const ObjectPlot& plot = looks_[i].plot;
      const ObjectInfo object = world.object(i);
      const Color color = plot.obj_color.value_or(object.color);
      const Bounds3 bounds = solids_.bounds(i);
      const Status status = bodies.is(i, flag::robot) ? statuses.of(i) : Status();
      frame.list_object({bodies.id[i], bodies.flags[i], color, object.name,
                         solids_.base(i).to_world(bounds.middle()), length3(bounds.size()) / 2,
                         status.text, status.is_trouble});
      if (i == map_) continue;
      if (!plot.show_sensor) frame.hide_sensors(i);
      ObjectPainter painter(frame, world, world_looks_, looks_[i], solids_, i, points_);
      painter.body(sprites_.at(&looks_[i]));
      draw_solids(frame, world, solids_, i, with_opacity(color, plot.obj_alpha));
      painter.arrow();
      painter.name(halo_);
      if (status.activity == "crashed") painter.crash_mark();
      if (status.text.empty() || plot.show_status == false) continue;
      if (plot.show_status ||
          (status.is_trouble && claim_label(world.extent(), bodies.position(i))))
        painter.status(status, halo_);
    }
  }

  /// Whether there is room for one more label that nobody has asked for.
  bool claim_label(Box extent, Vec2 place) {
    constexpr std::size_t most = 12;
    const double side = std::max(extent.size().x, extent.size().y);
    const auto is_in_the_way =
        [&](Vec2 other) {  // about a label's size, when all the world is shown
          return std::abs(other.x - place.x) < side / 4 && std::abs(other.y - place.y) < side / 40;
        };
    if (labels_.size() == most || std::ranges::any_of(labels_, is_in_the_way)) return false;
    labels_.push_back(place);
    return true;
  }

  View view_of(const World& world, View view) {
    const WorldPlot& plot = world_looks_.plot;
    title_ = plot.title.empty() ? time_and_status(world.clock(), view.status) : plot.title;
    if (plot.show_title) view.title = title_;
    view.pixels = plot.figure_pixels;
    view.background = plot.background;
    view.with_axes = !plot.no_axis;
    view.tight = plot.tight;
    view.in_3d = plot.view == WorldPlot::Projection::solid;
    if (const Node* const saved = node_of(plot.saved_figure)) {
      if (const Node* const dpi = saved->find("dpi")) view.dpi = dpi->number().value_or(view.dpi);
    }
    if (const Node* const viewpoint = node_of(plot.viewpoint))
      view.center = place_of(world, *viewpoint);
    view.with_contacts = plot.show_contacts;
    aim_camera(world, view);
    return view;
  }

  void aim_camera(const World& world, View& view) const {
    constexpr double degree = pi / 180, chasing_elevation = 20 * degree;
    const CameraKeys& keys = world_looks_.plot.camera;
    const Node* const viewpoint = node_of(world_looks_.plot.viewpoint);
    const Index followed =
        viewpoint != nullptr && viewpoint->is_scalar() ? world.find(viewpoint->text) : nobody;
    const Index carrier = keys.through.empty() ? nobody : world.find(keys.through);
    if (followed != nobody) view.followed = world.bodies().id[followed];
    if (carrier != nobody) view.seen_through = world.bodies().id[carrier];

    Orbit& orbit = view.orbit;
    if (keys.target) orbit.target = Vec3{(*keys.target)[0], (*keys.target)[1], (*keys.target)[2]};
    orbit.distance = keys.distance;
    if (keys.azimuth) orbit.azimuth = *keys.azimuth * degree;
    if (keys.chase && followed != nobody) {
      orbit.azimuth = pi / 2 - world.bodies().theta[followed] + keys.azimuth.value_or(0) * degree;
      orbit.elevation = chasing_elevation;
    }
    if (keys.elevation) orbit.elevation = *keys.elevation * degree;
  }

  static std::string time_and_status(const Clock& clock, std::string_view status) {
    const int decimals = clock.dt < 0.1 ? 2 : 1;
    const std::string time = fmt::format("{:.{}f} s", clock.time, decimals);
    return status.empty() || status == "None" ? time : fmt::format("{}  ·  {}", time, status);
  }

  /// Of `[x, y]`, or of the object with that name.
  static std::optional<Vec2> place_of(const World& world, const Node& viewpoint) {
    if (viewpoint.size() == 2 && viewpoint.is_list_of_numbers())
      return Vec2{viewpoint.items[0]->number().value_or(0),
                  viewpoint.items[1]->number().value_or(0)};
    const Index followed = world.find(viewpoint.text);
    if (followed == nobody) return std::nullopt;
    return world.bodies().position(followed);
  }

  const std::span<const Index>* objects_ = nullptr;
  std::uint64_t revision_ = 0;
  WorldLooks world_looks_;
  Color halo_ = no_color;  // round the letters of labels
  KeyRows<ObjectLooks> looks_;
  rays3d::WorldSolids solids_;
  std::unordered_map<const ObjectLooks*, Sprite> sprites_;
  Index map_ = nobody;
  std::optional<std::uint64_t> map_revision_;
  std::vector<Vec2> map_rings_, map_lines_, points_, labels_;
  std::string title_;
};

}  // namespace
}  // namespace painting

PADDOCK_EXPORT(paddock::system<painting::Painter>(
                   "painter",
                   "Draws the map and the objects; starts automatically with the first picture")
                   .also_named(paddock::alias::for_painting),
               paddock::system<painting::Trails>(
                   "trails",
                   "Remembers where objects have been, for show_trajectory and show_trail"))
