// Opt-in: what each robot is doing, or why it is standing still.
//
// A behavior or a system reports on its objects with this hook, which must not change anything:
//
//   void report_status(const StatusQuery& query) const {
//     if (is_docked(query.object)) query.report({"docked", "at bay 3"});
//   }
#pragma once

#include "paddock/world.hpp"

namespace paddock {

/// A plugin's description of what one object is doing.
struct StatusReport {
  /// A word or two, such as "waiting". Summaries count the robots in each activity.
  std::string_view activity;
  std::string_view detail;  ///< Text that follows the activity, such as "for robot_3".
  /// True if the robot can't continue without help. Pictures then point it out.
  bool is_trouble = false;
};

/// The argument of the `report_status` hook. A plugin with nothing to say doesn't call `report`.
struct StatusQuery {
  const World& world;
  Index object;
  FunctionRef<void(const StatusReport&)> report;
};

/// What an object is doing, from `Statuses::of`.
struct Status {
  std::string activity;
  std::string text;  ///< The activity with its detail, as in "crashed into wall_2".
  bool is_trouble = false;
};

/// The service that gives each object's status. Don't call it while behaviors decide, because they
/// change their state then.
class Statuses {
 public:
  static constexpr std::string_view service_name = "paddock.statuses";

  /// Returns the first of these that applies: a crash, trouble that a plugin reports, a system's
  /// report, the behavior's report. Otherwise the activity is "arrived", "driving", "turning",
  /// "standing" or "idle".
  Status of(Index object) const {
    Status status;
    detail::checked([&](Faults& faults) {
      const auto keep = [&](const StatusReport& report) {
        detail::guard(faults, [&] {
          status = {std::string(report.activity), std::string(report.activity), report.is_trouble};
          if (!report.detail.empty()) status.text.append(" ").append(report.detail);
        });
      };
      find(object, keep, faults);
    });
    return status;
  }

 protected:
  ~Statuses() = default;

  /// Calls `report` with the object's status. If it calls it several times, the last call counts.
  virtual void find(Index object, FunctionRef<void(const StatusReport&)> report,
                    Faults& faults) const noexcept = 0;
};

}  // namespace paddock
