// A path, and how far along it a robot has come.
#pragma once

#include <paddock/footprint.hpp>
#include <paddock/sdk.hpp>
#include "../../common/bytes.hpp"

namespace navigation {

using namespace paddock;

/// A path is made of stretches. Each is a turn on the spot, or a drive in one gear.
class Route {
 public:
  Route() = default;
  /// Takes a planner's path as it is.
  explicit Route(std::vector<Pose> path, std::size_t passed = 0)
      : poses_(std::move(path)), passed_(passed) {}
  /// Takes a planner's path for a local planner: its poses are then close together, and have the
  /// headings that this robot will have.
  Route(std::span<const Pose> path, const Mobility& mobility, const Footprint& footprint);

  bool empty() const { return poses_.empty(); }
  std::span<const Pose> ahead() const {
    return empty() ? std::span<const Pose>() : std::span(poses_).subspan(passed_ + 1);
  }

  /// The size of a turn on the spot at the start, in rad.
  double first_turn() const;
  /// Leaves out a turn at the start, for a robot that has room to turn as it drives off.
  void skip_first_turn();
  /// Passes what the robot has left behind. Gives false if it has come to the end.
  bool follow(Pose pose, const Footprint& footprint, bool has_gears);
  /// Fills `poses` with the present stretch from beside the robot on, for `distance` metres at
  /// most. Gives whether that is all of it.
  bool stretch(Pose pose, double distance, bool has_gears, std::vector<Pose>& poses) const;
  /// The point `distance` metres further along than the robot.
  Vec2 point_ahead(Vec2 position, double distance) const;

  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  enum class Gear : std::uint8_t { forward, backward, turn_left, turn_right };

  /// Leg k leads from pose k to the next.
  Wall leg(std::size_t k) const {
    return {poses_[k].position(), poses_[std::min(k + 1, poses_.size() - 1)].position()};
  }
  Gear gear_of(std::size_t k, bool has_gears) const;
  bool has_passed(std::size_t k, Pose pose, double reach, bool has_gears) const;
  std::size_t first_drive() const;
  void append(Pose pose, double spacing);

  std::vector<Pose> poses_;
  std::size_t passed_ = 0;  // the number of the leg that it is on
};

}  // namespace navigation
