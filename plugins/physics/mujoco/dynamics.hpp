// Stepping a compiled scene.
#pragma once

#include "../common/contact_store.hpp"
#include "scene.hpp"

namespace extruded {

/// A velocity in the world frame, of a body's origin.
struct Velocity {
  Vec2 linear;
  double spin = 0;
};

struct Mover {
  Pose pose;
  Velocity velocity;
  Velocity wanted;                  // if it is driven
  std::vector<double> joint_state;  // the positions and then the speeds of all its joints
};

/// It keeps nothing from one step to the next, so a clone or a restored state goes the same way.
class Dynamics {
 public:
  /// Compiles the scene, unless that is as it was.
  void follow(const World& world, Scene& scene);

  void step(const World& world, int substeps, std::span<Mover> movers);

  /// Of the last step, with their mean forces.
  std::span<const contact::TouchingPair> touching_pairs() const { return touching_pairs_; }
  /// The pairs that ended it deep in each other.
  std::span<const CollisionPair> stuck() const { return stuck_; }

 private:
  struct Joints {
    int body = 0;
    std::size_t first_position = 0, positions = 0, first_speed = 0, speeds = 0;
    int actuator = -1;  // the first of three
    double grip = 0;    // the most by which a drive's target may lead its velocity, in m/s

    /// The place of theta. A passive body has z before it.
    std::size_t turn() const { return actuator < 0 ? 3 : 2; }
  };

  void find_joints(const World& world);
  void put(const Joints& joints, const Mover& mover) const;
  void take(const Joints& joints, Mover& mover) const;
  void steer(const Joints& joints, Velocity wanted) const;
  void note_contacts(double share, bool is_last);

  std::shared_ptr<const mjModel> model_;
  mujoco::DataPtr data_;
  std::vector<Joints> joints_;
  std::vector<Index> object_of_body_;
  std::map<CollisionPair, contact::TouchingPair> met_;
  std::vector<contact::TouchingPair> touching_pairs_;
  std::vector<CollisionPair> stuck_;
};

}  // namespace extruded
