#include "sim/goals.hpp"

namespace paddock::core {
namespace {

bool has_reached(State& state, const Model& model, Index i, double square) {
  const double goal_theta = state.at(Field::goal_theta, i);
  if (model.objects[i].blueprint->keys.arrive_mode == ObjectKeys::ArriveMode::state &&
      !std::isnan(goal_theta)) {
    const double error = wrap_angle(state.at(Field::theta, i) - goal_theta);
    square += error * error;
  }
  return std::sqrt(square) < state.at(Field::goal_threshold, i);
}

}  // namespace

void renew_goals(State& state, const Model& model, std::span<const Index> renewing,
                 std::uint64_t step_key) {
  for (const Index i : renewing) {
    if ((state.flags[i] & (flag::arrived | flag::stopped)) != flag::arrived) continue;
    state.flags[i] &= static_cast<Flags>(~flag::arrived);
    const Object& object = model.objects[i];
    const BehaviorKeys& keys = object.blueprint->goals;
    if (keys.wander) {
      Random random(derive_key(derive_key(step_key, "wander"), object.random_key));
      const auto draw = [&](std::size_t k) {
        return random.uniform(keys.range_low[k], keys.range_high[k]);
      };
      state.set_goal(i, {draw(0), draw(1), draw(2)});
    } else if (object.goals.size() == 1) {
      state.set_goals(i, std::array{object.goals[0], object.start});
    } else {
      state.set_goals(i, object.goals);
    }
  }
}

void test_arrivals(State& state, const Model& model, std::size_t count,
                   std::vector<Event>& events) {
  const auto of = [&](Field field) { return state(field, {0, count}); };
  const std::span<const double> x = of(Field::x), y = of(Field::y), goal_x = of(Field::goal_x),
                                goal_y = of(Field::goal_y);
  const std::span<const double> threshold = of(Field::goal_threshold);
  for (Index i = 0; i < count; ++i) {
    Flags& flags = state.flags[i];
    const Vec2 way{goal_x[i] - x[i], goal_y[i] - y[i]};
    const bool near = dot(way, way) < 1.001 * threshold[i] * threshold[i],
               was_there = (flags & flag::arrived) != 0;
    if (!near && !was_there) continue;

    flags &= static_cast<Flags>(~flag::arrived);
    if (!near || !has_reached(state, model, i, dot(way, way))) continue;
    if (std::vector<Pose>& waypoints = state.waypoints[i]; !waypoints.empty()) {
      state.set_goal(i, waypoints.back());
      waypoints.pop_back();
      events.push_back({"waypoint", state.ids[i]});
    } else {
      flags |= flag::arrived | flag::ever_arrived;
      if (!was_there) events.push_back({"arrival", state.ids[i]});
    }
  }
}

}  // namespace paddock::core
