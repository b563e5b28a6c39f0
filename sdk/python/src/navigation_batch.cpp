// Navigation in a batch of worlds: random starts and goals, and what the agents observe.
#include "placement.hpp"
#include "world_batch.hpp"

namespace paddock::python {
namespace {

/// The clearance, the least and the greatest distance to the goal, and the parked objects.
using RandomStarts = std::tuple<double, double, double, std::vector<ObjectId>>;

/// The fields of Python's `AgentArrays`.
struct AgentArrays {
  Array<float> observation;
  Array<double> state, goal, last_command;
  Array<bool> arrived, collided;
};

class NavigationBatch {
 public:
  /// The batch's first channel, if it has one, is the lidar's. `low` and `high` bound an
  /// observation.
  NavigationBatch(OwnedBatch& batch, std::size_t layouts,
                  const std::optional<RandomStarts>& random_starts, bool observes_heading,
                  std::size_t beams, std::vector<float> low, std::vector<float> high)
      : batch_(batch),
        arrays_(batch.arrays()),
        layouts_(layouts),
        observes_heading_(observes_heading),
        beams_(beams),
        low_(std::move(low)),
        high_(std::move(high)),
        placements_(random_starts ? layouts : 0) {
    const std::size_t width = beams_ + goal_width + arrays_.last_commands.length +
                              (observes_heading_ ? heading_width : 0);
    if (low_.size() != width || high_.size() != width)
      throw Error("the bounds don't suit the observations");
    if (!random_starts) return;
    const auto& [clearance, least_distance, most_distance, parked] = *random_starts;
    rules_ = {{batch.agents().begin(), batch.agents().end()},
              parked,
              clearance,
              least_distance,
              most_distance};
  }
  NavigationBatch(const NavigationBatch&) = delete;

  /// Steps each of the `chosen` worlds or, where its episode is not 0, begins that one.
  nb::tuple advance(const Ids& chosen, const InputArray<double>& commands,
                    const InputArray<std::uint64_t>& episodes) {
    const Orders orders = take_orders(span_of(chosen), span_of(commands), span_of(episodes));
    const std::size_t rows = chosen.size() * arrays_.agents;
    const AgentArrays out{Array<float>({rows, low_.size()}),
                          Array<double>({rows, arrays_.states.length}),
                          Array<double>({rows, pose_size}),
                          Array<double>({rows, arrays_.last_commands.length}),
                          Array<bool>({rows}),
                          Array<bool>({rows})};
    const auto place = [&](std::size_t k, Simulation& world) {
      placement(orders.layouts[k], world).apply(world, Random(scramble(orders.episodes[k])));
    };
    const auto run = [&](WorldBatch& batch, WorldBatch::Observer observer) {
      batch.step({orders.commands, orders.steps}, observer);
      WorldBatch::Reset reset{orders.resets, orders.episodes, orders.layouts};
      if (!placements_.empty()) reset.prepare = place;
      batch.reset(reset, observer);
    };
    batch_.run(run, [&](std::size_t k, const World& world) {
      for (std::size_t a = 0; a < arrays_.agents; ++a) {
        const std::size_t from = k * arrays_.agents + a, to = orders.places[k] * arrays_.agents + a;
        observe(world.bodies(), world.index_of(batch_.agents()[a]), from, out.observation.row(to));
        copy_fields(from, out, to);
      }
      prefetch(out.observation, (orders.places[k] + 1) * arrays_.agents);
    });
    return nb::make_tuple(out.observation, out.state, out.goal, out.last_command, out.arrived,
                          out.collided);
  }

 private:
  /// The goal's distance, and the cosine and sine of its bearing.
  static constexpr std::size_t goal_width = 3;
  /// The cosine and sine of the turn to the goal's heading.
  static constexpr std::size_t heading_width = 2;

  /// For every world, be it chosen or not.
  struct Orders {
    std::vector<std::uint8_t> steps, resets;
    std::vector<double> commands;
    std::vector<std::uint64_t> episodes;
    std::vector<std::uint32_t> layouts;
    std::vector<std::size_t> places;  // among the chosen
  };

  /// Made when a world first begins in its layout.
  struct LazyPlacement {
    std::mutex mutex;
    std::optional<Placement> made;
  };

  Orders take_orders(std::span<const std::int64_t> chosen, std::span<const double> commands,
                     std::span<const std::uint64_t> episodes) const {
    const std::size_t count = arrays_.worlds,
                      numbers = arrays_.agents * arrays_.last_commands.length;
    if (std::ranges::adjacent_find(chosen, std::greater_equal()) != chosen.end())
      throw Error("the worlds must be in rising order");
    if (!chosen.empty() && (chosen.front() < 0 || std::cmp_greater_equal(chosen.back(), count)))
      throw Error("there is no such world");
    if (episodes.size() != chosen.size() || commands.size() != chosen.size() * numbers)
      throw Error("each world takes an episode, and a command for each of its agents");

    Orders orders{std::vector<std::uint8_t>(count),     std::vector<std::uint8_t>(count),
                  std::vector<double>(count * numbers), std::vector<std::uint64_t>(count),
                  std::vector<std::uint32_t>(count),    std::vector<std::size_t>(count)};
    for (std::size_t place = 0; place < chosen.size(); ++place) {
      const auto k = static_cast<std::size_t>(chosen[place]);
      orders.places[k] = place;
      std::copy_n(&commands[place * numbers], numbers, &orders.commands[k * numbers]);
      (episodes[place] == 0 ? orders.steps : orders.resets)[k] = 1;
      if (episodes[place] == 0) continue;
      orders.episodes[k] = episodes[place];
      orders.layouts[k] = static_cast<std::uint32_t>(choose_layout(k, episodes[place]));
    }
    return orders;
  }

  /// With more layouts than worlds, world k draws one of k, k + count, k + 2 count and so on.
  std::size_t choose_layout(std::size_t k, std::uint64_t episode) const {
    const std::size_t count = arrays_.worlds;
    if (layouts_ <= count) return k % layouts_;
    const std::size_t choices = (layouts_ - k + count - 1) / count;
    return k + count * (Random(derive_key(episode, "layout")).bits() % choices);
  }

  const Placement& placement(std::size_t layout, const World& as_loaded) {
    LazyPlacement& own = placements_[layout];
    const std::scoped_lock lock(own.mutex);
    return own.made ? *own.made : own.made.emplace(as_loaded, rules_);
  }

  /// So that the next world's observation need not wait for memory.
  static void prefetch(const Array<float>& array, std::size_t row) {
    constexpr std::size_t per_line = 16;
    if (row * array.row(0).size() >= array.values().size()) return;
    const std::span<float> values = array.row(row);
    for (std::size_t k = 0; k < values.size(); k += per_line) {
      __builtin_prefetch(&values[k], 1, 2);
      asm volatile("");  // or GCC drops the loop
    }
  }

  void observe_ranges(std::size_t row, std::span<float> out) const {
    arrays_.channels[0]->visit_row(row, [&](auto ranges) {
      std::ranges::transform(ranges, out.begin(), [range_max = high_.front()](auto range) {
        return std::min(range_max, std::max(0.0F, static_cast<float>(range)));
      });
    });
  }

  /// `row` is object i's in the batch's arrays.
  void observe(const Bodies& b, Index i, std::size_t row, std::span<float> out) const {
    if (beams_ > 0) observe_ranges(row, out);
    std::size_t next = beams_;
    const auto append = [&](double value) {
      out[next] = std::min(std::max(static_cast<float>(value), low_[next]), high_[next]);
      ++next;
    };

    const Vec2 to_goal = unrotate(Vec2{b.goal_x[i], b.goal_y[i]} - b.position(i), b.heading(i));
    const double distance = length(to_goal);
    append(distance);
    append(distance > 0 ? to_goal.x / distance : 1);
    append(distance > 0 ? to_goal.y / distance : 0);
    for (const double value : arrays_.last_commands[row]) append(value);
    if (observes_heading_) {
      const Vec2 turn = direction(std::isnan(b.goal_theta[i]) ? 0 : b.goal_theta[i] - b.theta[i]);
      append(turn.x);
      append(turn.y);
    }
  }

  void copy_fields(std::size_t from, const AgentArrays& out, std::size_t to) const {
    std::ranges::copy(arrays_.states[from], out.state.row(to).begin());
    std::ranges::copy(arrays_.goals[from], out.goal.row(to).begin());
    std::ranges::copy(arrays_.last_commands[from], out.last_command.row(to).begin());
    out.arrived.values()[to] = (arrays_.flags[from] & flag::arrived) != 0;
    out.collided.values()[to] = (arrays_.flags[from] & flag::collided) != 0;
  }

  OwnedBatch& batch_;
  const BatchArrays& arrays_;
  std::size_t layouts_;
  bool observes_heading_;
  std::size_t beams_;
  std::vector<float> low_, high_;
  PlacementRules rules_;
  std::vector<LazyPlacement> placements_;  // by layout; none without random starts
};

}  // namespace

void bind_navigation_batch(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<NavigationBatch>(module, "NavigationBatch")
      .def(nb::init<OwnedBatch&, std::size_t, const std::optional<RandomStarts>&, bool, std::size_t,
                    std::vector<float>, std::vector<float>>(),
           "batch"_a, "layouts"_a, "random_starts"_a.none(), "observes_heading"_a, "beams"_a,
           "low"_a, "high"_a, nb::keep_alive<1, 2>())
      .def("advance", &NavigationBatch::advance);
}

}  // namespace paddock::python
