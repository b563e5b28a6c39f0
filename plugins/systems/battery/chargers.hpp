// The places where robots charge, and the search for the nearest one.
#pragma once

#include <algorithm>
#include <paddock/sdk.hpp>

namespace paddock::battery {

struct Charger {
  Vec2 center;
  double radius = 0;
};

/// Some of the chargers, in their order along one axis, so that a search looks only at near ones.
class ChargerList {
 public:
  /// Lists them all. They must outlast this list and its copies.
  void fill(std::span<const Charger> chargers) {
    chargers_ = chargers;
    Box box{{infinity, infinity}, {-infinity, -infinity}};
    for (const Charger& charger : chargers) box = box.including(charger.center);
    axis_ = box.size().x >= box.size().y ? Vec2{1, 0} : Vec2{0, 1};
    entries_.clear();
    for (std::size_t k = 0; k < chargers.size(); ++k) entries_.push_back(entry_of(k));
    std::ranges::sort(entries_);
  }

  bool empty() const { return entries_.empty(); }

  void remove(std::size_t k) { entries_.erase(std::ranges::lower_bound(entries_, entry_of(k))); }
  template <class Test>
  void remove_if(const Test& test) {
    std::erase_if(entries_, [&](const Entry& entry) { return test(entry.second); });
  }

  /// Calls `visit(k, distance)` for each whose centre is within `reach`, which `visit` may lower.
  template <class Visitor>
  void visit_near(Vec2 point, const double& reach, const Visitor& visit) const {
    const double along = dot(point, axis_);
    const auto consider = [&](const Entry& entry) {
      const double distance = length(chargers_[entry.second].center - point);
      if (distance <= reach) visit(entry.second, distance);
    };
    // It works outward both ways, so that a visitor soon lowers the reach.
    auto above = std::ranges::lower_bound(entries_, along, {}, &Entry::first);
    auto below = above;
    while (true) {
      const bool goes_up = above != entries_.end() && above->first - along <= reach;
      const bool goes_down = below != entries_.begin() && along - (below - 1)->first <= reach;
      if (!goes_up && !goes_down) return;
      if (goes_up) {
        consider(*above);
        ++above;
      }
      if (goes_down) {
        --below;
        consider(*below);
      }
    }
  }

  /// The nearest for which `accepts(k)` holds. A tie goes to the first in the file.
  template <class Test>
  std::optional<std::size_t> nearest(Vec2 point, const Test& accepts) const {
    std::optional<std::size_t> best;
    double least = infinity;
    visit_near(point, least, [&](std::size_t k, double distance) {
      if (!accepts(k)) return;
      if (!best || distance < least || k < *best) best = k;
      least = distance;
    });
    return best;
  }

 private:
  using Entry = std::pair<double, std::size_t>;  // the place along the axis, and the number

  Entry entry_of(std::size_t k) const { return {dot(chargers_[k].center, axis_), k}; }

  std::span<const Charger> chargers_;
  Vec2 axis_;
  std::vector<Entry> entries_;
};

}  // namespace paddock::battery
