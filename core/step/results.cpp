#include "step/results.hpp"

#include "step/hasher.hpp"
#include "step/trips.hpp"

namespace paddock::core {

RobotCounts Results::robot_counts() const noexcept {
  RobotCounts counts = live_.state.removed;
  for (const Index i : live_.robots) count_robot(counts, live_.bodies.flags[i]);
  return counts;
}

std::string_view Results::status() const noexcept {
  if (live_.state.clock.step == 0) return live_.model->settings->first_status;
  return status_of(live_.state.flags, live_.robots);
}

bool Results::judge(FunctionRef<void(const Check&)> visit, Faults& faults) const noexcept {
  Verdict::Decision decision = Verdict::Decision::none;
  for (const Batch* batch : live_.batches.with_judge) {
    Verdict verdict{live_.view, visit};
    detail::guard(faults, [&] { batch->plugin().call(&Descriptor::judge, verdict, "judge"); });
    decision = std::max(decision, verdict.decision);
  }
  if (decision != Verdict::Decision::none) return decision == Verdict::Decision::end;
  const auto is_done = [&](Index i) {
    const bool loops = live_.model->objects[i].blueprint->renewal == GoalRenewal::loop;
    return live_.bodies.is(i, flag::stopped) || (live_.bodies.is(i, flag::arrived) && !loops);
  };
  return live_.robots.size() + live_.state.removed.robots > 0 &&
         std::ranges::all_of(live_.robots, is_done);
}

void Results::measure(Metrics visit, Faults& faults) const noexcept {
  detail::guard(faults,
                [&] { BatchSet::call(live_.batches.all, &Descriptor::measure, visit, "measure"); });
}

std::uint64_t Results::hash(Faults& faults) const noexcept {
  Hasher hasher;
  detail::guard(faults, [&] {
    const Bodies& b = live_.bodies;
    hasher.add(std::span(&live_.state.clock.step, 1));
    hasher.add(b.id);
    std::vector<Flags> flags = live_.state.flags;
    for (Flags& own : flags) own &= static_cast<Flags>(~scoring_flags);
    hasher.add(std::span<const Flags>(flags));
    for (const std::span<const double> field :
         {b.x, b.y, b.theta, b.vx, b.vy, b.goal_x, b.goal_y, b.goal_theta})
      hasher.add(field);
    for (const Table<const double>& table : {b.extra, b.last_command}) {
      for (std::size_t k = 0; k < table.count; ++k) hasher.add(table[k]);
    }
    for (const std::vector<Pose>& waypoints : live_.state.waypoints)
      hasher.add(std::span(waypoints));
    for (const Batch* batch : live_.batches.all) {
      const Descriptor& plugin = batch->plugin().descriptor();
      if (plugin.external || plugin.cosmetic || is_for_viewing(plugin)) continue;
      for (const ChannelStore& channel : batch->channels) hasher.add(std::span(channel.bytes));
      if (const std::vector<std::byte> saved = batch->save(); !saved.empty())
        hasher.add(std::span(saved));
    }
  });
  return hasher.value();
}

}  // namespace paddock::core
