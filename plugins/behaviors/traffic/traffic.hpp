// The service through which other plugins work with the robots of the behavior `traffic`.
#pragma once

#include <paddock/basics.hpp>

namespace paddock {

/// Ask for it with `Setup::Need::optional`, and call it on the stepping thread.
class Traffic {
 public:
  static constexpr std::string_view service_name = "paddock.traffic";

  enum class Hold : std::uint8_t {
    none,
    yielding,  ///< It doesn't make for its goal, but moves out of the others' way.
    fixed      ///< It stops, and the others wait or go round it.
  };

  /// Holds a robot for the next step. It gives false if the robot doesn't drive by `traffic`.
  virtual bool hold(Index robot, Hold how) noexcept = 0;
  /// Tells of a point at which robots will often stop, so that the roadmap may have a place on it.
  /// It counts only from a `pre_step` hook in the first step.
  virtual void add_station(Vec2 point) noexcept = 0;
  /// The place on the roadmap at this share (0 to 1) of those that the first robot can reach, or
  /// NaN if there is none. Robots stop there with the least hindrance to others.
  virtual Vec2 place_at_share(double share) const noexcept = 0;

 protected:
  ~Traffic() = default;
};

}  // namespace paddock
