// Opt-in: the service through which a physics plugin tells what touches what.
#pragma once

#include "paddock/basics.hpp"

namespace paddock {

/// A touch in the last step, as one of its two objects has it.
struct Contact {
  ObjectId other = nobody;
  Vec2 point, normal;  ///< `normal` is a unit vector that points toward this object.
  double depth = 0;    ///< How far they overlapped before they were parted, in m.
  double force = 0;    ///< Along the normal, in N.
};

struct ContactTimes {
  double in_contact = 0, in_air = 0;  ///< s since the one gave way to the other; one of them is 0.
  bool started = false, ended = false;
};

class Contacts {
 public:
  static constexpr std::string_view service_name = "paddock.contacts";

  /// They last until the next step.
  virtual std::span<const Contact> of(ObjectId object) const noexcept = 0;
  virtual ContactTimes times(Index object) const noexcept = 0;

 protected:
  ~Contacts() = default;
};

}  // namespace paddock
