// Holds the objects whose behavior has the key `pause` at each waypoint that they reach.
#include <fmt/core.h>
#include <paddock/status.hpp>

#include <paddock/sdk.hpp>

#include "pause_keys.hpp"

namespace {

using namespace paddock;

class Pause {
 public:
  void build(Setup& setup) {
    paused_ = setup.state<std::uint8_t>(PauseKeys::channel);
    until_ = setup.state<double>("paused_until").in("s");
    const World& world = setup.world();
    if (world.clock().step > 0) return;
    read_keys(world);
    for (const Index i : pausers_) check_count(setup, i);
  }

  void limit(const Commands& commands) {
    const World& world = commands.world;
    if (revision_ != world.revision()) read_keys(world);
    for (const Index i : pausers_) {
      if (paused_[i][0] == 0) continue;
      const ObjectInfo object = world.object(i);
      for (std::size_t k = 0; k < object.command_size; ++k) {
        if (object.layout->axis(k) != Axis::steer) commands.command[k][i] = 0;
      }
    }
  }

  void post_step(World& world) {
    if (revision_ != world.revision()) read_keys(world);
    for (const Event& event : world.events()) note(world, event);
    constexpr double rounding = 1e-6;  // of a step
    const double now = world.clock().time + rounding * world.clock().dt;
    for (const Index i : pausers_) paused_[i][0] = now < until_[i][0] ? 1 : 0;
  }

  void report_status(const StatusQuery& query) const {
    if (paused_[query.object][0] != 0) query.report({"pausing"});
  }

  /// An object that has lost the key goes on.
  void objects_changed(World& world) {
    read_keys(world);
    for (Index i = 0; i < world.bodies().size; ++i) {
      if (ranges_of(i).empty()) paused_[i][0] = 0;
    }
  }

 private:
  using Ranges = std::vector<PauseKeys::Range>;

  void read_keys(const World& world) {
    distinct_.clear();
    places_.clear();
    pausers_.clear();
    const void* last_source = nullptr;
    for (Index i = 0; i < world.bodies().moving; ++i) {
      const void* const source = world.source_of_keys(PauseKeys::section, i);
      if (i == 0 || source != last_source) distinct_.push_back(world.keys<PauseKeys>(i).ranges());
      last_source = source;
      places_.push_back(distinct_.size() - 1);
      if (!distinct_.back().empty()) pausers_.push_back(i);
    }
    revision_ = world.revision();
  }

  std::span<const PauseKeys::Range> ranges_of(Index i) const {
    if (i >= places_.size()) return {};
    return distinct_[places_[i]];
  }

  void check_count(Setup& setup, Index i) const {
    const ObjectInfo object = setup.world().object(i);
    const std::size_t ranges = ranges_of(i).size();
    std::size_t stops = setup.world().goals(i).size();
    if (stops == 1 && !object.has_last_goal) stops = 2;  // it goes back to its start
    if (ranges == 1 || stops == 0 || ranges == stops) return;
    setup.warn(fmt::format("{} has {} ranges in 'pause', but {} waypoints", quote(object.name),
                           ranges, stops),
               "");
  }

  void note(const World& world, const Event& event) const {
    const Index i = world.index_of(event.object);
    const std::span<const PauseKeys::Range> ranges = ranges_of(i);
    if (ranges.empty()) return;
    const bool has_next_goal = event.kind == "waypoint";
    if (!has_next_goal && (event.kind != "arrival" || world.object(i).has_last_goal)) return;
    // Counted from the end, a waypoint keeps its range on every lap.
    const std::size_t goals_left = has_next_goal ? world.waypoints(i).size() + 1 : 0;
    const PauseKeys::Range range = ranges[ranges.size() - 1 - goals_left % ranges.size()];
    until_[i][0] = world.clock().time + world.random(i, "pause").uniform(range.least, range.most);
  }

  Channel<std::uint8_t> paused_;  // in the next step
  Channel<double> until_;         // s
  std::uint64_t revision_ = 0;
  std::vector<Ranges> distinct_;     // objects of one entry share theirs
  std::vector<std::size_t> places_;  // of each moving object in `distinct_`
  std::vector<Index> pausers_;
};

}  // namespace

PADDOCK_EXPORT(paddock::system<Pause>(
    "pause", "Makes objects wait at their waypoints if their behavior has the 'pause' key"))
