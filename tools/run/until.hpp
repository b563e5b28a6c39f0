// Ending a run at an event, or a while before it.
#pragma once

#include <paddock/sdk.hpp>
#include <set>

namespace paddock::tools {

struct UntilOptions {
  std::string until;
  std::optional<double> before;

  static constexpr std::array params{
      param<&UntilOptions::until>(
          "until", "Stop at the first event of this kind, such as collision or arrival:robot_3")
          .in("EVENT"),
      param<&UntilOptions::before>("before", "With --until, stop this long before the event")
          .in("SECONDS")
          .at_least(0)};
};

/// Watches a world's events for the first that `--until` asks for.
class EventWatch {
 public:
  /// Throws if the object is unknown.
  EventWatch(std::string_view wanted, const World& world);

  /// Call it after each step. It gives whether the event has come.
  bool observe(const World& world);
  /// A line for standard error that says when it came, or that it didn't.
  std::string remark() const;

 private:
  bool suits(const World& world, const Event& event) const;

  std::string kind_, found_;
  ObjectId object_ = nobody;
  std::set<std::string, std::less<>> other_kinds_;
};

/// For `--before`: runs a copy of the world for up to `limit` steps, or until it is done unless it
/// `runs_on`. It gives the steps that the world itself is then to take, and throws if the event
/// never comes.
std::int64_t steps_before_event(const Simulation& world, const UntilOptions& options,
                                std::int64_t limit, bool runs_on,
                                FunctionRef<void(Simulation&)> step);

}  // namespace paddock::tools
