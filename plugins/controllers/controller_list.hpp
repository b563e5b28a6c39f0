// An object's key `controllers`. Each controller reads the whole list while it is built, so that
// they share out the joints in the same way whatever their order.
#pragma once

#include <paddock/physics3d.hpp>
#include <paddock/tree.hpp>

namespace controllers {

class ControllerList {
 public:
  struct Entry {
    std::string name, prefix;
    const paddock::Node* keys = nullptr;
  };

  /// It lasts for `build`.
  ControllerList(const paddock::World& world, paddock::Index object,
                 const paddock::Multibody& model);

  std::vector<Entry> named(std::string_view name) const;
  /// The driven joints that are no wheels or fingers, and that no other controller names.
  std::vector<std::size_t> arm_joints() const;
  /// The joints that some `joints` controller has.
  std::vector<std::size_t> held_joints() const;
  /// Whether the joint is a wheel or a finger, or belongs to a drive of the base.
  bool is_wheel_or_finger(std::size_t joint) const { return is_wheel_or_finger_[joint]; }

 private:
  /// The joints that a key names, by their own names or by their actuators'.
  std::vector<std::size_t> joints_in(const Entry& entry, std::string_view key) const;

  const paddock::Multibody& model_;
  std::vector<Entry> entries_;
  std::vector<bool> is_wheel_or_finger_;
};

}  // namespace controllers
