// Khatib's potential field and De Medio and Oriolo's vortex field, from a lidar's scan.
#include "cruise.hpp"

namespace steering {
namespace {

template <bool Vortex>
struct Field {
  Cruise cruise;
  double attractive_gain = 1, repulsive_gain = 0.3, repulsive_radius = 1.5, max_repulsive_force = 8;
  double tangential_gain = 1.5, force_filter_alpha = 0.5;
  Input<float> ranges;
  Input<double> angles, mount;
  Channel<double> filtered;  // the force, smoothed over time
  Channel<double> side;      // 1 or -1 for the way round an obstacle, and 0 if there is none

  static constexpr std::array params{
      include<&Field::cruise>(),
      param<&Field::attractive_gain>(
          "attractive_gain", "Strength of the attraction to a goal that is a metre or more away")
          .above(0),
      param<&Field::repulsive_gain>(
          "repulsive_gain",
          "An obstacle at distance d repels with this gain times (1/d - 1/repulsive_radius)")
          .at_least(0),
      param<&Field::repulsive_radius>("repulsive_radius",
                                      "Only obstacles within this distance repel the robot")
          .in("m")
          .above(0),
      param<&Field::max_repulsive_force>("max_repulsive_force",
                                         "Limit on the total repulsive force from all obstacles")
          .above(0),
      param<&Field::force_filter_alpha>(
          "force_filter_alpha",
          "Weight of the newest force in the low-pass filter; 1 turns the filter off")
          .above(0)
          .at_most(1),
      Vortex
          ? param<&Field::tangential_gain>(
                "tangential_gain",
                "Strength of the force that leads round obstacles, relative to the repulsive force")
                .at_least(0)
          : retired("tangential_gain", "only vortex_field has it")};

  void build(Setup& setup) {
    cruise.build(setup);
    ranges = setup.input<float>("ranges");
    angles = setup.input<double>("angles");
    mount = setup.input<double>(view::channel);
    filtered = setup.state<double>("force", 2);
    side = setup.state<double>("vortex_side");
  }

  /// Each local minimum of the scan is an obstacle, so the number of beams doesn't matter.
  Vec2 push_on(const Agents& agents, std::size_t i, double to_goal) const {
    const std::span<const float> scan = ranges.of(agents, i);
    const std::span<const double> lidar = mount.of(agents, i), bearing = angles.of(agents, i);
    if (lidar.size() < view::size || bearing.size() != scan.size())
      throw Error("its first sensors must be a lidar; put a lidar first in the object's 'sensors'",
                  "name");
    constexpr double widest_seam = 0.2;  // rad; with less between its ends, a scan goes all round
    constexpr double least_gap = 1e-3;   // m; keeps the push finite
    const bool is_ring = lidar[view::angle] > 2 * pi - widest_seam;
    const std::size_t last = scan.size() - 1;
    const float before_first = is_ring ? scan[last] : INFINITY;
    const float after_last = is_ring ? scan[0] : INFINITY;
    Vec2 push;
    for (std::size_t k = 0; k <= last; ++k) {
      const float before = k > 0 ? scan[k - 1] : before_first;
      const float after = k < last ? scan[k + 1] : after_last;
      if (scan[k] >= before || scan[k] > after ||
          scan[k] >= static_cast<float>(lidar[view::range_max]))
        continue;
      const Vec2 hit = Vec2{lidar[view::mount_x], lidar[view::mount_y]} +
                       scan[k] * direction(lidar[view::mount_theta] + bearing[k]);
      const double gap = std::max(length(hit) - agents.radius[i], least_gap);
      // What lies further off than the goal must not keep it from there.
      const double radius = std::min(repulsive_radius, to_goal);
      if (gap < radius) push = push - repulsive_gain * (1 / gap - 1 / radius) * unit(hit);
    }
    return rotate(std::min(length(push), max_repulsive_force) * unit(push),
                  {agents.cos[i], agents.sin[i]});
  }

  void decide(const Agents& agents) const {
    cruise.drive(agents, [&](std::size_t i) {
      const Vec2 way = Cruise::way_to_goal(agents, i);
      const std::span<double> kept = filtered.of(agents)[i];
      if (way == Vec2{}) {
        std::ranges::fill(kept, 0.0);
        return Vec2{};
      }
      const Vec2 push = push_on(agents, i, length(way));
      Vec2 force = attractive_gain * std::min(length(way), 1.0) * unit(way) + push;
      // It keeps to one way round until the obstacle is behind it.
      double& turn = side.of(agents)[i][0];
      if (!Vortex || dot(push, way) >= 0) turn = 0;
      else if (turn == 0) turn = cross(push, way) >= 0 ? 1 : -1;
      force = force + turn * tangential_gain * Vec2{-push.y, push.x};
      kept[0] += force_filter_alpha * (force.x - kept[0]);
      kept[1] += force_filter_alpha * (force.y - kept[1]);
      const Vec2 smooth{kept[0], kept[1]};
      // It slows where the forces cancel, and where the push is strong.
      const double speed_share =
          std::min(length(smooth) / attractive_gain, 1.0) / (1 + length(push) / attractive_gain);
      return Cruise::without_overshoot(agents, i, speed_share * cruise.top_speed(agents, i)) *
             unit(smooth);
    });
  }
};

}  // namespace
}  // namespace steering

PADDOCK_EXPORT(paddock::behavior<steering::Field<false>>(
                   "potential_field",
                   "Is attracted by the goal and repelled by the obstacles that its lidar sees"),
               paddock::behavior<steering::Field<true>>(
                   "vortex_field", "A potential field that also swirls round obstacles"))
