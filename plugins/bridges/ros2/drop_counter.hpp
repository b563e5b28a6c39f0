// Tells of the messages that are dropped on one topic, ever more rarely.
#pragma once

#include <fmt/core.h>

#include <bit>
#include <cstdint>
#include <string_view>

namespace ros {

class DropCounter {
 public:
  /// `what` is as "a command".
  void add(std::string_view what, std::string_view topic, std::string_view why) {
    ++count_;
    if (std::has_single_bit(count_))
      fmt::print(stderr, "ros2: warning: dropped {} on {}, as {} ({} so far)\n", what, topic, why,
                 count_);
  }

 private:
  std::uint64_t count_ = 0;
};

}  // namespace ros
