// A probabilistic roadmap (Kavraki and others). An edge is tested only when the search takes it.
#include <queue>

#include "points.hpp"

namespace planning {
namespace {

struct Prm {
  std::optional<int> n_sample;
  int n_knn = 10;
  double max_edge_len = 30;
  bool shorten = true;

  static constexpr std::array params{
      param<&Prm::n_sample>(
          "n_sample", "Free points; by default 500, doubled up to 32000 while there is no path")
          .between(0, 1e7),
      param<&Prm::n_knn>("n_knn", "Neighbours of each").between(1, 1000),
      param<&Prm::max_edge_len>("max_edge_len", "The longest edge").in("m").above(0),
      param<&Prm::shorten>("shorten", shorten_help),
      retired("robot_radius", "the robot's own shape is used")};

  void plan(const PlanQuery& query) const {
    const Space space(query);
    if (!space.has_free_ends()) return;
    Points points;
    points.add(space.start);
    points.add(space.goal);
    Random random(scramble(query.seed));
    for (int wanted = n_sample.value_or(500); wanted <= n_sample.value_or(32'000);
         wanted = 2 * wanted + (wanted == 0 ? 1 : 0)) {
      for (std::int64_t tries = 0;
           tries < std::int64_t{100} * wanted && std::ssize(points) < wanted + 2; ++tries) {
        if (const Vec2 point = random_point(space.extent, random); space.is_free(point))
          points.add(point);
      }
      std::vector<Vec2> path = search(space, points);
      if (path.empty()) continue;
      if (shorten) space.shorten(path);
      return space.deliver(path);
    }
  }

  /// Fills `nearest` with the squared distances and numbers of a point's neighbours.
  void find_neighbors(Points& points, std::size_t k,
                      std::vector<std::pair<double, std::size_t>>& nearest) const {
    nearest.clear();
    double square = max_edge_len * max_edge_len;
    points.near(points[k], square, [&](std::size_t other, double own) {
      if (other == k) return;
      nearest.insert(std::ranges::upper_bound(nearest, std::pair(own, other)), {own, other});
      if (std::ssize(nearest) > n_knn) nearest.pop_back();
      if (std::ssize(nearest) == n_knn) square = nearest.back().first;
    });
  }

  std::vector<Vec2> search(const Space& space, Points& points) const {
    constexpr std::size_t start = 0, goal = 1, none = nobody;
    using Offer =
        std::tuple<double, double, std::size_t, std::size_t>;  // estimate, cost, point and parent
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> open;
    std::vector<std::size_t> parents(points.size(), none);
    std::vector<std::pair<double, std::size_t>> nearest, near_goal;
    find_neighbors(points, goal, near_goal);
    for (open.emplace(0, 0, start, start); !open.empty() && parents[goal] == none;) {
      const auto [estimate, cost, k, parent] = open.top();
      open.pop();
      if (parents[k] != none || (k != start && !space.is_clear(points[parent], points[k])))
        continue;
      parents[k] = parent;
      if (space.query.show) space.query.show(points[parent], points[k]);
      find_neighbors(points, k, nearest);
      if (const auto link =
              std::ranges::find(near_goal, k, &std::pair<double, std::size_t>::second);
          link != near_goal.end())
        nearest.emplace_back(link->first, goal);
      for (const auto& [square, other] : nearest) {
        const double through = cost + std::sqrt(square);
        if (parents[other] == none)
          open.emplace(through + length(space.goal - points[other]), through, other, k);
      }
    }
    if (parents[goal] == none) return {};
    std::vector<Vec2> path{space.goal};
    for (std::size_t k = goal; k != start;) path.push_back(points[k = parents[k]]);
    std::ranges::reverse(path);
    return path;
  }
};

}  // namespace
}  // namespace planning

PADDOCK_EXPORT(paddock::planner<planning::Prm>("prm", "The shortest way through a random roadmap"))
