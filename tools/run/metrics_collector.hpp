// The metrics that every run has. They are taken from outside, so they don't change its hash.
// A robot counts while its trip lasts, so steps after the end of all trips change none of them.
#pragma once

#include <paddock/sdk.hpp>

#include "run/trip_record.hpp"

namespace paddock::tools {

struct Metric {
  std::string name;
  double value = 0;  // NaN if there is none

  void fields(auto& archive) { archive(name, value); }
};

/// How one robot fared. Times are in s, and NaN for what didn't happen.
struct RobotResult {
  std::int64_t id = 0;
  std::string name, outcome, status;
  double arrival_time = std::nan(""), collision_time = std::nan(""), path_length = 0,
         collisions = 0;

  void fields(auto& archive) {
    archive(id, name, outcome, status, arrival_time, collision_time, path_length, collisions);
  }
};

class MetricsCollector {
 public:
  struct Definition {
    std::string_view name, label, unit;
  };
  static constexpr std::array<Definition, 13> definitions{
      {{"success_rate", "Success"},
       {"collision_rate", "Collision"},
       {"timeout_rate", "Time-out"},
       {"success_time", "Time", "s"},
       {"success_path", "Path", "m"},
       {"arrival_rate", "Arrival"},
       {"collisions", "Collisions"},
       {"time_to_goal", "Time to goal", "s"},
       {"path_length", "Path length", "m"},
       {"least_clearance", "Least clearance", "m"},
       {"verdict", "Passed"},
       {"spl", "SPL"},
       {"smoothness", "Turning", "rad/m"}}};
  /// The first so many make the usual table of a paper.
  static constexpr std::size_t usual_count = 5;

  /// Null for a plugin's.
  static const Definition* find(std::string_view name) {
    const auto* const found = std::ranges::find(definitions, name, &Definition::name);
    return found != definitions.end() ? found : nullptr;
  }

  explicit MetricsCollector(const World& world) { observe(world); }

  /// After each step.
  void observe(const World& world);
  /// Those of `definitions`.
  std::vector<Metric> read(Simulation& world) const;
  /// Those, and then the plugins'.
  std::vector<Metric> read_all(Simulation& world) const;
  /// Those that were removed included.
  std::vector<RobotResult> read_robots(const World& world) const;

 private:
  struct Track {
    Vec2 position, heading;
    const Shape* shape = nullptr;  // null until it has been seen
    bool was_teleported = false, has_arrived = false;
    std::optional<RobotResult> result;       // only a robot has one
    double path_to_goal = 0;                 // m, up to its first arrival
    std::optional<std::uint64_t> last_step;  // of its trip, once that has ended
    TripRecord trip;

    bool has_collided() const { return result && !std::isnan(result->collision_time); }
    bool is_success() const { return has_arrived && !has_collided(); }
  };

  /// Notes its arrival and its trip's end, and gives whether it is a robot whose trip has this
  /// step.
  bool follow_trip(const World& world, Index i);
  void count_events(const World& world);
  /// Gives the furthest that any outline has moved, in m.
  double follow_bodies(const World& world);
  /// Looks for gaps of up to `margin` m more than the least so far.
  void find_clearance(const World& world, double margin);
  double sum_of_efficiencies(Simulation& world) const;
  Track& track(ObjectId id);

  std::vector<Track> tracks_;  // by id
  double collisions_ = 0, arrivals_ = 0, arrival_time_sum_ = 0, path_length_sum_ = 0,
         least_clearance_ = infinity;
  double clearance_margin_ = 0;  // m by which every gap is known to be above `least_clearance_`
  std::uint64_t revision_ = 0, geometry_revision_ = 0;
};

}  // namespace paddock::tools
