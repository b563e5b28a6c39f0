#include <paddock/sdk.hpp>

#include "reach.hpp"
#include "wander_keys.hpp"

namespace {

using namespace paddock;

class Wander {
 public:
  void build(Setup& setup) {
    planner_ = &setup.planner({});
    first_unchecked_ =
        setup.shared<std::int64_t>("first_unchecked_wanderer", std::array{std::int64_t{0}});
  }

  void assign_goals(const GoalAssignment& assignment) {
    const World& world = assignment.world;
    if (revision_ != world.revision()) find_wanderers(world);
    const Bodies& bodies = world.bodies();
    std::int64_t& first_unchecked = first_unchecked_[0][0];
    const std::int64_t first_new = first_unchecked;
    for (std::size_t row = 0; row < wanderers_.size(); ++row) {
      const Index i = wanderers_[row];
      const std::int64_t number = to_number(bodies.id[i]);
      const bool has_arrived = bodies.is(i, flag::arrived);
      if ((!has_arrived && number < first_new) || bodies.is(i, flag::stopped)) continue;
      first_unchecked = std::max(first_unchecked, number + 1);
      if (!keys_[row].wander) continue;  // another plugin gives it its goals
      const Reach reach(world, *planner_, i);
      // The first goal is drawn at load, as IR-SIM draws it, before the walls are there to ask.
      const Pose first{bodies.goal_x[i], bodies.goal_y[i], bodies.goal_theta[i]};
      if (!has_arrived && (!std::isfinite(first.x + first.y + first.theta) ||
                           (reach.has_room_at(first) && reach.has_way_to(first))))
        continue;
      const std::optional<Pose> goal = draw_goal(world, row, reach);
      // With no luck it stays where it is, and draws again in the next step.
      if (goal || !has_arrived) assignment.set_goals(i, std::array{goal.value_or(bodies.pose(i))});
    }
  }

 private:
  std::optional<Pose> draw_goal(const World& world, std::size_t row, const Reach& reach) const {
    Random random(derive_key(derive_key(world.clock().random_key, "wander"),
                             world.bodies().random_key[wanderers_[row]]));
    const auto uniform = [&](double low, double high) { return random.uniform(low, high); };
    constexpr int most_draws = 100, most_searches = 8;
    for (int draws = 0, searches = 0; draws < most_draws && searches < most_searches; ++draws) {
      const Pose goal = keys_[row].draw_goal(uniform);
      if (!reach.has_room_at(goal)) continue;
      if (reach.has_way_to(goal)) return goal;
      ++searches;
    }
    return std::nullopt;
  }

  void find_wanderers(const World& world) {
    wanderers_.clear();
    for (Index i = 0; i < world.bodies().moving; ++i) {
      if (!world.object(i).has_last_goal) wanderers_.push_back(i);
    }
    keys_.update(world, wanderers_);
    revision_ = world.revision();
  }

  const Planner* planner_ = nullptr;
  Channel<std::int64_t> first_unchecked_;  // the least id whose first goal has not been looked at
  std::uint64_t revision_ = 0;
  std::vector<Index> wanderers_;
  KeyRows<WanderKeys> keys_;
};

}  // namespace

PADDOCK_EXPORT(paddock::system<Wander>(
    "wander", "Keeps giving random reachable goals to each object that has wander: true"))
