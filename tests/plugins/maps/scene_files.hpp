// Small SDF files, and questions about the scene that they become.
#pragma once

#include "support/files.hpp"
#include "support/worlds.hpp"

namespace test::scene_files {

inline std::string scene_world(const std::string& path, const std::string& keys = "") {
  return fmt::format("world: {{obstacle_map: {{name: scene, path: '{}', {}}}}}\n", path, keys);
}

inline std::span<const Solid> solids_of(const World& world) {
  return world.geometry().scenery().solids;
}

inline bool is_occupied(const World& world, Vec2 place) {
  const Grid& grid = world.geometry().grid();
  const Vec2 from = place - grid.extent.low;
  if (std::min(from.x, from.y) < 0) return false;
  const auto column = static_cast<std::size_t>(from.x / grid.cell_size().x);
  const auto row = static_cast<std::size_t>(from.y / grid.cell_size().y);
  return column < grid.columns && row < grid.rows && grid.cells[row * grid.columns + column] != 0;
}

inline std::ptrdiff_t occupied_cells(const World& world) {
  return std::ranges::count(world.geometry().grid().cells, Grid::occupied);
}

inline std::string sdf(const std::string& inside, const std::string& version = "1.9") {
  return fmt::format("<sdf version='{}'>{}</sdf>", version, inside);
}
inline std::string sdf_world(const std::string& inside, const std::string& version = "1.9") {
  return sdf("<world name='w'>" + inside + "</world>", version);
}
inline std::string box(const std::string& size) { return "<box><size>" + size + "</size></box>"; }
inline std::string mesh(const std::string& uri, const std::string& more = "") {
  return "<mesh><uri>" + uri + "</uri>" + more + "</mesh>";
}
/// Its solid is NAME::l::c.
inline std::string model(const std::string& name, const std::string& pose,
                         const std::string& geometry) {
  return fmt::format(
      "<model name='{}'><pose>{}</pose><link name='l'><collision name='c'><geometry>{}</geometry>"
      "</collision></link></model>",
      name, pose, geometry);
}
inline std::string include(const std::string& uri, const std::string& more = "") {
  return "<include><uri>" + uri + "</uri>" + more + "</include>";
}

/// A cube from -1 to 1, whose last face is its top.
inline const std::string cube_obj =
    "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"
    "f 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 5 6 7 8\n";

}  // namespace test::scene_files
