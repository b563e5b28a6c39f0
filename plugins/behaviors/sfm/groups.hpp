// People who walk together, after Moussaid and others (2010).
#pragma once

#include <algorithm>

#include "../crowd/surroundings.hpp"

namespace crowd {

class SocialGroups {
 public:
  std::vector<std::vector<int>> lists;
  double coherence = 2, repulsion = 1, gaze = 3, vision_angle = 90;
  std::optional<double> repulsion_threshold;

  using G = SocialGroups;
  static constexpr std::array params{
      param<&G::lists>("social_groups",
                       "Groups that walk together, each a list of member indices counted from 0")
          .at_least(0),
      param<&G::coherence>("force_factor_coherence",
                           "Weight of the force toward the centre of the group")
          .at_least(0),
      param<&G::repulsion>("force_factor_group_repulsion",
                           "Weight of the force that pushes close members of a group apart")
          .at_least(0),
      param<&G::repulsion_threshold>("group_repulsion_threshold",
                                     "Members of a group repel each other within this distance; by "
                                     "default the sum of their padded radii")
          .in("m")
          .at_least(0),
      param<&G::gaze>("force_factor_gaze",
                      "Weight of the force that slows an agent to keep its group in view")
          .at_least(0),
      param<&G::vision_angle>(
          "gaze_vision_angle",
          "Half the angle of the field of view in which an agent keeps its group")
          .in("degrees")
          .above(0)
          .at_most(180)};

  void build(Setup& setup) {
    if (lists.empty()) return;
    members_ = &setup.members();
    list_of_ = setup.state<std::int32_t>("social_group", 1, -1);
    std::vector<int> listed;
    for (const std::vector<int>& list : lists)
      listed.insert(listed.end(), list.begin(), list.end());
    std::ranges::sort(listed);
    if (const auto twice = std::ranges::adjacent_find(listed); twice != listed.end())
      throw Error("member " + std::to_string(*twice) + " is listed twice", "social_groups");
    // Members may have left a running world.
    if (!listed.empty() && listed.back() >= std::ssize(*members_) &&
        setup.world().clock().step == 0) {
      throw Error("there is no member " + std::to_string(listed.back()) + " among " +
                      std::to_string(members_->size()),
                  "social_groups");
    }
  }

  /// The lists go into a channel, which follows each object when others come and go.
  void reset() const {
    for (std::size_t list = 0; list < lists.size(); ++list) {
      for (const int member : lists[list]) {
        if (member < std::ssize(*members_))
          list_of_[static_cast<std::size_t>(member)][0] = static_cast<std::int32_t>(list);
      }
    }
  }

  /// Call it each step, before `force`.
  void gather(const Agents& agents) {
    mates_.resize(lists.size());
    for (std::vector<std::size_t>& mates : mates_) mates.clear();
    for (std::size_t i = 0; i < agents.size && !lists.empty(); ++i) {
      if (const auto list = static_cast<std::size_t>(list_of_[i][0]); list < mates_.size())
        mates_[list].push_back(i);
    }
  }

  Vec2 force(const Agents& agents, std::size_t i) const {
    const std::size_t list = lists.empty() ? 0 : static_cast<std::size_t>(list_of_[i][0]);
    if (list >= mates_.size() || mates_[list].size() < 2) return {};
    Vec2 to_mates, push;
    for (const std::size_t mate : mates_[list]) {
      const Vec2 way{agents.x[mate] - agents.x[i], agents.y[mate] - agents.y[i]};
      to_mates = to_mates + way;
      const double close =
          repulsion_threshold.value_or(agents.radius[i] + agents.radius[mate] + 2 * padding);
      if (length(way) < close) push = push - way;
    }
    const auto size = static_cast<double>(mates_[list].size());
    const Vec2 to_middle = 1 / size * to_mates, velocity{agents.vx[i], agents.vy[i]};
    constexpr double negligible = 1e-9;  // m/s and m; a shorter vector has no direction
    const bool has_bearing =
        length(velocity) >= negligible && length(to_mates) / (size - 1) >= negligible;
    const double bearing =
        has_bearing ? std::abs(std::atan2(cross(velocity, to_mates), dot(velocity, to_mates))) : 0;
    const double out_of_view = std::max(bearing - vision_angle * pi / 180, 0.0);  // rad
    // The pull sets in smoothly at this distance from the middle, in m.
    const double spread = (size - 1) / 2;
    const Vec2 pull = coherence * (1 + std::tanh(length(to_middle) - spread)) / 2 * to_middle;
    return pull + repulsion * push - gaze * out_of_view * velocity;
  }

 private:
  const std::span<const Index>* members_ = nullptr;
  Channel<std::int32_t> list_of_;                // -1 for one that walks alone
  std::vector<std::vector<std::size_t>> mates_;  // by list, the rows of its members
};

}  // namespace crowd
