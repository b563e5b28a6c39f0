#include <assimp/DefaultIOSystem.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <Eigen/Geometry>
#include <assimp/Importer.hpp>
#include <filesystem>
#include <paddock/sdk.hpp>
#include <paddock/text.hpp>
#include <set>

namespace {

using namespace paddock;
using Eigen::Vector2d;
using Eigen::Vector3d;
using Segment = std::array<Vector2d, 2>;

/// Assimp's way to files, which notes those that it reads beside the scene's own.
class SideFiles final : public Assimp::DefaultIOSystem {
 public:
  explicit SideFiles(std::string scene) : scene_(std::move(scene)) {}

  Assimp::IOStream* Open(const char* file, const char* mode) override {
    if (lower_case(file).ends_with(".mtl") && file != scene_) return nullptr;  // it only colours
    Assimp::IOStream* const stream = DefaultIOSystem::Open(file, mode);
    std::error_code ignored;
    if (stream != nullptr && !std::filesystem::equivalent(file, scene_, ignored))
      paths.insert(std::filesystem::absolute(file).lexically_normal());
    return stream;
  }

  std::set<std::string> paths;

 private:
  std::string scene_;
};

struct Mesh {
  enum class Up { y, z };
  InputFile path;
  double height = 0.5, resolution = 0.05, scale = 1;
  std::optional<Up> up;

  static constexpr std::array params{
      param<&Mesh::path>("path", "A glTF, OBJ, PLY, STL or other 3D file").required(),
      param<&Mesh::height>("height", "Of the cut, in the scene's coordinates after scaling")
          .in("m"),
      param<&Mesh::resolution>("resolution", "Size of a cell").in("m").at_least(1e-6),
      param<&Mesh::scale>("scale", "Metres for one of the scene's units").above(0),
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

  std::vector<Segment> cut(MapCanvas& canvas) const {
    Assimp::Importer importer;
    auto* const side_files = new SideFiles(path);
    importer.SetIOHandler(side_files);  // which now owns it
    const aiScene* const scene =
        importer.ReadFile(path, aiProcess_Triangulate | aiProcess_PreTransformVertices |
                                    aiProcess_ValidateDataStructure);
    if (scene == nullptr &&
        !importer.IsExtensionSupported(std::filesystem::path(path.c_str()).extension()))
      throw Error("cannot use " + quote(path) + ": its ending is that of no known format", "path");
    if (scene == nullptr)
      throw Error("cannot use " + quote(path) + ": " + printable(importer.GetErrorString()),
                  "path");
    for (const std::string& file : side_files->paths) canvas.add_input(file);
    const bool y_is_up = up.value_or(usual_up()) == Up::y;
    std::vector<Segment> segments;
    Eigen::AlignedBox1d heights;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
      const auto vertex = [&](unsigned k) -> Vector3d {
        const aiVector3D& v = mesh->mVertices[k];
        return scale * (y_is_up ? Vector3d(v.x, -v.z, v.y) : Vector3d(v.x, v.y, v.z));
      };
      for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
        if (face.mNumIndices != 3) continue;  // a point or a line
        Segment segment;
        std::size_t ends = 0;
        for (unsigned k = 0; k < 3; ++k) {
          const Vector3d a = vertex(face.mIndices[k]), b = vertex(face.mIndices[(k + 1) % 3]);
          if (!a.allFinite()) throw Error(quote(path) + " has a vertex that is not finite", "path");
          heights.extend(a.tail<1>());
          if ((a.z() > height) == (b.z() > height)) continue;
          segment.at(ends) = (a + (height - a.z()) / (b.z() - a.z()) * (b - a)).head<2>();
          ++ends;
        }
        if (ends == 2) segments.push_back(segment);
      }
    }
    if (heights.isEmpty()) throw Error(quote(path) + " has no triangles", "path");
    if (segments.empty())
      throw Error("nothing is cut at this height; the scene reaches from " +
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

PADDOCK_EXPORT(map<Mesh>("mesh", "A 3D scene, cut through at a height"))
