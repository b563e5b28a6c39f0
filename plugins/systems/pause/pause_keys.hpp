#pragma once

#include <paddock/keys.hpp>

/// Beside any behavior's own keys.
struct PauseKeys {
  static constexpr paddock::Section section = paddock::Section::behavior;
  /// The channel, of one uint8_t for each object, that tells behaviors who is being held.
  static constexpr std::string_view channel = "paused_at_waypoint";

  struct Range {
    double least = 0, most = 0;  // s
  };

  paddock::Setting pause;

  static constexpr std::array params{
      paddock::param<&PauseKeys::pause>("pause",
                                        "Time to wait at each waypoint: a number, a range [min, "
                                        "max], or one range for each waypoint")
          .in("s")};

  /// One for all waypoints, or one for each. None if the key is absent or wrong.
  std::vector<Range> ranges() const {
    const paddock::Node* const node = paddock::node_of(pause);
    if (node == nullptr) return {};
    if (const std::optional<Range> only = range_of(*node)) return {*only};
    if (!node->is_list()) return {};
    std::vector<Range> all;
    for (const paddock::Node* item : node->items) {
      const std::optional<Range> range = item->is_list() ? range_of(*item) : std::nullopt;
      if (!range) return {};
      all.push_back(*range);
    }
    return all;
  }

  void apply(paddock::KeyReading& reading) const {
    if (!pause) return;
    if (!ranges().empty()) {
      reading.add_plugin(paddock::Kind::system, "pause", "pause");
      return;
    }
    reading.messages().error(paddock::node_of(pause)->location,
                             "'pause' takes a time of 0 s or more, a range [least, most] of such "
                             "times, or a list with a range for each waypoint");
  }

 private:
  static std::optional<Range> range_of(const paddock::Node& node) {
    const bool is_pair = node.is_list() && node.size() == 2;
    const double least = (is_pair ? *node.items[0] : node).number().value_or(-1);
    const double most = (is_pair ? *node.items[1] : node).number().value_or(-1);
    if (least >= 0 && least <= most && std::isfinite(most)) return Range{least, most};
    return std::nullopt;
  }
};
