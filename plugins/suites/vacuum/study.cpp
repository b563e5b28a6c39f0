// `sim vacuum`: how the behaviors compare, and how good the tours are.
#include <fmt/format.h>

#include <chrono>
#include <map>
#include <nlohmann/json.hpp>

#include "lower_bound.hpp"
#include "room.hpp"

namespace vacuum {
namespace {

using Json = nlohmann::ordered_json;

struct Rooms {
  enum class Chances { weighted, equal };
  int count = 100, size = 12;
  Chances chances = Chances::weighted;
  bool json = false;

  static constexpr std::array params{
      param<&Rooms::count>("rooms", "Number of rooms to try").in("N").at_least(1),
      param<&Rooms::size>("tiles", "Number of tiles along each side of a room")
          .in("N")
          .between(3, 255),
      param<&Rooms::chances>("chances", "How the likelihood of each wall pattern is set")
          .in("CHANCES")
          .one_of("weighted equal"),
      param<&Rooms::json>("json", "Print one JSON object")};

  std::unique_ptr<Simulation> load(Host& host, int seed, Mode mode, bool failures) const {
    return host.load(
        {.path = "(a room)",
         .text = fmt::format(
             "world: {{width: {0}, height: {0}, obstacle_map: {{name: tiles, chances: {1}}}}}\n"
             "robot: {{kinematics: tile_step, shape: {{radius: 0.3}}, state: [0.5, 0.5, 0], "
             "goal: [], behavior: {2}}}\nplugins: [{{name: vacuum, failures: {3}}}]",
             size, chances == Chances::equal ? "equal" : "weighted", mode.setting(), failures),
         .seed = static_cast<std::uint64_t>(seed)});
  }
};

struct Compare {
  Rooms rooms;
  std::optional<int> steps;
  bool failures = false;

  static constexpr std::array params{
      include<&Compare::rooms>(),
      param<&Compare::steps>("steps",
                             "Give up a run after this many steps; by default 50 for each tile")
          .in("N")
          .at_least(1),
      param<&Compare::failures>("failures", "The robot sometimes leaves trash behind")};

  /// Means over the rooms.
  struct Score {
    double moves = 0, over_tour = 0, finished = 0;
  };

  Score score_of(Host& host, Mode mode) const {
    constexpr int steps_per_tile = 50;
    const int most_steps = steps.value_or(steps_per_tile * rooms.size * rooms.size);
    Score sum;
    for (int seed = 0; seed < rooms.count; ++seed) {
      const auto world = rooms.load(host, seed, mode, failures);
      for (int step = 0; step < most_steps && !world->done(); ++step) world->step();
      std::map<std::string_view, double> figures;
      world->metrics([&](std::string_view name, double value) { figures[name] = value; });
      sum.moves += figures["moves"];
      sum.over_tour += figures["moves"] / figures["tour_length"];
      sum.finished += world->done() ? 1 : 0;
    }
    return {sum.moves / rooms.count, sum.over_tour / rooms.count, sum.finished / rooms.count};
  }

  int run(Host& host) const {
    Json report;
    std::string table =
        fmt::format("{:<10}{:>10}{:>12}{:>11}", "mode", "moves", "over tour", "finished");
    for (const Mode& mode : modes) {
      const Score score = score_of(host, mode);
      report[mode.label()] = {
          {"moves", score.moves}, {"over_tour", score.over_tour}, {"finished", score.finished}};
      table += fmt::format("\n{:<10}{:>10.1f}{:>12.2f}{:>10.0f}%", mode.label(), score.moves,
                           score.over_tour, 100 * score.finished);
    }
    fmt::print("{}\n", rooms.json ? report.dump() : table);
    return 0;
  }
};

struct Tours {
  Rooms rooms;

  static constexpr std::array params{include<&Tours::rooms>()};

  int run(Host& host) const {
    constexpr std::size_t most_piles_to_solve = 20;  // the table doubles with each
    double searched = 0, bound = 0, exact = 0, ms = 0;
    std::size_t piles = 0;
    for (int seed = 0; seed < rooms.count; ++seed) {
      const auto world = rooms.load(host, seed, modes[0], false);
      const Room& room = *world->service<Room>();
      const auto began = std::chrono::steady_clock::now();
      Distances distances;
      distances.measure(room.plan(), stops_of(room.plan(), 0, room.trash()));
      const int length = length_of(distances, searched_tour(distances));
      ms += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began)
                .count();
      piles = distances.size() - 1;
      searched += length;
      bound += lower_bound(distances, length);
      if (piles <= most_piles_to_solve) exact += length_of(distances, exact_tour(distances));
    }
    const double runs = rooms.count;
    if (rooms.json) {
      const Json report{{"piles", piles},
                        {"ms", ms / runs},
                        {"searched", searched / runs},
                        {"bound", bound / runs},
                        {"exact", exact > 0 ? Json(exact / runs) : Json()}};
      fmt::print("{}\n", report.dump());
      return 0;
    }
    fmt::print(
        "{} piles: local search gives {:.1f} moves in {:.1f} ms, {:.2f}% over the lower bound\n",
        piles, searched / runs, ms / runs, 100 * (searched / bound - 1));
    if (exact > 0) fmt::print("and {:.2f}% over the shortest tour\n", 100 * (searched / exact - 1));
    return 0;
  }
};

}  // namespace
}  // namespace vacuum

PADDOCK_EXPORT(
    paddock::tool<vacuum::Compare>("vacuum compare",
                                   "Print the mean moves of each vacuum behavior over many rooms"),
    paddock::tool<vacuum::Tours>(
        "vacuum tours", "Measure the tours of local search against the shortest and a lower bound"))
