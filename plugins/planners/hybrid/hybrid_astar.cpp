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
    for (int dy = -2; dy <= 2; ++dy) {
      for (int dx = -2; dx <= 2; ++dx)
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
    for (std::size_t move = 0; move < 8; ++move) {
      if (lattice_.can_move(node, move))
        offer(node + lattice_.offset(move),
              distance + lattice_.cell * (move < 4 ? 1 : std::sqrt(2.0)));
    }
  }

  const Lattice& lattice_;
  std::vector<float> distances_;
  LeastFirst<int> open_;
};

struct HybridAStar {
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

  /// Calls `visit(from, to)` on the short, nearly straight parts of an arc, until that returns
  /// false.
  template <class Visitor>
  static bool along(Pose start, Arc arc, const Visitor& visit) {
    const int parts =
        static_cast<int>(std::ceil(std::abs(arc.curvature * arc.length) / 0.12 + 1e-9));
    Pose last = start;
    for (int k = 1; k <= parts && std::abs(arc.length) > 1e-8; ++k) {
      const Pose next = after(start, {arc.curvature, arc.length * k / parts});
      if (!visit(last, next)) return false;
      last = next;
    }
    return true;
  }

  static bool is_clear(const Space& space, Pose start, Arc arc) {
    const PlanQuery& query = space.query;
    return along(start, arc, [&](Pose from, Pose to) {
      return space.contains(to.position()) &&
             query.world.geometry().sweep(query.shape, from, to, query.filter).object == nobody;
    });
  }

  std::optional<Curve> shoot(const Space& space, Pose from, double radius, double longest) const {
    std::vector<Curve> curves;
    add_curves(from, space.query.goal, radius, 1, curves);
    if (reverse) add_curves(from, space.query.goal, radius, -1, curves);
    const auto cost = [&](const Curve& curve) {
      return length_of(curve) *
             (curve[0].length + curve[1].length + curve[2].length < 0 ? reverse_cost : 1);
    };
    std::ranges::stable_sort(curves, {}, cost);
    for (const Curve& curve : curves) {
      Pose pose = from;
      if (cost(curve) <= longest && std::ranges::all_of(curve, [&](Arc arc) {
            return is_clear(space, std::exchange(pose, after(pose, arc)), arc);
          }))
        return curve;
    }
    return std::nullopt;
  }

  void plan(const PlanQuery& query) const {
    const Space space(query);
    if (!space.has_free_ends()) return;
    const double radius = turning_radius.value_or(std::max(2 * query.shape.radius, 0.1)),
                 stride = step.value_or(radius / 3);
    // The guide is for a point, so that it never rules out a way that the robot could take.
    const std::shared_ptr<const Lattice> lattice = lattices.get(query, 0, std::nullopt);
    DistanceField distances(*lattice, space.goal);
    const auto remaining = [&](Pose pose) {
      const int node = lattice->node_at(pose.position());
      return lattice->is_free(node) ? distances.from(node)
                                    : 2 * length(space.goal - pose.position()) + radius;
    };
    const auto bin_of = [&](Pose pose) {
      const auto whole = [](double value) {
        return static_cast<std::uint64_t>(std::llround(value));
      };
      return derive_key(derive_key(whole(1.5 * pose.x / stride), whole(1.5 * pose.y / stride)),
                        whole((wrap_angle(pose.theta) + pi) / (2 * pi) * 48) % 48);
    };

    std::vector<Node> nodes{{query.start}};
    std::unordered_set<std::uint64_t> closed;
    LeastFirst<std::size_t> open;
    for (open.emplace(0, 0); !open.empty() && std::ssize(closed) < max_iter;) {
      const std::size_t k = open.top().second;
      open.pop();
      const Node node = nodes[k];
      if (closed.contains(bin_of(node.pose)) || !is_clear(space, nodes[node.parent].pose, node.arc))
        continue;
      closed.insert(bin_of(node.pose));
      if (query.show) query.show(nodes[node.parent].pose.position(), node.pose.position());
      const double left = remaining(node.pose);
      if (left < 6 * radius || closed.size() % 16 == 1) {
        if (const std::optional<Curve> curve =
                shoot(space, node.pose, radius, 1.3 * left + 2.5 * pi * radius))
          return deliver(query, nodes, k, *curve);
      }
      for (const double gear : {1.0, -1.0}) {
        for (const double turn : {0.0, 1.0, -1.0, 0.5, -0.5}) {
          const Arc arc{turn / radius, gear * stride};
          const Pose next = after(node.pose, arc);
          if ((gear < 0 && !reverse) || remaining(next) == infinity ||
              closed.contains(bin_of(next)))
            continue;
          const double cost = node.cost +
                              stride * ((gear < 0 ? reverse_cost : 1) + 0.1 * std::abs(turn)) +
                              (gear * node.arc.length < 0 ? radius : 0);
          open.emplace(cost + 1.3 * remaining(next), nodes.size());
          nodes.push_back({next, arc, cost, k});
        }
      }
    }
  }

  static void deliver(const PlanQuery& query, std::span<const Node> nodes, std::size_t last,
                      const Curve& curve) {
    std::vector<Arc> arcs(curve.rbegin(), curve.rend());
    for (std::size_t k = last; k != 0; k = nodes[k].parent) arcs.push_back(nodes[k].arc);
    Pose pose = query.start;
    query.add(pose);
    for (auto arc = arcs.rbegin(); arc != arcs.rend(); ++arc) {
      along(std::exchange(pose, after(pose, *arc)), *arc,
            [&](Pose, Pose to) { return query.add(to), true; });
    }
  }
};

}  // namespace
}  // namespace planning

PADDOCK_EXPORT(paddock::planner<planning::HybridAStar>(
    "hybrid_astar", "Paths that a car can drive, forward and in reverse"))
