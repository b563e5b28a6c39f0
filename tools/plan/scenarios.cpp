#include "bench/timing.hpp"
#include "common/builtin.hpp"
#include "common/exit_status.hpp"
#include "common/json.hpp"
#include "map/maps.hpp"
#include "plan/path_query.hpp"
#include "plan/scenario_file.hpp"

namespace paddock::tools {
namespace {

/// Planners search the cells of a world's map, and a world drops a map that has no obstacle. So
/// this world has the same free cells, and a wall outside them.
std::unique_ptr<Simulation> load_with_east_wall(Host& host, const Grid& open) {
  const std::size_t columns = open.columns + 1;
  std::vector<std::uint8_t> cells(columns * open.rows);
  for (std::size_t row = 0; row < open.rows; ++row)
    cells[row * columns + open.columns] = Grid::occupied;
  const Box extent{open.extent.low, open.extent.high + Vec2{1, 0}};
  return host.load({.text = "{}", .headless = true, .grid = {extent, columns, open.rows, cells}});
}

struct Scenarios {
  std::string map, path, planner_name = "jps";
  bool json = false;

  static constexpr std::array params{
      param<&Scenarios::map>("map", "A Moving AI .map file").positional().required(),
      param<&Scenarios::path>("scen", "The map's .scen file, with starts and goals")
          .positional()
          .required(),
      param<&Scenarios::planner_name>("planner", "The planner").in("NAME"),
      param<&Scenarios::json>("json", "Print the result as one JSON object")};

  int run(Host& host) const {
    auto world = MapOptions{.may_be_empty = true}.read_with(host, "movingai", map);
    const Grid grid = unit_grid_of(*world);
    const std::vector<Problem> problems = read_scenarios(path, grid);
    if (grid.cells.empty()) world = load_with_east_wall(host, grid);
    const Planner& planner = world->planner(planner_name);
    std::vector<double> lengths;
    const double ms = milliseconds([&] {
      for (const Problem& problem : problems) {
        const std::vector<Pose> poses =
            planner.plan(point_shape, problem.start, problem.goal, {}, lengths.size());
        lengths.push_back(poses.empty() ? std::nan("") : length_of(poses));
      }
    });
    std::size_t unsolved = 0, optimal = 0;
    for (std::size_t k = 0; k < lengths.size(); ++k) {
      if (std::isnan(lengths[k])) ++unsolved;
      if (problems[k].is_optimal(lengths[k])) ++optimal;
    }
    if (json) {
      fmt::print("{}", json_line({{"lengths", lengths}, {"ms", ms}}));
    } else {
      fmt::print("{} scenarios in {:.4g} ms: {} at the published length, {} without a path\n",
                 lengths.size(), ms, optimal, unsolved);
    }
    return unsolved > 0 ? exit_status::check_failed : exit_status::success;
  }
};

}  // namespace

constexpr Descriptor plan_scenarios_tool =
    tool<Scenarios>("plan scenarios", "Solve the scenarios of a Moving AI benchmark");

}  // namespace paddock::tools
