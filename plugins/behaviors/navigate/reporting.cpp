// What a navigator tells others: events, statuses, metrics, paths and maps.
#include <paddock/status.hpp>

#include "../../kinematics/standstill.hpp"
#include "navigator.hpp"

namespace navigation {

void Navigator::report(World& world) {
  for (auto& [id, trip] : trips_) {
    if (trip.to_report == Failure::none) continue;
    world.emit({failure_names[static_cast<std::size_t>(trip.to_report)], id});
    trip.to_report = Failure::none;
  }
}

Failure Navigator::failure_of(ObjectId robot) const {
  const auto found = trips_.find(robot);
  return found == trips_.end() ? Failure::none : found->second.failure;
}

bool Navigator::lacks_path(ObjectId robot) const {
  const auto found = trips_.find(robot);
  return found != trips_.end() && found->second.failing_since < infinity;
}

void Navigator::report_status(const StatusQuery& query) const {
  const Bodies& bodies = query.world.bodies();
  const auto found = trips_.find(bodies.id[query.object]);
  if (found == trips_.end() || bodies.is(query.object, flag::arrived)) return;
  const Trip& trip = found->second;
  if (std::isnan(trip.goal.x)) return;  // a failure ends with its goal
  const bool has_given_up = trip.failure != Failure::none;
  const bool stands = has_zero_velocity(bodies, query.object);
  if (!has_given_up && !(stands && trip.failing_since < infinity)) return;
  constexpr std::array<std::string_view, 4> words{"no path", "no path", "goal blocked", "stuck"};
  query.report({words.at(static_cast<std::size_t>(has_given_up ? trip.failure : trip.reason)),
                has_given_up ? "" : "(it is trying again)", true});
}

void Navigator::measure(Metrics metrics) const {
  for (std::size_t kind = 1; kind < failure_names.size(); ++kind) {
    const auto has_failed = [&](const auto& entry) {
      const Trip& trip = entry.second;
      return trip.failure == Failure{kind} && !std::isnan(trip.goal.x);
    };
    if (const auto count = std::ranges::count_if(trips_, has_failed); count > 0)
      metrics(failure_names[kind], static_cast<double>(count));
  }
}

void Navigator::path(const PathQuery& query) const {
  const auto found = trips_.find(query.world.bodies().id[query.object]);
  if (found == trips_.end() || query.world.bodies().is(query.object, flag::arrived)) return;
  for (const Pose pose : found->second.route.ahead()) query.add(pose);
}

void Navigator::shutdown() const {
  if (!map_keeper_) return;
  std::vector<std::uint8_t> cells;
  for (const auto& [id, map] : senses.maps()) map_keeper_->keep(map.as_grid(cells));
}

}  // namespace navigation
