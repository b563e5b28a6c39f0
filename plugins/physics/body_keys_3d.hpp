// The keys that give an object a place, a body and faults in three dimensions. 2D physics passes
// over them, so that one world can be run either way.
#pragma once

#include <filesystem>
#include <paddock/keys.hpp>

namespace paddock {

struct ModelPathKey {
  static constexpr Section section = Section::world;
  Setting model_path;

  static constexpr std::array params{param<&ModelPathKey::model_path>(
      "model_path", "Folders to search for models and for package:// and model:// names")};
};

/// The folders that a `model_path` names. Each is taken from the file in which it stands.
inline std::vector<std::string> folders_of(Setting model_path) {
  std::vector<std::string> folders;
  const Node* const list = node_of(model_path);
  for (const Node* folder : as_list(list)) {
    const std::filesystem::path file = folder->location.line != 0 ? folder->location.source : "";
    const std::filesystem::path path = file.parent_path() / folder->text;
    if (!folder->text.empty())
      folders.push_back(std::filesystem::absolute(path).lexically_normal());
  }
  return folders;
}

/// How flat things are extruded, for 3D physics, sensors and pictures alike.
struct HeightKeys {
  static constexpr Section section = Section::world;
  double shape_height = 0.5, wall_height = 2;

  static constexpr std::array params{
      param<&HeightKeys::shape_height>("shape_height",
                                       "Height in 3D of shapes that have no height of their own")
          .in("m")
          .between(1e-3, 1e4),
      param<&HeightKeys::wall_height>("wall_height", "Height in 3D of the walls of a 2D map")
          .in("m")
          .between(1e-3, 1e4)};
};

struct AttachKeys {
  InputFile model_file;
  std::string site;
  std::array<double, 3> pos{}, rpy{};
  Setting home;

  using K = AttachKeys;
  static constexpr std::array params{
      param<&K::model_file>("model_file", "An MJCF or URDF file").required(),
      param<&K::site>("site", "The site or link to attach the model to; by default the base"),
      param<&K::pos>("pos", "Position of the attached model relative to its site").in("m"),
      param<&K::rpy>("rpy", "Roll, pitch and yaw of the attached model relative to its site")
          .in("rad"),
      param<&K::home>("home",
                      "Initial joint positions of the attached model, in the same forms as the "
                      "object's 'home'")};
};

struct RailKeys {
  std::array<double, 3> axis{1, 0, 0};
  std::array<double, 2> range{-1, 1};

  static constexpr std::array params{
      param<&RailKeys::axis>("axis", "Direction of the rail in the object's frame"),
      param<&RailKeys::range>("range", "Positions of the two ends of the rail").in("m")};
};

/// What decides an object's links and joints.
struct ModelKeys {
  static constexpr Section section = Section::object;
  enum class Base { automatic, free, fixed, kinematic };

  std::vector<AttachKeys> attach;
  std::optional<RailKeys> rail;
  Setting home;
  Base base = Base::automatic;
  double scale = 1;
  bool manifest = true, motors = false;
  std::string model_digest;

  using K = ModelKeys;
  static constexpr std::array params{
      param<&K::attach>("attach", "Models to attach to this one, such as a gripper or an arm")
          .items(0, 32),
      param<&K::rail>("rail", "Mount the model on a linear rail (a slide joint)"),
      param<&K::home>(
          "home",
          "Initial joint positions: a list, a mapping from joint names, or the name of a keyframe"),
      param<&K::base>("base",
                      "How the base moves: by forces (free), not at all (fixed), or by the "
                      "object's kinematics (kinematic)")
          .one_of("auto free fixed kinematic"),
      param<&K::motors>("motors", "Drive a URDF's joints with torque motors instead of servos"),
      param<&K::scale>("scale", "Scale factor for a model that has no joints").between(1e-3, 1e3),
      param<&K::manifest>("manifest",
                          "Read further keys from the file NAME.manifest.yaml beside each model"),
      param<&K::model_digest>(
          "model_digest",
          "Identifies the version of the model files that were read; 3D physics sets it")};
};

struct ConveyorKeys {
  double speed = 0.1;

  static constexpr std::array params{
      param<&ConveyorKeys::speed>("speed", "Speed of the belt's surface along the object's heading")
          .in("m/s")
          .between(-100, 100)};
};

struct DoorKeys {
  enum class Side { left, right };
  enum class Swing { push, pull };

  double width = 0.9, open = 0, max_angle = 2 * pi / 3, kp = 40, kd = 8;
  Side hinge_side = Side::left;
  Swing swing = Swing::push;

  using K = DoorKeys;
  static constexpr std::array params{
      param<&K::width>("width", "Width of the door leaf").in("m").between(0.05, 20),
      param<&K::open>("open", "How far the door is held open, as a fraction of max_angle")
          .between(0, 1),
      param<&K::max_angle>("max_angle", "Angle of the door when it is fully open")
          .in("rad")
          .above(0)
          .at_most(pi),
      param<&K::hinge_side>(
          "hinge_side",
          "Side of the hinge, as seen when passing through along the object's heading")
          .one_of("left right"),
      param<&K::swing>(
          "swing", "Whether the door opens along the object's heading (push) or against it (pull)")
          .one_of("push pull"),
      param<&K::kp>("kp", "Stiffness of the door's servo").in("N m/rad").at_least(0),
      param<&K::kd>("kd", "Damping of the door's servo").in("N m s/rad").at_least(0)};
};

struct FaultKeys {
  std::string name, part;
  bool active = false;
  std::optional<double> friction, mass, force_limit;
  std::optional<bool> collides;

  using K = FaultKeys;
  static constexpr std::array params{
      param<&K::name>("name", "Name by which a scenario switches the fault on or off").required(),
      param<&K::part>(
          "part", "The link, geom or actuator that the fault affects; by default the whole object"),
      param<&K::active>("active", "Whether the fault is switched on"),
      param<&K::friction>(
          "friction", "Friction of the part's contacts during the fault, whatever the part touches")
          .at_least(0),
      param<&K::collides>("collides",
                          "If false, the part passes through everything during the fault"),
      param<&K::mass>("mass",
                      "Mass of the link during the fault; without 'part', the link is the base")
          .in("kg")
          .above(0),
      param<&K::force_limit>("force_limit", "Force limit of the actuator during the fault")
          .in("N or N m")
          .at_least(0)};
};

struct BodyKeys3d {
  static constexpr Section section = Section::object;
  std::optional<double> z, height;
  std::array<double, 3> rpy{};
  std::optional<ConveyorKeys> conveyor;
  std::optional<DoorKeys> door;
  bool person = false;
  std::vector<FaultKeys> faults;

  using K = BodyKeys3d;
  static constexpr std::array params{
      param<&K::z>("z",
                   "Height of the surface that the object stands on; by default that of the ground")
          .in("m")
          .between(-1e6, 1e6),
      param<&K::height>("height", "Height of the object's shape, door or person in 3D")
          .in("m")
          .between(1e-4, 1e4),
      param<&K::rpy>(
          "rpy", "Roll, pitch and yaw of the object, applied before it is turned to its heading")
          .in("rad"),
      param<&K::conveyor>("conveyor",
                          "Make the object a conveyor belt, which carries whatever lies on it"),
      param<&K::door>("door", "Make the object a door, with the hinge at the object's position"),
      param<&K::person>("person", "Use a walking human figure as the object's body"),
      param<&K::faults>("faults",
                        "Faults: changes to the object's body that can be switched on and off")
          .items(0, 1000)};
};

}  // namespace paddock
