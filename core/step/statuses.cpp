#include "step/statuses.hpp"

namespace paddock::core {

void StatusService::find(Index object, Report report, Faults& faults) const noexcept {
  detail::guard(faults, [&] {
    if (object >= live_.bodies.size) throw Error("there is no such object");
    if (object >= live_.bodies.moving) return report({"fixed"});
    if (live_.bodies.is(object, flag::stopped) && !live_.bodies.is(object, flag::finished)) {
      const std::string_view other = touched_by(object);
      return report({"crashed", other.empty() ? "" : fmt::format("into {}", other), true});
    }
    if (!ask_plugins(object, report)) report_motion(object, report);
  });
}

bool StatusService::ask_plugins(Index object, Report report) const {
  bool has_answer = false, has_trouble = false;
  const auto weigh = [&](const StatusReport& answer) {
    if (answer.activity.empty() || has_trouble || (has_answer && !answer.is_trouble)) return;
    has_answer = true;
    has_trouble = answer.is_trouble;
    report(answer);
  };
  const auto ask = [&](const Batch* batch) {
    batch->plugin().call(&Descriptor::report_status, {live_.view, object, weigh}, "report_status");
  };
  for (const Batch* batch : live_.batches.with_report_status) ask(batch);
  if (const Batch* const behavior = live_.batches[live_.model->objects[object].blueprint->behavior])
    ask(behavior);
  return has_answer;
}

void StatusService::report_motion(Index i, Report report) const {
  constexpr double least_speed = 1e-3, least_turn_rate = 1e-2;  // m/s and rad/s
  const Bodies& b = live_.bodies;
  if (b.is(i, flag::arrived)) return report({"arrived"});
  const std::string_view other = b.is(i, flag::collided) ? touched_by(i) : "";
  if (length({b.vx[i], b.vy[i]}) > least_speed)
    return report({"driving", other.empty() ? "" : fmt::format("in contact with {}", other)});
  if (!other.empty()) return report({"standing", fmt::format("against {}", other)});
  // Unlike the last pose, the last command is part of a saved state.
  const Layout& layout = live_.model->objects[i].blueprint->kinematics->descriptor().layout;
  for (std::size_t k = 0; k < layout.command_size(); ++k) {
    if (layout.axis(k) == Axis::turn_rate && std::abs(b.last_command[k][i]) > least_turn_rate)
      return report({"turning"});
  }
  if (std::isnan(b.goal_x[i])) return report({"idle", "without a goal"});
  if (!live_.model->objects[i].blueprint->behavior) return report({"idle", "without a behavior"});
  report({"standing"});
}

std::string_view StatusService::touched_by(Index object) const {
  // The pairs are in order of their first object, which is the lower.
  const std::vector<CollisionPair>& pairs = live_.state.collisions;
  const auto pair = std::ranges::lower_bound(pairs, object, {}, &CollisionPair::a);
  Index found = pair != pairs.end() && pair->a == object ? pair->b : nobody;
  const Bodies& b = live_.bodies;
  constexpr double room = 1;  // m, for what has moved on since the two met
  const double reach = b.radius[object] + length(live_.scene->shape(object).center) + room;
  if (found == nobody)
    live_.scene->neighbors(b.position(object), reach, {object, flag::fixed}, [&](Index near) {
      if (std::ranges::binary_search(pairs, CollisionPair{near, object}))
        found = std::min(found, near);
    });
  if (found == nobody) return {};
  const Object& other = live_.model->objects[found];
  return other.is_map() ? std::string_view("the map") : other.name;
}

}  // namespace paddock::core
