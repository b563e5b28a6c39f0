#include <Eigen/Geometry>
#include <paddock/sdk.hpp>
#include <paddock/text.hpp>

#include "scene/mesh_file.hpp"

namespace {

using namespace paddock;
using Eigen::Vector2d;
using Eigen::Vector3d;
using Segment = std::array<Vector2d, 2>;

struct Mesh {
  enum class Up { y, z };
  InputFile path;
  double height = 0.5, resolution = 0.05, scale = 1;
  std::optional<Up> up;

  static constexpr std::array params{
      param<&Mesh::path>("path", "A glTF, OBJ, PLY, STL or other 3D file").required(),
      param<&Mesh::height>("height",
                           "Height of the cross-section, in the scene's coordinates after scaling")
          .in("m"),
      param<&Mesh::resolution>("resolution", "Size of a cell").in("m").at_least(1e-6),
      param<&Mesh::scale>("scale", "Length in metres of one unit of the scene").above(0),
      param<&Mesh::up>("up",
                       "The scene's upward axis; by default y for glTF, Collada and FBX, else z")
          .one_of("y z")};

  Up usual_up() const {
    const std::string name = lower_case(path);
    for (const char* ending : {".glb", ".gltf", ".dae", ".fbx"}) {
      if (name.ends_with(ending)) return Up::y;
    }
    return Up::z;
  }

  model_files::MeshFile read() const {
    try {
      return model_files::read_mesh_file(path, {.reads_colors = false, .turns_collada_y_up = true});
    } catch (const Error& error) {
      throw Error(error.what(), "path");
    }
  }

  std::vector<Segment> cut(MapCanvas& canvas) const {
    const model_files::MeshFile file = read();
    for (const std::string& input : file.inputs) canvas.add_input(input);
    const bool y_is_up = up.value_or(usual_up()) == Up::y;
    std::vector<Segment> segments;
    Eigen::AlignedBox1d heights;
    for (const model_files::MeshPart& part : file.parts) {
      const auto vertex = [&](unsigned k) -> Vector3d {
        const Vec3 v = to_vec3(part.mesh.vertices[k]);
        return scale * (y_is_up ? Vector3d(v.x, -v.z, v.y) : Vector3d(v.x, v.y, v.z));
      };
      for (const auto& corners : part.mesh.triangles) {
        Segment segment;
        std::size_t ends = 0;
        for (unsigned k = 0; k < 3; ++k) {
          const Vector3d a = vertex(corners[k]), b = vertex(corners[(k + 1) % 3]);
          if (!a.allFinite()) throw Error(quote(path) + " has a vertex that is not finite", "path");
          heights.extend(a.tail<1>());
          if ((a.z() > height) == (b.z() > height)) continue;
          segment.at(ends) = (a + (height - a.z()) / (b.z() - a.z()) * (b - a)).head<2>();
          ++ends;
        }
        if (ends == 2) segments.push_back(segment);
      }
    }
    if (segments.empty())
      throw Error("nothing is cut at this height; the scene extends from " +
                      std::to_string(heights.min()[0]) + " to " + std::to_string(heights.max()[0]) +
                      " m",
                  "height");
    return segments;
  }

  void generate(MapCanvas& canvas) const {
    const std::vector<Segment> segments = cut(canvas);
    Eigen::AlignedBox2d box;
    for (const Segment& segment : segments) box.extend(segment[0]).extend(segment[1]);
    constexpr double margin = 1.5;     // cells: a free one, and half of the one that a wall halves
    constexpr double too_many = 1e12;  // cells; it fits an integer, and `make_grid` refuses it
    constexpr double samples_per_cell = 3;
    const Vector2d low = box.min().array() - margin * resolution;
    const Vector2d count = ((box.sizes() / resolution).array().ceil() + 2 * margin).min(too_many);
    const Vector2d high = low + resolution * count;
    canvas.set_extent({{low.x(), low.y()}, {high.x(), high.y()}});
    const auto columns = static_cast<std::size_t>(count.x());
    const std::span<std::uint8_t> cells =
        canvas.make_grid(columns, static_cast<std::size_t>(count.y()));
    for (const auto& [a, b] : segments) {
      const auto steps =
          static_cast<std::size_t>(samples_per_cell * (b - a).norm() / resolution) + 1;
      for (std::size_t k = 0; k <= steps; ++k) {
        const Vector2d cell =
            (a + static_cast<double>(k) / static_cast<double>(steps) * (b - a) - low) / resolution;
        cells[static_cast<std::size_t>(cell.y()) * columns + static_cast<std::size_t>(cell.x())] =
            Grid::occupied;
      }
    }
  }
};

}  // namespace

PADDOCK_EXPORT(map<Mesh>("mesh", "A map from the horizontal cross-section of a 3D scene"))
