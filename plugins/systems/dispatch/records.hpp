// The channels in which `dispatch` keeps each robot's work.
#pragma once

#include <paddock/sdk.hpp>

namespace dispatch {

/// State files hold these numbers.
enum class Phase : std::uint8_t { absent, idle, fetching, loading, delivering, unloading };
inline constexpr std::string_view phase_channel = "job_phase";

inline constexpr std::string_view record_channel = "job_record";
namespace record {
enum Item : std::uint8_t {
  jobs,          // that it has delivered
  distance,      // m
  present_time,  // s
  busy_time,     // s with a job
  blocked_time,  // s in which it has stood with somewhere to go
  size
};
}  // namespace record

}  // namespace dispatch
