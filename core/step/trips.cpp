#include "step/trips.hpp"

namespace paddock::core {

void follow_trips(State& state, const Model& model, std::span<const Index> robots) {
  for (const Index i : robots) {
    Flags& flags = state.flags[i];
    if ((flags & (flag::arrived | flag::collided)) == 0 || (flags & trip_end_flags) != 0) continue;
    if ((flags & flag::collided) != 0) flags |= flag::trip_collided;
    if ((flags & flag::stopped) != 0) flags |= flag::crashed;
    if ((flags & flag::arrived) == 0) continue;
    flags |= flag::trip_arrived;
    if (model.objects[i].blueprint->renewal == GoalRenewal::none) flags |= flag::finished;
  }
}

void follow_extent(State& state, Box extent, std::span<const Index> robots,
                   std::vector<Event>& events) {
  const std::span<const double> x = state(Field::x, state.all()), y = state(Field::y, state.all());
  for (const Index i : robots) {
    const bool is_outside =
        x[i] < extent.low.x || x[i] > extent.high.x || y[i] < extent.low.y || y[i] > extent.high.y;
    const bool was_outside = (state.flags[i] & flag::outside) != 0;
    if (is_outside == was_outside) continue;
    state.flags[i] ^= flag::outside;
    if (is_outside) events.push_back({"left_world", state.ids[i]});
  }
}

std::string_view status_of(std::span<const Flags> flags, std::span<const Index> robots) {
  // While a trip lasts, it is judged by how the robot stands now.
  const auto has = [&](Index i, Flags ended_so, Flags stands_so) {
    const bool has_ended = (flags[i] & trip_end_flags) != 0;
    return (flags[i] & (has_ended ? ended_so : stands_so)) != 0;
  };
  const auto has_arrived = [&](Index i) { return has(i, flag::finished, flag::arrived); };
  const auto has_collided = [&](Index i) { return has(i, flag::crashed, flag::collided); };
  if (!robots.empty() && std::ranges::all_of(robots, has_arrived)) return "Arrived";
  return std::ranges::any_of(robots, has_collided) ? "Collision" : "Running";
}

}  // namespace paddock::core
