#include "scene.hpp"

#include <fmt/format.h>

#include <mutex>
#include <paddock/text.hpp>

#include "../body_keys_3d.hpp"
#include "../common/hull.hpp"
#include "../common/prisms.hpp"

namespace extruded {
namespace {

constexpr double line_width = 0.004;         // m
constexpr double immovable = 1e6;            // kg
constexpr double least_inertia = 1e-9;       // kg or kg m^2
constexpr double static_height_ratio = 1.5;  // to the height of the bodies that move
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

/// Of a spring from which a body bounces back with this share of its speed.
double damping_ratio_for(double restitution) {
  // Even critical damping gives back an eighth of the speed, so no bounce at all takes more.
  constexpr double without_bounce = 4, least = 0.02;
  const double lost = -std::log(restitution);
  return lost == infinity ? without_bounce : std::max(lost / std::hypot(pi, lost), least);
}

class Extruder {
 public:
  Extruder(const World& world, const SceneKeys& keys)
      : world_(world), keys_(keys), timestep_(world.clock().dt / keys.substeps(world.clock().dt)) {}

  /// An object with a model of its own gets no geoms.
  void add(Index i, const BodyProperties& object, Pose pose) {
    const Bodies& bodies = world_.bodies();
    object_ = object;
    index_ = i;
    const bool moves = i < bodies.moving;
    const bool has_model = !object_.model_file.empty();
    name_ = escape_xml(body_name(world_, i));
    height_ = keys_.height * (moves ? 1 : static_height_ratio);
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
      add_prisms(contact::prisms_of_map(world_.geometry(), line_width));
    } else if (!has_model) {
      add_prisms(contact::prisms_of(shape, line_width));
    }
    end_batch();
    is_batching_ = false;
    bodies_ += "</body>\n";
  }

  Extrusion finish() {
    const Box extent = world_.extent();
    const Vec2 middle = 0.5 * (extent.low + extent.high), half = extent.high - middle;
    std::string mjcf = fmt::format(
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
    return {std::move(mjcf), std::move(batches_)};
  }

 private:
  /// An object's first batch of geoms stands in the main text.
  void end_batch() {
    if (is_batching_) {
      batches_.push_back(
          {index_, fmt::format(R"(<mujoco><compiler angle="radian"/>{}<asset>{}</asset>
<worldbody>{}</worldbody></mujoco>)",
                               classes, batch_meshes_, batch_geoms_)});
    } else {
      meshes_ += batch_meshes_;
      bodies_ += batch_geoms_;
    }
    is_batching_ = true;
    batch_meshes_.clear();
    batch_geoms_.clear();
    batch_start_ = geoms_;
  }

  /// Bytes for a step's contacts and scratch. Pages that it doesn't touch cost nothing.
  std::size_t memory() const {
    constexpr std::size_t least = 16 << 20, for_each_mover = 128 << 10, for_each_pair = 64;
    const Bodies& bodies = world_.bodies();
    return least + for_each_mover * bodies.moving + for_each_pair * bodies.size * bodies.size;
  }

  /// Each joint's position is the world's coordinate.
  void add_joints(Pose pose, Vec2 centroid, double gyration) {
    const double mass = std::clamp(object_.mass, least_inertia, immovable);
    const double inertia = std::clamp(object_.inertia.value_or(mass * gyration), least_inertia,
                                      immovable * (1 + gyration));
    bodies_ += fmt::format(R"(<inertial pos="{} {} {}" mass="{}" diaginertia="{} {} {}"/>)"
                           "\n",
                           centroid.x, centroid.y, height_ / 2, mass, inertia, inertia, inertia);
    const auto add_joint = [&](const char* axis, const char* type, Vec2 way, double start,
                               double load) {
      bodies_ +=
          fmt::format(R"(<joint name="{}/{}" class="side" type="{}" axis="{} {} {}" ref="{}"/>)"
                      "\n",
                      name_, axis, type, way.x, way.y, way == Vec2{} ? 1 : 0, start);
      constexpr double stable_share = 0.9;  // of the gain that reaches the target in one sub-step
      if (!has_feet_)
        actuators_ += fmt::format(R"(<velocity name="{0}/{1}" joint="{0}/{1}" kv="{2}"/>)"
                                  "\n",
                                  name_, axis, stable_share * load / timestep_);
    };
    add_joint("x", "slide", unrotate({1, 0}, direction(pose.theta)), pose.x, mass);
    add_joint("y", "slide", unrotate({0, 1}, direction(pose.theta)), pose.y, mass);
    if (has_feet_) add_joint("z", "slide", {}, 0, mass);
    add_joint("theta", "hinge", {}, pose.theta, inertia);
  }

  void add_geom(std::string_view role, const std::string& form, bool is_shown) {
    ++geoms_;
    if (geoms_ > most_geoms)
      throw Error(fmt::format("the scene has more than the limit of {} geoms", most_geoms), "name");
    // A spring that is as stiff as the time step allows, and damped to give the restitution.
    constexpr double shortest_time_constant = 2.5;  // sub-steps; MuJoCo needs at least 2
    const double damping = role == "foot" ? 1 : damping_ratio_for(object_.restitution);
    const double time_constant = shortest_time_constant * timestep_ / std::min(damping, 1.0);
    const Color color = object_.color;
    batch_geoms_ +=
        fmt::format(R"(<geom class="{}" {} friction="{} 0 0" solref="{} {}" rgba="{} {} {} 1"{}/>)"
                    "\n",
                    role, form, object_.friction, time_constant, damping, color.r, color.g, color.b,
                    is_shown ? "" : R"( group="3")");
  }

  /// Its side and its foot, of which one is shown.
  void add_geoms(const std::string& side, const std::string& foot) {
    if (is_solid_) add_geom("side", side, side == foot);
    if (const bool is_shown = !is_solid_ || side != foot; has_feet_ || is_shown)
      add_geom(has_feet_ ? "foot" : "ghost", foot, is_shown);
    constexpr std::size_t batch_size = 1000;
    if (geoms_ - batch_start_ >= batch_size) end_batch();
  }

  void add_prisms(std::span<const contact::Prism> prisms) {
    for (const contact::Prism& prism : prisms) {
      switch (prism.form) {
        case contact::Prism::Form::rectangle: add_box(prism); break;
        case contact::Prism::Form::disc: add_disc(prism); break;
        case contact::Prism::Form::polygon: add_polygon(prism); break;
      }
    }
  }

  void add_box(const contact::Prism& prism) {
    const std::string box = fmt::format(
        R"(type="box" pos="{} {} {}" size="{} {} {}" euler="0 0 {}")", prism.pose.x, prism.pose.y,
        height_ / 2, prism.half_size.x, prism.half_size.y, height_ / 2, prism.pose.theta);
    add_geoms(box, box);
  }

  /// MuJoCo meets a capsule exactly, and a cylinder only by iteration.
  void add_disc(const contact::Prism& prism) {
    const std::string place =
        fmt::format(R"(pos="{} {} {}" size="{} {}")", prism.pose.x, prism.pose.y, height_ / 2,
                    prism.half_size.x, height_ / 2);
    add_geoms(R"(type="capsule" )" + place, R"(type="cylinder" )" + place);
  }

  void add_polygon(const contact::Prism& prism) {
    batch_meshes_ += fmt::format(R"(<mesh name="{}" vertex=")", geoms_);
    for (const Vec2 point : prism.corners)
      batch_meshes_ += fmt::format("{0} {1} 0 {0} {1} {2} ", point.x, point.y, height_);
    batch_meshes_ += "\"/>\n";
    const std::string mesh = fmt::format(R"(type="mesh" mesh="{}")", geoms_);
    add_geoms(mesh, mesh);
  }

  const World& world_;
  const SceneKeys& keys_;
  double timestep_;
  std::string bodies_, meshes_, actuators_;
  std::vector<Extrusion::Batch> batches_;
  std::size_t geoms_ = 0;

  // Of the object that is being added.
  BodyProperties object_;
  Index index_ = 0;
  std::string name_, batch_meshes_, batch_geoms_;
  std::size_t batch_start_ = 0;  // in geoms
  double height_ = 0;
  bool has_feet_ = false, is_solid_ = true, is_batching_ = false;
};

Extrusion extrude(const World& world, const SceneKeys& keys, bool is_in_place) {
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

mujoco::SpecPtr Scene::assemble(const World& world, const Extrusion& shapes) {
  using mujoco::mj;
  const std::string what = "the scene";
  mujoco::SpecPtr spec = mujoco::parse_mjcf(shapes.mjcf, what);
  const auto new_frame = [&](Index i) {
    mjsBody* const body = mj().mjs_findBody(spec.get(), body_name(world, i).c_str());
    return mj().mjs_addFrame(body, nullptr)->element;
  };
  const std::vector<BodyProperties> properties = body_properties(world);
  for (Index i = 0; i < properties.size(); ++i) {
    const std::string& path = properties[i].model_file;
    if (path.empty()) continue;
    const std::string prefix = fmt::format("{}/", world.bodies().id[i]);
    mujoco::attach(*spec, new_frame(i), *own_model(world, path).file.spec, prefix, path);
  }
  for (std::size_t k = 0; k < shapes.batches.size(); ++k) {
    const Extrusion::Batch& batch = shapes.batches[k];
    mujoco::attach(*spec, new_frame(batch.object), *mujoco::parse_mjcf(batch.mjcf, what),
                   fmt::format("batch{}/", k), what);
  }
  return spec;
}

std::shared_ptr<const mjModel> Scene::model(const World& world) {
  const Extrusion shapes = extrude(world, keys_, false);
  std::string identity = shapes.mjcf;
  for (const Extrusion::Batch& batch : shapes.batches) identity += batch.mjcf;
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
