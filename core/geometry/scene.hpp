// The geometry service: a shared layer for what stands still, and one rebuilt for what moves.
#pragma once

#include <memory>
#include <unordered_map>

#include "geometry/distance.hpp"
#include "geometry/figure.hpp"
#include "geometry/rays.hpp"
#include "paddock/approaches.hpp"

namespace paddock::core {

/// The objects that never move. Clones share it, and a world that edits one makes a new one.
struct StaticScene {
  Layer layer;
  std::optional<Layer> beside_cells;  // the same without the map's cells, if it has any
  Index map = nobody;
  std::uint64_t revision = 0;
  std::vector<Index> overlapping;  // those that touch another of them, in order
};

inline Placed place(const Figure& figure, Vec2 position, Vec2 heading) {
  return {
      .shape = &figure.shape(), .position = position, .heading = heading, .edges = figure.edges()};
}

class Scene final : public Geometry, public Approaches {
 public:
  /// Gets an object that may be in reach, placed where it stands; for the map, just its nearby
  /// edges. Returns false to end the search.
  using Visitor = FunctionRef<bool(Index, const Placed&)>;

  /// `bodies` and the figures must outlive the scene. The static scene is made if none is given.
  Scene(const Bodies& bodies, std::vector<const Figure*> figures,
        std::shared_ptr<const StaticScene> static_scene);

  /// Follows the moving objects to their new poses.
  void update() { moving_.place(bodies_); }

  const Bodies& bodies() const { return bodies_; }
  const Figure& figure(Index object) const { return *figures_[object]; }
  const std::shared_ptr<const StaticScene>& static_scene() const { return static_scene_; }
  const Layer& moving() const { return moving_; }
  Placed placed(Index object) const {
    return place(*figures_[object], bodies_.position(object), bodies_.heading(object));
  }

  /// Each visits every object that is within `reach` of `point`, once.
  bool visit_fixed(Vec2 point, double reach, Filter filter, Visitor visit) const {
    return visit_layer(static_scene_->layer, static_scene_->map, point, reach, filter, visit);
  }
  bool visit_moving(Vec2 point, double reach, Filter filter, Visitor visit) const {
    return (filter.skip & flag::mobile) != 0 ||
           visit_layer(moving_, nobody, point, reach, filter, visit);
  }

  void cast(const Fan& fan, std::span<const Viewpoint> from, Table<float> ranges,
            Table<Index> hits) const noexcept override;
  void overlaps(const Shape& shape, Pose pose, Filter filter,
                FunctionRef<bool(Index)> visit) const noexcept override;
  Hit sweep(const Shape& shape, Pose from, Pose to, Filter filter) const noexcept override;
  void neighbors(Vec2 point, double distance, Filter filter,
                 FunctionRef<void(Index)> visit) const noexcept override;
  std::size_t gather(Vec2 point, double distance, Filter filter, std::span<Index> found,
                     std::span<float> squares) const noexcept override;
  void sort_by_place(std::span<Index> moving) const noexcept override;
  void walls(Vec2 point, double distance, Filter filter,
             FunctionRef<void(const Wall&)> visit) const noexcept override;
  Clearance clearance(const Shape& shape, Pose pose, double limit,
                      Filter filter) const noexcept override;
  const Shape& shape(Index object) const noexcept override { return figures_[object]->shape(); }
  const Grid& grid() const noexcept override;
  const Scenery& scenery() const noexcept override;
  void map_outline(FunctionRef<void(const Wall&)> visit) const noexcept override;
  std::uint64_t revision() const noexcept override { return static_scene_->revision; }
  Clearance closest_approach(Index object, const Moves& moves, double limit,
                             Filter filter) const noexcept override;

 private:
  /// A query's shape, with its edge tree if it is one of the scene's or a padded copy of one.
  Placed place_query(const Shape& shape, Pose pose) const;
  void make_static_scene();
  RayQuery ray_query(const Fan& fan, std::span<const Viewpoint> from, std::uint32_t skipped_tags,
                     Table<float> ranges, Table<Index> hits) const;
  bool visit_layer(const Layer& layer, Index map, Vec2 point, double reach, Filter filter,
                   Visitor visit) const;
  void visit_compounds(Vec2 point, double reach, Filter filter,
                       FunctionRef<void(Index)> visit) const;
  void recast_from_inside_compound(const Fan& fan, const Viewpoint& view, std::span<float> ranges,
                                   Index* hits) const;

  const Bodies& bodies_;
  std::vector<const Figure*> figures_;
  std::shared_ptr<const StaticScene> static_scene_;
  Layer moving_;
  std::unordered_map<const Vec2*, const Figure*> detailed_;  // with an edge tree, by first point
};

}  // namespace paddock::core
