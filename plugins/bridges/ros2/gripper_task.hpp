// The action GripperCommand, on top of a `gripper` controller's channels.
#pragma once

#include <paddock/controller_channels.hpp>
#include <paddock/object_channels.hpp>

#include "action_server.hpp"

namespace ros {

class GripperTask final : public Task {
 public:
  /// `prefix` stands before the names of the controller's channels.
  GripperTask(World& world, ObjectId id, std::string prefix)
      : world_(world), id_(id), prefix_(std::move(prefix)) {}

  /// The greatest effort is the model's, whatever the goal says.
  void start(Reader& goal) override {
    const std::array position{goal.read<double>()};
    require_finite(position);
    world_.write(id_, prefix_ + "gripper_target", position);
    status_ = GripperStatus::moving;
  }

  /// A stall is a success, as the fingers then hold something.
  GoalStatus advance() override {
    const auto position = reading<double>("gripper_position");
    const auto status = reading<std::int32_t>("gripper_status");
    if (position.empty() || status.empty()) return GoalStatus::aborted;
    position_ = position[0];
    status_ = static_cast<GripperStatus>(status[0]);
    if (status_ == GripperStatus::moving) return GoalStatus::executing;
    return status_ == GripperStatus::gave_up ? GoalStatus::aborted : GoalStatus::succeeded;
  }

  void halt() override {
    world_.write(id_, prefix_ + "gripper_target", reading<double>("gripper_position"));
  }

  void put_feedback(Writer& out) const override { put_result(out, ""); }

  void put_result(Writer& out, std::string_view /*why*/) const override {
    constexpr double unknown_effort = 0;
    out.append(position_, unknown_effort, status_ == GripperStatus::stalled,
               status_ == GripperStatus::reached);
  }

 private:
  template <class T>
  std::span<const T> reading(const char* name) const {
    return world_.service<ObjectChannels>()->find(world_.index_of(id_), prefix_ + name).values<T>();
  }

  World& world_;
  ObjectId id_;
  std::string prefix_;
  double position_ = 0;
  GripperStatus status_ = GripperStatus::moving;
};

}  // namespace ros
