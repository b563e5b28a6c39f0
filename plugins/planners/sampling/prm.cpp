// A probabilistic roadmap (Kavraki and others). An edge is tested only when the search takes it.
#include <queue>

#include "points.hpp"

namespace planning {
namespace {

constexpr std::uint32_t start = 0, goal = 1;  // their numbers among the points

/// Joins each point to its nearest others.
class Roadmap {
 public:
  struct Edge {
    std::uint32_t to;
    double length;
  };

  Roadmap(const Points& points, std::size_t most_edges, double longest_edge)
      : points_(points),
        tree_(dimensions, points),
        most_edges_(most_edges),
        longest_edge_(longest_edge),
        found_(most_edges + 1),  // a point finds itself too
        squares_(most_edges + 1) {}

  void find_edges(std::uint32_t from, std::vector<Edge>& edges) {
    const std::array place{points_[from].x, points_[from].y};
    const std::size_t count =
        tree_.knnSearch(place.data(), found_.size(), found_.data(), squares_.data());
    edges.clear();
    for (std::size_t k = 0; k < count && edges.size() < most_edges_; ++k) {
      if (found_[k] != from && squares_[k] <= longest_edge_ * longest_edge_)
        edges.push_back({found_[k], std::sqrt(squares_[k])});
    }
  }

 private:
  const Points& points_;
  FixedKdTree tree_;
  std::size_t most_edges_;
  double longest_edge_;
  std::vector<std::uint32_t> found_;
  std::vector<double> squares_;
};

/// A*. The path is empty if there is none.
std::vector<Vec2> search(const Space& space, const Points& points, Roadmap& roadmap) {
  constexpr std::uint32_t none = nobody;
  // The estimate, the cost so far, the point and its parent.
  using Candidate = std::tuple<double, double, std::uint32_t, std::uint32_t>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> open;
  std::vector<std::uint32_t> parents(points.size(), none);
  std::vector<Roadmap::Edge> edges, goal_edges;
  roadmap.find_edges(goal, goal_edges);
  open.emplace(0, 0, start, start);
  while (!open.empty() && parents[goal] == none) {
    const auto [estimate, cost, k, parent] = open.top();
    open.pop();
    if (parents[k] != none) continue;
    if (k != start && !space.is_clear(points[parent], points[k])) continue;
    parents[k] = parent;
    if (space.query.show) space.query.show(points[parent], points[k]);
    roadmap.find_edges(k, edges);
    // The goal's edges work both ways, as it may be among the nearest of no point.
    const auto from_goal = std::ranges::find(goal_edges, k, &Roadmap::Edge::to);
    if (from_goal != goal_edges.end()) edges.push_back({goal, from_goal->length});
    for (const Roadmap::Edge& edge : edges) {
      const double through = cost + edge.length;
      if (parents[edge.to] == none)
        open.emplace(through + length(space.goal - points[edge.to]), through, edge.to, k);
    }
  }
  if (parents[goal] == none) return {};
  std::vector<Vec2> path;
  for (std::uint32_t k = goal; k != start; k = parents[k]) path.push_back(points[k]);
  path.push_back(space.start);
  std::ranges::reverse(path);
  return path;
}

/// Until there are `wanted` besides the start and the goal, or the space proves too full.
void add_free_points(const Space& space, std::size_t wanted, Random& random, Points& points) {
  constexpr std::size_t most_tries_per_point = 100;
  for (std::size_t tries = 0; tries < most_tries_per_point * wanted; ++tries) {
    if (points.size() >= wanted + 2) return;
    const Vec2 point = random_point(space.extent, random);
    if (space.is_free(point)) points.add(point);
  }
}

struct Prm {
  static constexpr int first_samples = 500, most_samples = 32'000;  // by default

  std::optional<int> n_sample;
  int n_knn = 10;
  double max_edge_len = 30;
  bool shorten = true;

  static constexpr std::array params{
      param<&Prm::n_sample>("n_sample",
                            "Number of free points to sample; by default 500, doubled up to 32000 "
                            "until a path is found")
          .between(0, 1e7),
      param<&Prm::n_knn>("n_knn", "Number of nearest neighbours to connect each point to")
          .between(1, 1000),
      param<&Prm::max_edge_len>("max_edge_len", "Maximum length of an edge of the roadmap")
          .in("m")
          .above(0),
      param<&Prm::shorten>("shorten", shorten_help),
      retired("robot_radius", "the robot's own shape is used")};

  void plan(const PlanQuery& query) const {
    const Space space(query);
    if (!space.has_free_ends()) return;
    Points points;
    points.add(space.start);
    points.add(space.goal);
    Random random(scramble(query.seed));
    for (int wanted = n_sample.value_or(first_samples); wanted <= n_sample.value_or(most_samples);
         wanted = std::max(2 * wanted, 1)) {
      add_free_points(space, static_cast<std::size_t>(wanted), random, points);
      Roadmap roadmap(points, static_cast<std::size_t>(n_knn), max_edge_len);
      std::vector<Vec2> path = search(space, points, roadmap);
      if (path.empty()) continue;
      if (shorten) space.shorten(path);
      space.deliver(path);
      return;
    }
  }
};

}  // namespace
}  // namespace planning

PADDOCK_EXPORT(paddock::planner<planning::Prm>(
    "prm", "Probabilistic roadmap: the shortest path through a graph of random points"))
