// Opt-in: what each robot is doing, or why it stands.
//
// A behavior or a system tells of its objects with a hook, which must not change anything:
//
//   void report_status(const StatusQuery& query) const {
//     if (is_docked(query.object)) query.report({"docked", "at bay 3"});
//   }
#pragma once

#include "paddock/world.hpp"

namespace paddock {

struct StatusReport {
  std::string_view activity;  ///< A word or two, such as "waiting". Robots are counted by it.
  std::string_view detail;    ///< What follows that, such as "for robot_3".
  bool is_trouble = false;    ///< It won't get on by itself, so pictures point it out.
};

/// A plugin that has nothing to say of the object reports nothing.
struct StatusQuery {
  const World& world;
  Index object;
  FunctionRef<void(const StatusReport&)> report;
};

struct Status {
  std::string activity;
  std::string text;  ///< With the detail, as in "crashed into wall_2".
  bool is_trouble = false;
};

/// The engine's service. Don't ask while behaviors decide, as they change their state then.
class Statuses {
 public:
  static constexpr std::string_view service_name = "paddock.statuses";

  /// A crash comes first, then any trouble that a plugin reports, then what a system says, and then
  /// the object's behavior. Without any of those it is "arrived", "driving", "turning", "standing"
  /// or "idle".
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

  /// The last report counts.
  virtual void find(Index object, FunctionRef<void(const StatusReport&)> report,
                    Faults& faults) const noexcept = 0;
};

}  // namespace paddock
