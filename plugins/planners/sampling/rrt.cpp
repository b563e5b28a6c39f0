// RRT (LaValle), RRT* (Karaman and Frazzoli) and Informed RRT* (Gammell and others).
#include "points.hpp"

namespace planning {
namespace {

enum class Variant : std::uint8_t { plain, star, informed };

constexpr std::size_t most_samples = 100'000'000;

struct Neighbor {
  double cost;  // of the new point, by way of this node
  std::size_t node;

  auto operator<=>(const Neighbor&) const = default;
};

/// A result set for nanoflann. Unlike its own, this includes the rim, on which a new point's
/// nearest node often lies.
template <class Visit>
struct WithinRadius {
  using DistanceType = double;
  using IndexType = std::uint32_t;

  double bound;  // just above the radius's square
  Visit visit;

  static bool full() { return true; }
  double worstDist() const { return bound; }
  bool addPoint(double square, IndexType k) const {
    visit(k, std::sqrt(square));
    return true;
  }
};

class Tree {
 public:
  explicit Tree(const Space& space) : space_(space) { add(space.start, 0); }

  std::size_t size() const { return nodes_.size(); }

  /// Grows toward `target` by up to `reach`, through the best node within `radius`, and lets the
  /// others there take the new one as their parent if that is shorter.
  void grow(Vec2 target, double reach, double radius) {
    constexpr double least_saving = 1e-9;  // m; less is rounding
    std::size_t parent = nearest(target);
    const Vec2 way = target - points_[parent];
    const Vec2 point = length(way) > reach ? points_[parent] + reach / length(way) * way : target;
    if (way == Vec2{} || point == space_.goal) {
      offer_to_goal(parent, reach);
      return;
    }
    if (!space_.is_clear(points_[parent], point)) return;
    double cost = nodes_[parent].cost + length(point - points_[parent]);
    find_neighbors(point, radius);
    for (const Neighbor& neighbor : neighbors_) {
      if (neighbor.cost >= cost) break;
      if (!space_.is_clear(points_[neighbor.node], point)) continue;
      cost = neighbor.cost;
      parent = neighbor.node;
    }
    const std::size_t added = add(point, cost);
    attach(added, parent);
    for (const Neighbor& neighbor : neighbors_) {
      const std::size_t k = neighbor.node;
      const double saving = nodes_[k].cost - cost - length(points_[k] - point);
      if (saving > least_saving && space_.is_clear(point, points_[k])) rewire(k, added, saving);
    }
    offer_to_goal(added, reach);
  }

  void offer_to_goal(std::size_t k, double reach) {
    if (length(space_.goal - points_[k]) <= reach && to_goal(k) < best_cost() &&
        space_.is_clear(points_[k], space_.goal))
      ends_.push_back(k);
  }

  double best_cost() const { return ends_.empty() ? infinity : to_goal(best_end()); }

  std::vector<Vec2> path() const {
    std::vector<Vec2> path{space_.goal};
    for (std::size_t k = best_end(); k != none; k = nodes_[k].parent) path.push_back(points_[k]);
    std::ranges::reverse(path);
    return path;
  }

  void show() const {
    for (std::size_t k = 1; k < size() && space_.query.show; ++k)
      space_.query.show(points_[nodes_[k].parent], points_[k]);
  }

 private:
  static constexpr std::size_t none = nobody;
  struct Node {
    double cost;
    std::size_t parent = none, first_child = none, sibling = none;
  };

  std::size_t add(Vec2 point, double cost) {
    const auto k = static_cast<std::uint32_t>(size());
    points_.add(point);
    nodes_.push_back({cost});
    kd_tree_.addPoints(k, k);
    return k;
  }

  std::size_t nearest(Vec2 point) const {
    std::uint32_t k = 0;
    double square = 0;
    nanoflann::KNNResultSet<double, std::uint32_t> result(1);
    result.init(&k, &square);
    kd_tree_.findNeighbors(result, std::array{point.x, point.y}.data(), {});
    return k;
  }

  /// The cheapest first.
  void find_neighbors(Vec2 point, double radius) {
    neighbors_.clear();
    if (radius == 0) return;
    const auto keep = [&](std::size_t k, double distance) {
      neighbors_.push_back({nodes_[k].cost + distance, k});
    };
    WithinRadius<decltype(keep)> result{std::nextafter(radius * radius, infinity), keep};
    kd_tree_.findNeighbors(result, std::array{point.x, point.y}.data(), {});
    std::sort(neighbors_.begin(), neighbors_.end());
  }

  double to_goal(std::size_t k) const { return nodes_[k].cost + length(space_.goal - points_[k]); }
  std::size_t best_end() const {
    return std::ranges::min(ends_, {}, [&](std::size_t k) { return to_goal(k); });
  }

  void attach(std::size_t k, std::size_t parent) {
    nodes_[k].parent = parent;
    nodes_[k].sibling = nodes_[parent].first_child;
    nodes_[parent].first_child = k;
  }

  void rewire(std::size_t k, std::size_t parent, double saving) {
    std::size_t* link = &nodes_[nodes_[k].parent].first_child;
    while (*link != k) link = &nodes_[*link].sibling;
    *link = nodes_[k].sibling;
    attach(k, parent);
    open_.assign(1, k);
    while (!open_.empty()) {
      Node& node = nodes_[open_.back()];
      open_.pop_back();
      node.cost -= saving;
      for (std::size_t child = node.first_child; child != none; child = nodes_[child].sibling)
        open_.push_back(child);
    }
  }

  const Space& space_;
  Points points_;
  GrowingKdTree kd_tree_{dimensions, points_, {}, most_samples + 1};
  std::vector<Node> nodes_;
  std::vector<std::size_t> ends_;  // the nodes that reach the goal
  std::vector<std::size_t> open_;
  std::vector<Neighbor> neighbors_;
};

/// A point of the ellipse that holds every path shorter than `cost`.
Vec2 point_in_ellipse(const Space& space, double cost, Random& random) {
  const double from_middle = std::sqrt(random.uniform());
  const Vec2 in_disc = from_middle * direction(random.uniform(-pi, pi));
  const double direct = length(space.goal - space.start);
  const Vec2 major_axis = direct > 0 ? 1 / direct * (space.goal - space.start) : Vec2{1, 0};
  const double width = std::sqrt(std::max(cost * cost - direct * direct, 0.0));
  const Vec2 offset = rotate({cost * in_disc.x, width * in_disc.y}, major_axis);
  return 0.5 * (space.start + space.goal + offset);
}

template <Variant Kind>
struct Rewiring {
  double connect_circle_dist = Kind == Variant::informed ? 50 : 0.5;
  bool search_until_max_iter = Kind == Variant::informed;

  static constexpr std::array params{
      param<&Rewiring::connect_circle_dist>("connect_circle_dist",
                                            "With n nodes, the rewiring radius is this value times "
                                            "sqrt(ln n / n), but at most expand_dis")
          .in("m")
          .at_least(0),
      param<&Rewiring::search_until_max_iter>(
          "search_until_max_iter",
          "Keep improving the path until max_iter instead of stopping at the first path")};
};

template <Variant Kind>
struct Rrt {
  static constexpr int samples_with_path = 500, samples_without_path = 100'000;  // by default

  double expand_dis = Kind == Variant::plain ? 1 : 1.5,
         goal_sample_rate = Kind == Variant::informed ? 10 : 5;
  std::optional<int> max_iter;
  bool shorten = Kind != Variant::plain;
  Rewiring<Kind> rewiring;

  static constexpr std::array params{
      param<&Rrt::expand_dis>("expand_dis", "Maximum length of an edge of the tree")
          .in("m")
          .above(0),
      param<&Rrt::goal_sample_rate>("goal_sample_rate",
                                    "Percentage of the samples that are placed at the goal")
          .in("%")
          .between(0, 100),
      param<&Rrt::max_iter>(
          "max_iter",
          "Maximum number of samples; by default 500, extended up to 100000 until a path is found")
          .between(1, most_samples),
      param<&Rrt::shorten>("shorten", shorten_help),
      retired("path_resolution", "edges are tested exactly"),
      Kind == Variant::plain ? retired("connect_circle_dist", "only RRT* rewires")
                             : include<&Rrt::rewiring>()};

  bool is_done(int samples, double cost) const {
    if (cost == infinity) return samples >= max_iter.value_or(samples_without_path);
    return !rewiring.search_until_max_iter || samples >= max_iter.value_or(samples_with_path);
  }

  Vec2 sample(const Space& space, double cost, Random& random) const {
    if (cost == infinity && 100 * random.uniform() < goal_sample_rate) return space.goal;
    if (Kind == Variant::informed && cost < length(space.extent.size()))
      return point_in_ellipse(space, cost, random);
    return random_point(space.extent, random);
  }

  double rewiring_radius(const Tree& tree) const {
    if (Kind == Variant::plain) return 0;
    const auto count = static_cast<double>(tree.size() + 1);
    return std::min(expand_dis, rewiring.connect_circle_dist * std::sqrt(std::log(count) / count));
  }

  void plan(const PlanQuery& query) const {
    const Space space(query);
    if (!space.has_free_ends()) return;
    Tree tree(space);
    tree.offer_to_goal(0, expand_dis);
    Random random(scramble(query.seed));
    for (int samples = 0;; ++samples) {
      const double cost = tree.best_cost();
      if (is_done(samples, cost)) break;
      const Vec2 target = sample(space, cost, random);
      if (space.contains(target)) tree.grow(target, expand_dis, rewiring_radius(tree));
    }
    tree.show();
    if (tree.best_cost() == infinity) return;
    std::vector<Vec2> path = tree.path();
    if (shorten) space.shorten(path);
    space.deliver(path);
  }
};

}  // namespace
}  // namespace planning

PADDOCK_EXPORT(paddock::planner<planning::Rrt<planning::Variant::plain>>(
                   "rrt", "A random tree, grown until it reaches the goal"),
               paddock::planner<planning::Rrt<planning::Variant::star>>(
                   "rrt_star", "A random tree that rewires itself toward shorter paths"),
               paddock::planner<planning::Rrt<planning::Variant::informed>>(
                   "informed_rrt_star", "RRT* that samples only where a shorter path can lie"))
