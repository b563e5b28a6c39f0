// How a service of `simulation_interfaces` says that it has failed.
#pragma once

#include "../ros_messages/cdr.hpp"

namespace ros {

/// Those from 101 on mean something else for each service, and stand where they are used.
namespace result {
inline constexpr std::uint8_t unsupported = 0, ok = 1, not_found = 2, failed = 4;
}

inline constexpr std::string_view no_text;

struct Refusal {
  std::uint8_t code;
  std::string why;
};

/// Gives an error the service's own number for it.
auto or_refuse(std::uint8_t code, const auto& call) try {
  return call();
} catch (const Error& error) {
  throw Refusal{code, error.what()};
}

inline void require_map_frame(std::string_view frame) {
  if (!is_map_frame(frame)) throw Refusal{result::unsupported, "poses must be in the frame 'map'"};
}

}  // namespace ros
