#include "scene.hpp"

#include <fmt/format.h>

#include <mutex>
#include <paddock/text.hpp>

#include "../body_keys_3d.hpp"
#include "../common/hull.hpp"

namespace extruded {
namespace {

constexpr double line_width = 0.004;  // m
constexpr double immovable = 1e6;     // kg
constexpr std::size_t most_objects = 5000, most_geoms = 200'000;

// The bits of contype and conaffinity: 1 is for users' geoms, 2 for feet, and 4 for sides. Only
// sides meet each other and only feet meet the floor, so that a body never trips on another's lower
// edge.
constexpr std::string_view classes = R"(<default>
<default class="side"><geom contype="4" conaffinity="5"/></default>
<default class="foot"><geom contype="2" conaffinity="0" priority="1"/></default>
<default class="ghost"><geom contype="0" conaffinity="0"/></default>
</default>
)";

std::string body_name(const World& world, Index i) {
  return fmt::format("{}_{}", world.bodies().id[i], printable(world.object(i).name));
}

class Extruder {
 public:
  Extruder(const World& world, const SceneKeys& keys)
      : world_(world), keys_(keys), timestep_(world.clock().dt / keys.substeps(world.clock().dt)) {}

  /// An object with a model of its own gets no geoms.
  void add(Index i, const BodyProperties& object, Pose pose) {
    const Bodies& bodies = world_.bodies();
    object_ = object;
    const bool moves = i < bodies.moving;
    const bool has_model = !object_.model_file.empty();
    name_ = escape_xml(body_name(world_, i));
    height_ = keys_.height * (moves ? 1 : 1.5);
    has_feet_ = moves && is_passive(object_);
    is_solid_ = !bodies.is(i, flag::unobstructed);
    // The wheels of a file's own model must not drag on the floor, as the actuators do their work.
    const double lift = has_model && !has_feet_ ? 0.001 : 0;  // m
    bodies_ += fmt::format(R"(<body name="{}" pos="{} {} {}" euler="0 0 {}">)"
                           "\n",
                           name_, pose.x, pose.y, lift, pose.theta);
    const Shape& shape = world_.geometry().shape(i);
    const contact::Hull hull(shape);
    if (moves) add_joints(pose, shape.centroid, hull.gyration);
    if (bodies.is(i, flag::map)) {
      add_map(i);
    } else if (!has_model) {
      for (const contact::Hull::Span& piece : hull.pieces) {
        std::vector<Vec2> points;
        for (const Vec2 point : std::span(hull.points).subspan(piece.first, piece.count))
          points.push_back(point + shape.centroid);
        add_piece(points, piece.radius);
      }
    }
    bodies_ += "</body>\n";
  }

  std::string finish() const {
    const Box extent = world_.extent();
    const Vec2 middle = 0.5 * (extent.low + extent.high), half = extent.high - middle;
    return fmt::format(
        R"(<mujoco model="paddock">
<compiler angle="radian"/>
<option timestep="{}" gravity="0 0 {}" cone="elliptic" impratio="10" jacobian="sparse"/>
<size memory="{}"/>
{}<asset>
{}</asset>
<worldbody>
<light directional="true" pos="0 0 10" dir="0.2 0.3 -1"/>
<geom name="floor" type="plane" pos="{} {} 0" size="{} {} 1" contype="0" conaffinity="3" rgba="0.9 0.9 0.9 1"/>
{}</worldbody>
<actuator>
{}</actuator>
</mujoco>
)",
        timestep_, -world_.keys<WorldPhysicsKeys>().gravity, memory(), classes, meshes_, middle.x,
        middle.y, half.x, half.y, bodies_, actuators_);
  }

 private:
  /// Bytes for a step's contacts and scratch. Pages that it doesn't touch cost nothing.
  std::size_t memory() const {
    constexpr std::size_t least = 16 << 20, for_each_mover = 128 << 10, for_each_pair = 8;
    const Bodies& bodies = world_.bodies();
    return least + for_each_mover * bodies.moving + for_each_pair * bodies.size * bodies.size;
  }

  /// Each joint's position is the world's coordinate.
  void add_joints(Pose pose, Vec2 centroid, double gyration) {
    const double mass = std::clamp(object_.mass, 1e-9, immovable);
    const double inertia =
        std::clamp(object_.inertia.value_or(mass * gyration), 1e-9, immovable * (1 + gyration));
    bodies_ += fmt::format(R"(<inertial pos="{} {} {}" mass="{}" diaginertia="{} {} {}"/>)"
                           "\n",
                           centroid.x, centroid.y, height_ / 2, mass, inertia, inertia, inertia);
    const auto add_joint = [&](const char* axis, const char* type, Vec2 way, double start,
                               double load) {
      bodies_ +=
          fmt::format(R"(<joint name="{}/{}" class="side" type="{}" axis="{} {} {}" ref="{}"/>)"
                      "\n",
                      name_, axis, type, way.x, way.y, way == Vec2{} ? 1 : 0, start);
      // The stiffest gain that is stable.
      if (!has_feet_)
        actuators_ += fmt::format(R"(<velocity name="{0}/{1}" joint="{0}/{1}" kv="{2}"/>)"
                                  "\n",
                                  name_, axis, 0.9 * load / timestep_);
    };
    add_joint("x", "slide", unrotate({1, 0}, direction(pose.theta)), pose.x, mass);
    add_joint("y", "slide", unrotate({0, 1}, direction(pose.theta)), pose.y, mass);
    if (has_feet_) add_joint("z", "slide", {}, 0, mass);
    add_joint("theta", "hinge", {}, pose.theta, inertia);
  }

  void add_geom(std::string_view role, const std::string& form, bool is_shown) {
    if (++geoms_ > most_geoms)
      throw Error(fmt::format("the scene has more than the limit of {} geoms", most_geoms), "name");
    // A spring that is as stiff as the time step allows, and damped to give the restitution.
    // Even critical damping gives back an eighth of the speed, so a dead one gets more.
    const double lost = -std::log(object_.restitution);
    const double damping = role == "foot"     ? 1
                           : lost == infinity ? 4
                                              : std::max(lost / std::hypot(pi, lost), 0.02);
    const Color color = object_.color;
    bodies_ +=
        fmt::format(R"(<geom class="{}" {} friction="{} 0 0" solref="{} {}" rgba="{} {} {} 1"{}/>)"
                    "\n",
                    role, form, object_.friction, 2.5 * timestep_ / std::min(damping, 1.0), damping,
                    color.r, color.g, color.b, is_shown ? "" : R"( group="3")");
  }

  /// Its side and its foot, of which one is shown.
  void add_geoms(const std::string& side, const std::string& foot) {
    if (is_solid_) add_geom("side", side, side == foot);
    if (const bool is_shown = !is_solid_ || side != foot; has_feet_ || is_shown)
      add_geom(has_feet_ ? "foot" : "ghost", foot, is_shown);
  }

  void add_box(Vec2 center, Vec2 half, double angle) {
    const std::string box =
        fmt::format(R"(type="box" pos="{} {} {}" size="{} {} {}" euler="0 0 {}")", center.x,
                    center.y, height_ / 2, half.x, half.y, height_ / 2, angle);
    add_geoms(box, box);
  }

  void add_piece(std::span<const Vec2> points, double radius) {
    if (points.size() == 1) {
      constexpr double least_radius = 1e-4;  // m; MuJoCo refuses a geom of no size
      radius = std::max(radius, least_radius);
      // MuJoCo meets a capsule exactly, and a cylinder only by iteration.
      const std::string place = fmt::format(R"(pos="{} {} {}" size="{} {}")", points[0].x,
                                            points[0].y, height_ / 2, radius, height_ / 2);
      return add_geoms(R"(type="capsule" )" + place, R"(type="cylinder" )" + place);
    }
    const Vec2 along = points[1] - points[0];
    const double angle = std::atan2(along.y, along.x);
    if (points.size() == 2)
      return add_box(points[0] + 0.5 * along, {length(along) / 2, line_width / 2}, angle);
    if (const Vec2 across = points.back() - points[0];
        points.size() == 4 && std::abs(dot(along, across)) < 1e-9 &&
        length(points[1] + across - points[2]) < 1e-9)
      return add_box(points[0] + 0.5 * (along + across), {length(along) / 2, length(across) / 2},
                     angle);
    meshes_ += fmt::format(R"(<mesh name="{}" vertex=")", geoms_);
    for (const Vec2 point : points)
      meshes_ += fmt::format("{0} {1} 0 {0} {1} {2} ", point.x, point.y, height_);
    meshes_ += "\"/>\n";
    const std::string mesh = fmt::format(R"(type="mesh" mesh="{}")", geoms_);
    add_geoms(mesh, mesh);
  }

  void add_map(Index map) {
    const Grid& grid = world_.geometry().grid();
    const Vec2 cell = grid.cell_size();
    std::vector<std::uint8_t> left(grid.cells.begin(), grid.cells.end());
    for (std::size_t first = 0; first < left.size(); ++first) {
      if (left[first] == 0) continue;
      const std::size_t column = first % grid.columns, row = first / grid.columns;
      std::size_t width = 1, height = 0;
      while (column + width < grid.columns && left[first + width] != 0) ++width;
      for (; row + height < grid.rows; ++height) {
        const std::span<std::uint8_t> run(&left[first + height * grid.columns], width);
        if (std::ranges::count(run, 0) > 0) break;
        std::ranges::fill(run, 0);
      }
      const Vec2 half{cell.x * static_cast<double>(width) / 2,
                      cell.y * static_cast<double>(height) / 2};
      add_box(grid.extent.low +
                  Vec2{cell.x * static_cast<double>(column), cell.y * static_cast<double>(row)} +
                  half,
              half, 0);
    }
    const Box extent = world_.extent();
    world_.geometry().walls(extent.low, 10 * length(extent.size()), {}, [&](const Wall& wall) {
      if (wall.object == map && wall.two_sided) add_piece(std::array{wall.a, wall.b}, 0);
    });
  }

  const World& world_;
  const SceneKeys& keys_;
  double timestep_;
  std::string bodies_, meshes_, actuators_;
  std::size_t geoms_ = 0;

  // Of the object that is being added.
  BodyProperties object_;
  std::string name_;
  double height_ = 0;
  bool has_feet_ = false, is_solid_ = true;
};

/// The MJCF of all but the objects' own models.
std::string extrude(const World& world, const SceneKeys& keys, bool is_in_place) {
  const Bodies& bodies = world.bodies();
  // MuJoCo's compiler takes time by the square of this.
  if (bodies.size > most_objects)
    throw Error(
        fmt::format("the scene has more than the limit of {} objects; 'contact' has no limit",
                    most_objects),
        "name");
  const std::vector<BodyProperties> properties = body_properties(world);
  Extruder extruder(world, keys);
  constexpr double gap = 10;  // m
  Vec2 aside = world.extent().high;
  for (Index i = 0; i < bodies.size; ++i) {
    aside.x += gap;
    const bool stays = is_in_place || i >= bodies.moving;
    extruder.add(i, properties[i], stays ? bodies.pose(i) : Pose{aside.x, aside.y + gap});
  }
  return extruder.finish();
}

}  // namespace

bool is_passive(const BodyProperties& object) {
  return object.layout != nullptr && contact::is_free_body(*object.layout) &&
         object.mass < infinity;
}

const OwnModel& Scene::own_model(const World& world, const std::string& path) {
  if (!own_models_.contains(path))
    own_models_.try_emplace(path, path, folders_of(world.keys<ModelPathKey>().model_path));
  return own_models_.at(path);
}

std::set<std::string> Scene::inputs(const World& world) {
  std::set<std::string> paths;
  for (const BodyProperties& object : body_properties(world)) {
    if (object.model_file.empty()) continue;
    const std::set<std::string>& own = own_model(world, object.model_file).file.inputs;
    paths.insert(own.begin(), own.end());
  }
  return paths;
}

mujoco::SpecPtr Scene::assemble(const World& world, const std::string& shapes) {
  using mujoco::mj;
  mujoco::SpecPtr spec = mujoco::parse_mjcf(shapes, "the scene");
  const std::vector<BodyProperties> properties = body_properties(world);
  for (Index i = 0; i < properties.size(); ++i) {
    const std::string& path = properties[i].model_file;
    if (path.empty()) continue;
    mjsBody* const body = mj().mjs_findBody(spec.get(), body_name(world, i).c_str());
    mujoco::attach(*spec, mj().mjs_addFrame(body, nullptr)->element,
                   *own_model(world, path).file.spec, fmt::format("{}/", world.bodies().id[i]),
                   path);
  }
  return spec;
}

std::shared_ptr<const mjModel> Scene::model(const World& world) {
  const std::string shapes = extrude(world, keys_, false);
  std::string identity = shapes;
  for (const BodyProperties& object : body_properties(world)) {
    const std::string& path = object.model_file;
    identity += fmt::format("{} {}\n", path, path.empty() ? 0 : own_model(world, path).digest);
  }

  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const mjModel>> in_use;
  const std::scoped_lock lock(mutex);
  std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const mjModel>& shared = in_use[identity];
  std::shared_ptr<const mjModel> model = shared.lock();
  if (!model) model = mujoco::compile(*assemble(world, shapes), "the scene");
  shared = model;
  return model;
}

std::string Scene::mjcf(const World& world) {
  const mujoco::SpecPtr spec = assemble(world, extrude(world, keys_, true));
  mujoco::compile(*spec, "the scene");
  return mujoco::to_mjcf(*spec);
}

}  // namespace extruded
