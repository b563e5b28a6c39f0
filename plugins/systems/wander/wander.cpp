#include <paddock/sdk.hpp>

#include "wander_keys.hpp"

namespace {

using namespace paddock;

class Wander {
 public:
  void assign_goals(const GoalAssignment& assignment) {
    const World& world = assignment.world;
    if (revision_ != world.revision()) find_wanderers(world);
    const Bodies& bodies = world.bodies();
    for (std::size_t row = 0; row < wanderers_.size(); ++row) {
      const Index i = wanderers_[row];
      if ((bodies.flags[i] & (flag::arrived | flag::stopped)) != flag::arrived) continue;
      if (!keys_[row].wander) continue;  // another plugin gives it its goals
      Random random(
          derive_key(derive_key(world.clock().random_key, "wander"), bodies.random_key[i]));
      const auto uniform = [&](double low, double high) { return random.uniform(low, high); };
      assignment.set_goals(i, std::array{keys_[row].draw_goal(uniform)});
    }
  }

 private:
  void find_wanderers(const World& world) {
    wanderers_.clear();
    for (Index i = 0; i < world.bodies().moving; ++i) {
      if (!world.object(i).has_last_goal) wanderers_.push_back(i);
    }
    keys_.update(world, wanderers_);
    revision_ = world.revision();
  }

  std::uint64_t revision_ = 0;
  std::vector<Index> wanderers_;
  KeyRows<WanderKeys> keys_;
};

}  // namespace

PADDOCK_EXPORT(paddock::system<Wander>(
    "wander", "Gives a new random goal to each object with wander: true that has arrived"))
