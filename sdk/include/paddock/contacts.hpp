// Opt-in: the service through which a physics plugin reports contacts.
#pragma once

#include "paddock/basics.hpp"

namespace paddock {

/// A contact in the last step, as seen from one of its two objects.
struct Contact {
  ObjectId other = nobody;
  Vec2 point, normal;  ///< `normal` is a unit vector that points toward this object.
  double depth = 0;    ///< How far the objects overlapped before they were separated, in m.
  double force = 0;    ///< The force along the normal, in N.
};

/// How long an object has been in or out of contact, and whether that changed in the last step.
struct ContactTimes {
  /// The time in s since contact began, and since it ended. One of the two is 0.
  double in_contact = 0, in_air = 0;
  bool started = false, ended = false;
};

/// The service that lists each object's contacts.
class Contacts {
 public:
  static constexpr std::string_view service_name = "paddock.contacts";

  /// Returns an object's contacts. The span is valid until the next step.
  virtual std::span<const Contact> of(ObjectId object) const noexcept = 0;
  virtual ContactTimes times(Index object) const noexcept = 0;

 protected:
  ~Contacts() = default;
};

}  // namespace paddock
