// boost_astar MAP SCEN... times astar and jps beside Boost.Graph's A* on Moving AI scenarios.
#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <paddock/engine.hpp>

#include "bench/timing.hpp"
#include "plan/scenario_file.hpp"

namespace {

using namespace paddock;
using namespace paddock::tools;
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double,
                                                 boost::no_property, std::uint32_t, std::uint32_t>;

Graph make_graph(const Grid& grid) {
  const auto columns = static_cast<int>(grid.columns), rows = static_cast<int>(grid.rows);
  const auto is_free = [&](int x, int y) {
    return x >= 0 && y >= 0 && x < columns && y < rows &&
           grid.cells[static_cast<std::size_t>(y) * grid.columns + static_cast<std::size_t>(x)] ==
               0;
  };
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  std::vector<double> weights;
  for (int cell = 0; cell < columns * rows; ++cell) {
    const int x = cell % columns, y = cell / columns;
    if (!is_free(x, y)) continue;
    for (const int dy : {-1, 0, 1}) {
      for (const int dx : {-1, 0, 1}) {
        const bool cuts_corner = !is_free(x + dx, y) || !is_free(x, y + dy);
        if ((dx == 0 && dy == 0) || !is_free(x + dx, y + dy) || cuts_corner) continue;
        edges.emplace_back(cell, cell + dx + dy * columns);
        weights.push_back(std::hypot(dx, dy));
      }
    }
  }
  return {boost::edges_are_sorted, edges.begin(), edges.end(), weights.begin(),
          static_cast<std::uint32_t>(grid.cells.size())};
}

struct Arrived {};

struct StopAtGoal : boost::default_astar_visitor {
  std::uint32_t goal;
  void examine_vertex(std::uint32_t vertex, const Graph&) const {
    if (vertex == goal) throw Arrived();
  }
};

/// With the same heuristic and tie-break as Paddock's.
void solve_with_boost(const Graph& graph, const Grid& grid, std::span<const Problem> problems) {
  std::vector<double> costs(grid.cells.size()), ranks(grid.cells.size());
  std::vector<boost::default_color_type> colors(grid.cells.size());
  std::vector<std::uint32_t> parents(grid.cells.size());
  constexpr double tie_break = 1 + 1e-9;  // of equal ranks, the one nearer the goal comes first
  const auto columns = static_cast<std::uint32_t>(grid.columns);
  for (const Problem& problem : problems) {
    const auto vertex_at = [&](Pose pose) {
      return static_cast<std::uint32_t>(pose.y) * columns + static_cast<std::uint32_t>(pose.x);
    };
    const std::uint32_t goal = vertex_at(problem.goal);
    const auto octile = [&](std::uint32_t vertex) {
      const int dx = std::abs(static_cast<int>(vertex % columns - goal % columns)),
                dy = std::abs(static_cast<int>(vertex / columns - goal / columns));
      return (std::max(dx, dy) + (std::sqrt(2.0) - 1) * std::min(dx, dy)) * tie_break;
    };
    try {
      boost::astar_search(graph, vertex_at(problem.start), octile,
                          boost::visitor(StopAtGoal{{}, goal})
                              .distance_map(costs.data())
                              .rank_map(ranks.data())
                              .color_map(colors.data())
                              .predecessor_map(parents.data())
                              .weight_map(boost::get(boost::edge_bundle, graph)));
    } catch (const Arrived&) {
    }
    if (!problem.is_optimal(costs[goal]))
      throw Error("Boost.Graph's length is not the published one");
  }
}

}  // namespace

int main(int count, char** words) {
  const auto host = make_host();
  for (int k = 1; k + 1 < count; k += 2) {
    const auto world =
        host->load({.text = fmt::format("world: {{obstacle_map: {{name: movingai, path: {}}}}}",
                                        quote(words[k]))});
    const Grid& grid = world->geometry().grid();
    const std::vector<Problem> problems = read_scenarios(words[k + 1], grid);
    const Graph graph = make_graph(grid);
    const auto time_of = [&](std::string_view name) {
      const Planner& planner = world->planner(name);
      return milliseconds([&] {
        for (const Problem& problem : problems)
          planner.plan(point_shape, problem.start, problem.goal);
      });
    };
    fmt::print("{}: Boost.Graph {:.0f} ms, astar {:.0f} ms, jps {:.1f} ms\n", words[k],
               milliseconds([&] { solve_with_boost(graph, grid, problems); }), time_of("astar"),
               time_of("jps"));
  }
}
