// `sim vacuum`: how the behaviors compare, and how good the tours are.
#include <fmt/format.h>

#include <chrono>
#include <map>

#include "tour.hpp"

namespace vacuum {
namespace {

struct Rooms {
  enum class Chances { weighted, equal };
  int count = 100, size = 12;
  Chances chances = Chances::weighted;
  bool json = false;

  static constexpr std::array params{
      param<&Rooms::count>("rooms", "Rooms to try").in("N").at_least(1),
      param<&Rooms::size>("tiles", "Tiles along each side").in("N").between(3, 255),
      param<&Rooms::chances>("chances", "Of the wall patterns")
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
      param<&Compare::steps>("steps", "Give a run up after this many; by default 50 for each tile")
          .in("N")
          .at_least(1),
      param<&Compare::failures>("failures", "The robot sometimes leaves trash behind")};

  int run(Host& host) const {
    std::string rows;
    for (const Mode& mode : modes) {
      double moves = 0, ratio = 0, finished = 0;
      for (int seed = 0; seed < rooms.count; ++seed) {
        const auto world = rooms.load(host, seed, mode, failures);
        for (int left = steps.value_or(50 * rooms.size * rooms.size); left > 0 && !world->done();
             --left)
          world->step();
        std::map<std::string_view, double> figures;
        world->metrics([&](std::string_view name, double value) { figures[name] = value; });
        moves += figures["moves"];
        ratio += figures["moves"] / figures["tour_length"];
        finished += world->done() ? 1 : 0;
      }
      const double runs = rooms.count;
      rows += rooms.json ? fmt::format(R"({}"{}":{{"moves":{},"over_tour":{},"finished":{}}})",
                                       rows.empty() ? "" : ",", mode.label(), moves / runs,
                                       ratio / runs, finished / runs)
                         : fmt::format("{:<10}{:>10.1f}{:>12.2f}{:>10.0f}%\n", mode.label(),
                                       moves / runs, ratio / runs, 100 * finished / runs);
    }
    if (rooms.json) fmt::print("{{{}}}\n", rows);
    else fmt::print("{:<10}{:>10}{:>12}{:>11}\n{}", "mode", "moves", "over tour", "finished", rows);
    return 0;
  }
};

/// The cost of the cheapest tree in which each edge also pays its ends' `prices`. It counts each
/// stop's edges into `degrees`.
double spanning_tree(const Distances& distances, std::span<const double> prices,
                     std::span<int> degrees) {
  std::vector<std::pair<double, std::size_t>> link(distances.size(), {infinity, 0});
  std::vector<std::size_t> outside;
  for (std::size_t stop = 1; stop < distances.size(); ++stop) outside.push_back(stop);
  double total = 0;
  for (std::size_t newest = 0; !outside.empty(); outside.pop_back()) {
    for (std::size_t& stop : outside) {
      link[stop] =
          std::min(link[stop], {distances(newest, stop) + prices[newest] + prices[stop], newest});
    }
    std::swap(
        *std::ranges::min_element(outside, {}, [&](std::size_t stop) { return link[stop].first; }),
        outside.back());
    newest = outside.back();
    total += link[newest].first;
    ++degrees[newest];
    ++degrees[link[newest].second];
  }
  return total;
}

/// Held and Karp's bound, by subgradient ascent toward the length of a known tour.
double lower_bound(const Distances& distances, int known) {
  std::vector<double> prices(distances.size());
  double best = 0, pace = 1;
  for (int round = 0; round < 400 && best < known; ++round, pace *= 0.99) {
    std::vector<int> excess(distances.size(), -2);
    const auto last = static_cast<std::size_t>(std::min_element(prices.begin() + 1, prices.end()) -
                                               prices.begin());
    ++excess[0];
    ++excess[last];
    double bound = spanning_tree(distances, prices, excess) + prices[0] + prices[last], squares = 0;
    for (std::size_t stop = 0; stop < prices.size(); ++stop) {
      bound -= 2 * prices[stop];
      squares += excess[stop] * excess[stop];
    }
    best = std::max(best, std::ceil(bound - 1e-6));
    for (std::size_t stop = 0; stop < prices.size() && squares > 0; ++stop)
      prices[stop] += pace * (known - bound) / squares * excess[stop];
  }
  return best;
}

struct Tours {
  Rooms rooms;

  static constexpr std::array params{include<&Tours::rooms>()};

  int run(Host& host) const {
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
      if (piles <= 20) exact += length_of(distances, exact_tour(distances));
    }
    const double runs = rooms.count;
    if (rooms.json) {
      fmt::print("{{\"piles\":{},\"ms\":{},\"searched\":{},\"bound\":{},\"exact\":{}}}\n", piles,
                 ms / runs, searched / runs, bound / runs,
                 exact > 0 ? fmt::to_string(exact / runs) : "null");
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
