// A scene from an SDF, URDF or MJCF file: solids for 3D worlds, and a grid for planners and 2D.
#include <paddock/sdk.hpp>

#include "../../physics/body_keys_3d.hpp"
#include "ground.hpp"
#include "occupancy.hpp"
#include "readers.hpp"
#include "xml_file.hpp"

namespace scene {
namespace {

void read_scene(const SceneFile& file, Solids& solids) {
  const std::string format = read_xml(file.path)->RootElement()->Name();
  if (format == "sdf") return read_sdf(file, solids);
  if (format == "robot") return read_urdf(file, solids);
  if (format != "mujoco") {
    throw Error(
        fmt::format("{} begins with <{}>, but a scene must begin with <sdf>, <robot> or <mujoco>",
                    quote(file.path), printable(format)));
  }
#ifdef PADDOCK_HAS_MUJOCO
  read_mjcf(file, solids);
#else
  throw Error(quote(file.path) +
              " is MJCF, which needs MuJoCo; install conda-forge's libmujoco=3.12.0 and build "
              "Paddock again");
#endif
}

struct Scene {
  InputFile path;
  Setting model_path;
  std::optional<double> ceiling, ground;
  double resolution = 0.05, z_min = 0.05, z_max = 0.5;

  static constexpr std::array params{
      param<&Scene::path>("path", "An SDF world or model, a URDF file or an MJCF file").required(),
      param<&Scene::model_path>("model_path",
                                "Folders to search for model:// and package:// names"),
      param<&Scene::ceiling>("ceiling",
                             "Leave out parts of the scene that lie entirely above this height")
          .in("m"),
      param<&Scene::ground>("ground",
                            "Height at which robots stand; by default that of the scene's floor")
          .in("m")
          .between(-1e6, 1e6),
      param<&Scene::resolution>("resolution", "Size of a cell").in("m").between(1e-4, 1e3),
      param<&Scene::z_min>(
          "z_min", "Bottom of the height band that becomes the 2D grid, measured from the ground")
          .in("m")
          .between(-1e6, 1e6),
      param<&Scene::z_max>(
          "z_max", "Top of the height band that becomes the 2D grid, measured from the ground")
          .in("m")
          .between(-1e6, 1e6)};

  void read(Solids& solids, Setting world_model_path) const {
    std::vector<std::string> folders = folders_of(model_path);
    std::ranges::copy(folders_of(world_model_path), std::back_inserter(folders));
    try {
      read_scene({path, folders}, solids);
    } catch (const Error& error) {
      throw Error(error.what(), "path");
    }
    if (solids.all.empty()) throw Error(quote(path) + " has no solid other than its floor", "path");
    if (!ceiling) return;
    std::erase_if(solids.all, [&](const Solid& solid) {
      return bounds_of(triangles_of(solid)).low.z > *ceiling;
    });
    if (solids.all.empty()) throw Error("all of the scene lies above this height", "ceiling");
  }

  /// Its lines lie at whole multiples of the resolution, and it has a border of free cells.
  BandGrid make_grid(MapCanvas& canvas, std::span<const Solid> solids, double floor) const {
    Bounds3 bounds;
    for (const Solid& solid : solids) {
      const Bounds3 own = bounds_of(triangles_of(solid));
      bounds.include(own.low);
      bounds.include(own.high);
    }
    constexpr double border = 2;       // cells, of which rounding may take a half
    constexpr double too_many = 1e12;  // cells; it fits an integer, and the canvas refuses it
    const auto line_at = [&](Vec3 point) {
      return Vec2{std::round(point.x / resolution), std::round(point.y / resolution)};
    };
    const Vec2 first = line_at(bounds.low) - Vec2{border, border};
    const Vec2 last = line_at(bounds.high) + Vec2{border, border};
    const auto columns = static_cast<std::size_t>(std::min(too_many, last.x - first.x));
    const auto rows = static_cast<std::size_t>(std::min(too_many, last.y - first.y));
    canvas.set_extent({resolution * first, resolution * last});
    return {.origin = resolution * first,
            .resolution = resolution,
            .bottom = floor + z_min,
            .top = floor + z_max,
            .columns = columns,
            .rows = rows,
            .cells = canvas.make_grid(columns, rows)};
  }

  void generate(MapCanvas& canvas) const {
    constexpr double thinnest_band = 1e-4;  // m
    if (z_max < z_min + thinnest_band)
      throw Error(fmt::format("z_max ({}) must be above z_min ({})", z_max, z_min), "z_max");
    Solids solids;
    read(solids, canvas.world_key("model_path"));
    for (const std::string& input : solids.inputs) canvas.add_input(input);
    for (const std::string& notice : solids.notices) canvas.notice(notice);
    if (const std::set<std::string>& missing = solids.missing_textures; !missing.empty()) {
      canvas.notice(fmt::format(
          "the texture {}{} can't be found; such surfaces are left plain", quote(*missing.begin()),
          missing.size() > 1 ? fmt::format(" and {} more", missing.size() - 1) : ""));
    }

    std::vector<Solid> obstacles = solids.all;
    std::erase_if(obstacles, [](const Solid& solid) { return !solid.collides; });
    if (obstacles.empty()) canvas.notice("nothing in " + quote(path) + " has a collision shape");
    const double floor = ground ? *ground : find_ground(obstacles, solids.floor);
    canvas.set_scenery({solids.all, floor});
    const BandGrid grid = make_grid(canvas, obstacles.empty() ? solids.all : obstacles, floor);
    for (const Solid& solid : obstacles) mark_solid(solid, grid);
  }
};

}  // namespace
}  // namespace scene

PADDOCK_EXPORT(paddock::map<scene::Scene>("scene", "A Gazebo world, or a URDF or MJCF scene"))
