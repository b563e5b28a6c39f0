// A shape that owns its points, with all that is worked out from them once.
#pragma once

#include <memory>

#include "geometry/edge_tree.hpp"
#include "geometry/sightlines.hpp"

namespace paddock::core {

struct OwnedPart {
  Part::Form form = Part::Form::disc;
  std::vector<Vec2> points;
  double radius = 0;
};

class Figure {
 public:
  /// A body. Polygons may wind either way, but must be simple.
  explicit Figure(std::vector<OwnedPart> parts);
  /// A map: occupied cells that `layout` describes, and lines of zero width.
  Figure(Grid layout, std::vector<std::uint8_t> cells, std::span<const Edge> walls);

  Figure(const Figure&) = delete;
  Figure& operator=(const Figure&) = delete;

  const Shape& shape() const { return shape_; }
  /// Null if the edges are few enough to try them all.
  const EdgeTree* edges() const { return edges_.get(); }
  const Outline& outline() const { return outline_; }
  const Grid& grid() const { return grid_; }
  std::span<const Edge> walls() const { return walls_; }
  /// Both are null unless it is a map with cells.
  const MapCells* map_cells() const { return map_cells_.get(); }
  SightlinesByRange* sightlines() const { return sightlines_.get(); }
  /// The furthest that turning by one radian moves its outline, in m; 0 for a centred disc.
  double lever() const { return lever_; }

  std::shared_ptr<const Scenery> scenery;  // of a map that has a third dimension

 private:
  void cut_into_pieces();

  std::vector<OwnedPart> owned_;
  std::vector<Part> parts_;
  std::vector<std::uint8_t> cells_;
  std::vector<Edge> walls_;
  std::unique_ptr<const EdgeTree> edges_;
  Shape shape_;
  Grid grid_;
  Outline outline_;
  double lever_ = 0;
  std::unique_ptr<const MapCells> map_cells_;
  std::unique_ptr<SightlinesByRange> sightlines_;
};

double lever_of(const Shape& shape);

}  // namespace paddock::core
