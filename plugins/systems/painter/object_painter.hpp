// Draws one object as its `plot` keys say.
#pragma once

#include <paddock/status.hpp>
#include "../../rays3d/world_solids.hpp"
#include "trails.hpp"

namespace painting {

/// `metres` is the height in a world of the default depth.
float height_of(double metres, const WorldLooks& world);

/// For the 3D view: the solids of an object or a map that is more than a raised outline.
void draw_solids(Frame& frame, const World& world, rays3d::WorldSolids& solids, Index object,
                 Color color);

class ObjectPainter {
 public:
  /// `points` is memory to work in.
  ObjectPainter(Frame& frame, const World& world, const WorldLooks& world_looks,
                const ObjectLooks& looks, const rays3d::WorldSolids& solids, Index i,
                std::vector<Vec2>& points);

  // Marks on the floor.
  void past(const Track& track);
  void field_of_view();
  void goals(Color halo);

  void body(const Sprite& sprite);
  void arrow();
  void name(Color halo);
  void crash_mark();
  void status(const Status& status, Color halo);

 private:
  void add(Primitive::Form form, const Style& style, std::span<const Vec2> points,
           std::string_view part, double size = 0, std::string_view text = {});
  void outline(const Shape& shape, Vec2 position, Vec2 heading, Style style,
               std::string_view part_name);
  void label(Vec2 place, std::string_view text, float height, std::string_view part, Color halo);
  void trail(const Track& track);

  Frame& frame_;
  const World& world_;
  const Bodies& bodies_;
  const WorldPlot& world_plot_;
  const ObjectLooks& looks_;
  const ObjectPlot& plot_;
  const ObjectInfo object_;
  const Shape& shape_;
  Index i_;
  std::vector<Vec2>& points_;
  Color color_;
  float height_;        // m, of its top above the floor
  Style::Views views_;  // that show its flat body
};

}  // namespace painting
