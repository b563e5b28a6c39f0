// Hybrid A* (Dolgov and others): a search over arcs, led by distances on a grid, that ends with a
// curve straight to the goal.
#include <queue>
#include <unordered_set>
#include <utility>

#include "../grid/lattices.hpp"
#include "dubins.hpp"

namespace planning {
namespace {

template <class T>
using LeastFirst =
    std::priority_queue<std::pair<double, T>, std::vector<std::pair<double, T>>, std::greater<>>;

/// Distances to the goal along a lattice. Its search goes only as far as it is asked about.
class DistanceField {
 public:
  DistanceField(const Lattice& lattice, Vec2 goal)
      : lattice_(lattice), distances_(lattice.free.size(), static_cast<float>(infinity)) {
    constexpr int reach = 2;  // cells round the goal, whose own node may not be free
    for (int dy = -reach; dy <= reach; ++dy) {
      for (int dx = -reach; dx <= reach; ++dx)
        offer(lattice.node_at(goal + lattice.cell * Vec2{1.0 * dx, 1.0 * dy}),
              lattice.cell * std::hypot(dx, dy));
    }
  }

  /// In m, from a free node.
  double from(int node) {
    while (!open_.empty() && open_.top().first < known(node)) expand_nearest();
    return known(node);
  }

 private:
  float& known(int node) { return distances_[static_cast<std::size_t>(node)]; }

  void offer(int node, double distance) {
    if (!lattice_.is_free(node) || static_cast<float>(distance) >= known(node)) return;
    known(node) = static_cast<float>(distance);
    open_.emplace(known(node), node);
  }

  void expand_nearest() {
    const auto [distance, node] = open_.top();
    open_.pop();
    if (distance != known(node)) return;
    for (std::size_t move = 0; move < all_moves; ++move) {
      if (lattice_.can_move(node, move))
        offer(node + lattice_.offset(move), distance + lattice_.cell * length_of_move(move));
    }
  }

  const Lattice& lattice_;
  std::vector<float> distances_;
  LeastFirst<int> open_;
};

/// Calls `visit(from, to)` on the short, nearly straight parts of an arc, until that returns false.
template <class Visitor>
bool along(Pose start, Arc arc, const Visitor& visit) {
  constexpr double most_turn = 0.12;   // rad, of one part
  constexpr double rounding = 1e-9;    // so that a straight line has one part
  constexpr double negligible = 1e-8;  // m
  if (std::abs(arc.length) <= negligible) return true;
  const double turn = std::abs(arc.curvature * arc.length);
  const int parts = static_cast<int>(std::ceil(turn / most_turn + rounding));
  Pose last = start;
  for (int k = 1; k <= parts; ++k) {
    const Pose next = after(start, {arc.curvature, arc.length * k / parts});
    if (!visit(last, next)) return false;
    last = next;
  }
  return true;
}

bool is_clear(const Space& space, Pose start, Arc arc) {
  const PlanQuery& query = space.query;
  return along(start, arc, [&](Pose from, Pose to) {
    return space.contains(to.position()) &&
           query.world.geometry().sweep(query.shape, from, to, query.filter).object == nobody;
  });
}

bool is_clear(const Space& space, Pose pose, const Curve& curve) {
  for (const Arc arc : curve) {
    if (!is_clear(space, pose, arc)) return false;
    pose = after(pose, arc);
  }
  return true;
}

/// The search expands one pose in each bin.
std::uint64_t bin_of(Pose pose, double stride) {
  constexpr double bins_per_stride = 1.5;  // so that each arc leaves its bin, even diagonally
  constexpr std::uint64_t headings = 48;
  const auto whole = [](double value) { return static_cast<std::uint64_t>(std::llround(value)); };
  const std::uint64_t column = whole(bins_per_stride * pose.x / stride);
  const std::uint64_t row = whole(bins_per_stride * pose.y / stride);
  const std::uint64_t heading = whole((wrap_angle(pose.theta) + pi) / (2 * pi) * headings);
  return derive_key(derive_key(column, row), heading % headings);
}

struct HybridAStar {
  static constexpr double least_default_radius = 0.1;  // m
  /// Shares of the tightest turn, to the left.
  static constexpr std::array steerings{0.0, 1.0, -1.0, 0.5, -0.5};
  /// What the tightest turn adds to the cost of a metre.
  static constexpr double steering_cost = 0.1;
  /// The estimate counts this much more than the cost so far, for speed at a little length.
  static constexpr double greed = 1.3;
  /// It tries a curve to the goal from each pose within this many turning radii, and now and then
  /// from further away.
  static constexpr double shot_range = 6;
  static constexpr std::size_t poses_per_far_shot = 16;
  /// Such a curve may be this many times the distance left, and this angle of turning besides.
  static constexpr double shot_detour = 1.3, shot_turning = 2.5 * pi;

  std::optional<double> turning_radius, step;
  bool reverse = true;
  double reverse_cost = 2;
  int max_iter = 100'000;
  Lattices lattices;

  static constexpr std::array params{
      param<&HybridAStar::turning_radius>("turning_radius",
                                          "Of the tightest turn; by default the robot's length")
          .in("m")
          .at_least(1e-3),
      param<&HybridAStar::step>("step", "Length of an arc; by default a third of that")
          .in("m")
          .at_least(1e-3),
      param<&HybridAStar::reverse>("reverse", "It may drive backward"),
      param<&HybridAStar::reverse_cost>("reverse_cost", "Of a metre backward, in metres forward")
          .at_least(1),
      param<&HybridAStar::max_iter>("max_iter", "Poses to expand before it gives up")
          .between(1, 1e8)};

  struct Node {
    Pose pose;
    Arc arc;
    double cost;
    std::size_t parent;
  };

  /// The cheapest clear curve to the goal that costs no more than `most_cost`.
  std::optional<Curve> shoot(const Space& space, Pose from, double radius, double most_cost) const {
    std::vector<Curve> curves;
    add_curves(from, space.query.goal, radius, 1, curves);
    if (reverse) add_curves(from, space.query.goal, radius, -1, curves);
    const auto cost = [&](const Curve& curve) {
      const double length = signed_length_of(curve);
      return length < 0 ? -length * reverse_cost : length;
    };
    std::ranges::stable_sort(curves, {}, cost);
    for (const Curve& curve : curves) {
      if (cost(curve) <= most_cost && is_clear(space, from, curve)) return curve;
    }
    return std::nullopt;
  }

  void plan(const PlanQuery& query) const {
    const Space space(query);
    if (!space.has_free_ends()) return;
    const double radius =
        turning_radius.value_or(std::max(2 * query.shape.radius, least_default_radius));
    const double stride = step.value_or(radius / 3);
    // The guide is for a point, so that it never rules out a way that the robot could take.
    const std::shared_ptr<const Lattice> lattice = lattices.get(query, 0, std::nullopt);
    DistanceField distances(*lattice, space.goal);
    const auto remaining = [&](Pose pose) {
      const int node = lattice->node_at(pose.position());
      if (lattice->is_free(node)) return distances.from(node);
      return 2 * length(space.goal - pose.position()) + radius;  // a high guess, so near a wall
    };

    std::vector<Node> nodes{{query.start}};
    std::unordered_set<std::uint64_t> closed;
    LeastFirst<std::size_t> open;
    const auto expand = [&](const Node& node, std::size_t k, double gear) {
      const double cost_per_metre = gear < 0 ? reverse_cost : 1;
      const double gear_change_cost = gear * node.arc.length < 0 ? radius : 0;
      for (const double steering : steerings) {
        const Arc arc{steering / radius, gear * stride};
        const Pose next = after(node.pose, arc);
        if (remaining(next) == infinity || closed.contains(bin_of(next, stride))) continue;
        const double arc_cost = stride * (cost_per_metre + steering_cost * std::abs(steering));
        const double cost = node.cost + arc_cost + gear_change_cost;
        open.emplace(cost + greed * remaining(next), nodes.size());
        nodes.push_back({next, arc, cost, k});
      }
    };
    open.emplace(0, 0);
    while (!open.empty() && std::ssize(closed) < max_iter) {
      const std::size_t k = open.top().second;
      open.pop();
      const Node node = nodes[k];
      const std::uint64_t bin = bin_of(node.pose, stride);
      if (closed.contains(bin) || !is_clear(space, nodes[node.parent].pose, node.arc)) continue;
      closed.insert(bin);
      if (query.show) query.show(nodes[node.parent].pose.position(), node.pose.position());
      const double left = remaining(node.pose);
      if (left < shot_range * radius || closed.size() % poses_per_far_shot == 1) {
        const double most_cost = shot_detour * left + shot_turning * radius;
        if (const std::optional<Curve> curve = shoot(space, node.pose, radius, most_cost)) {
          deliver(query, nodes, k, *curve);
          return;
        }
      }
      expand(node, k, 1);
      if (reverse) expand(node, k, -1);
    }
  }

  static void deliver(const PlanQuery& query, std::span<const Node> nodes, std::size_t last,
                      const Curve& curve) {
    std::vector<Arc> arcs(curve.rbegin(), curve.rend());
    for (std::size_t k = last; k != 0; k = nodes[k].parent) arcs.push_back(nodes[k].arc);
    std::ranges::reverse(arcs);
    Pose pose = query.start;
    query.add(pose);
    for (const Arc arc : arcs) {
      along(pose, arc, [&](Pose, Pose to) {
        query.add(to);
        return true;
      });
      pose = after(pose, arc);
    }
  }
};

}  // namespace
}  // namespace planning

PADDOCK_EXPORT(paddock::planner<planning::HybridAStar>(
    "hybrid_astar", "Paths that a car can drive, forward and in reverse"))
