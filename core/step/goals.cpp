#include "step/goals.hpp"

namespace paddock::core {
namespace {

bool heading_counts(State& state, const Model& model, Index i) {
  return model.objects[i].blueprint->heading_counts && !std::isnan(state.at(Field::goal_theta, i));
}

bool has_reached(State& state, const Model& model, Index i, double square) {
  if (heading_counts(state, model, i)) {
    const double error = wrap_angle(state.at(Field::theta, i) - state.at(Field::goal_theta, i));
    square += error * error;
  }
  return std::sqrt(square) < state.at(Field::goal_threshold, i);
}

// A shorter step than this many thresholds can only graze a goal's circle without ending in it. As
// in IR-SIM, that is no arrival.
constexpr double jump_in_thresholds = 1.5;

/// Whether the last step was long enough to jump over the goal.
bool has_jumped(Vec2 shift, double threshold) {
  const double least = jump_in_thresholds * threshold;
  return dot(shift, shift) > least * least;
}

/// The first share of the last step, from `earliest` on, at which the object was at its goal.
std::optional<double> find_passage(State& state, const Model& model, Index i, double earliest) {
  const auto at = [&](Field field) { return state.at(field, i); };
  const Vec2 start{at(Field::previous_x), at(Field::previous_y)};
  const Vec2 error = start - Vec2{at(Field::goal_x), at(Field::goal_y)};
  const Vec2 shift = Vec2{at(Field::x), at(Field::y)} - start;
  double heading_error = 0, turn = 0;
  if (heading_counts(state, model, i)) {
    turn = wrap_angle(at(Field::theta) - at(Field::previous_theta));
    heading_error =
        wrap_angle(at(Field::previous_theta) + turn / 2 - at(Field::goal_theta)) - turn / 2;
  }
  const double square = dot(shift, shift) + turn * turn;
  const double nearest = -(dot(error, shift) + heading_error * turn) / square;
  const Vec2 miss = error + nearest * shift;
  const double heading_miss = heading_error + nearest * turn, threshold = at(Field::goal_threshold);
  const double room = threshold * threshold - dot(miss, miss) - heading_miss * heading_miss;
  if (!(room > 0)) return std::nullopt;
  const double half = std::sqrt(room / square);
  if (nearest + half <= earliest || nearest - half >= 1) return std::nullopt;
  return std::max(nearest - half, earliest);
}

/// Returns whether a waypoint was dropped, and so there is a further goal.
bool reach_goal(State& state, Index i, bool was_there, std::vector<Event>& events) {
  std::vector<Pose>& waypoints = state.waypoints[i];
  if (waypoints.empty()) {
    state.flags[i] |= flag::arrived | flag::ever_arrived;
    if (!was_there) events.push_back({"arrival", state.ids[i]});
    return false;
  }
  state.set_goal(i, waypoints.back());
  waypoints.pop_back();
  events.push_back({"waypoint", state.ids[i]});
  return true;
}

/// Counts the goals that a fast object has passed right through, in the order of their passing.
void test_passages(State& state, const Model& model, Index i, bool was_there,
                   std::vector<Event>& events) {
  double earliest = 0;
  while (const std::optional<double> passage = find_passage(state, model, i, earliest)) {
    if (was_there && *passage == 0) return;  // it is only leaving
    if (!reach_goal(state, i, was_there, events)) return;
    earliest = *passage;
  }
}

}  // namespace

void renew_laps(State& state, const Model& model, std::span<const Index> looping) {
  for (const Index i : looping) {
    if ((state.flags[i] & (flag::arrived | flag::stopped)) != flag::arrived) continue;
    state.flags[i] &= static_cast<Flags>(~flag::arrived);
    const Object& object = model.objects[i];
    if (object.goals.size() == 1) state.set_goals(i, std::array{object.goals[0], object.start});
    else state.set_goals(i, object.goals);
  }
}

void test_arrivals(State& state, const Model& model, std::size_t count,
                   std::vector<Event>& events) {
  const auto of = [&](Field field) { return state(field, {0, count}); };
  const std::span<const double> x = of(Field::x), y = of(Field::y), goal_x = of(Field::goal_x),
                                goal_y = of(Field::goal_y);
  const std::span<const double> threshold = of(Field::goal_threshold);
  const std::span<const double> start_x = of(Field::previous_x), start_y = of(Field::previous_y);
  for (Index i = 0; i < count; ++i) {
    Flags& flags = state.flags[i];
    const Vec2 way{goal_x[i] - x[i], goal_y[i] - y[i]}, shift{x[i] - start_x[i], y[i] - start_y[i]};
    const bool was_there = (flags & flag::arrived) != 0;
    const auto is_within_reach = [&](double offset, double stride) {
      return std::abs(offset) <= threshold[i] + std::abs(stride);
    };
    const bool near = is_within_reach(way.x, shift.x) && is_within_reach(way.y, shift.y);
    if (!near && !was_there) continue;

    flags &= static_cast<Flags>(~flag::arrived);
    if (!near) continue;
    if (has_reached(state, model, i, dot(way, way))) reach_goal(state, i, was_there, events);
    else if (has_jumped(shift, threshold[i])) test_passages(state, model, i, was_there, events);
  }
}

}  // namespace paddock::core
