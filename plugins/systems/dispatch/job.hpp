#pragma once

#include <paddock/sdk.hpp>

namespace dispatch {

using namespace paddock;

inline constexpr double hour = 3600;  // s
/// The share of a step by which the clock may fall short of a time that it has reached.
inline constexpr double step_rounding = 1e-6;

/// It is all doubles, as a robot's row of a channel holds it.
struct Job {
  double number = 0;      // from 1, in the order of the file or of their coming
  double ordered_at = 0;  // s
  Vec2 pickup, dropoff;
  double load_time = 0, unload_time = 0;  // s
  double turn = 0;                        // how many jobs were at hand before it
};

/// The jobs of a CSV file, in the order of their times. `usual` has the times for loading and
/// unloading where a row has none.
std::vector<Job> read_jobs(const std::string& path, const Job& usual, Setup& setup);

/// Why no robot could stand there, or nothing.
std::string_view objection_to(Vec2 place, const World& world);

}  // namespace dispatch
