// Whatever hits an obstacle stops. What robots do to each other is a matter of policy.
#include <algorithm>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

class Fleet {
 public:
  enum class Policy { stop, resolve, none };
  Policy policy = Policy::stop;
  double margin = 0, push = infinity;

  static constexpr std::array params{
      param<&Fleet::policy>("policy",
                            "What robots do when they meet: stop, get pushed apart (resolve), or "
                            "pass through undetected (none)")
          .one_of("stop resolve none"),
      param<&Fleet::margin>(
          "margin", "Robots count as touching when the gap between them is within this distance")
          .in("m")
          .at_least(0),
      param<&Fleet::push>("push",
                          "Maximum distance that the 'resolve' policy moves a robot in one step")
          .in("m")
          .above(0)
          .or_infinite()};

  void build(Setup& setup) const {
    if (policy != Policy::resolve && push != infinity)
      setup.warn("'push' has an effect only with the policy 'resolve'", "push");
    if (policy == Policy::none && margin > 0)
      setup.warn("'margin' has no effect with the policy 'none'", "margin");
    if (policy == Policy::none)
      setup.shared<std::int32_t>(passing_channel, std::array<std::int32_t, 1>{flag::robot});
  }

  void pre_step(World&) { has_stepped_ = true; }

  void resolve(Motion& motion) {
    pairs_.clear();
    if (policy == Policy::resolve || (policy == Policy::stop && margin > 0)) {
      motion.moved();
      find_pairs(motion.world());
    }
    if (has_stepped_ && policy == Policy::resolve && !pairs_.empty()) push_apart(motion);
    has_stepped_ = false;
    motion.collide(flag::robot | flag::obstacle, policy == Policy::stop ? 0 : flag::robot, pairs_);
  }

 private:
  void find_pairs(const World& world) {
    const Bodies& bodies = world.bodies();
    for (Index i = 0; i < bodies.moving; ++i) {
      if (!bodies.is(i, flag::robot) || bodies.is(i, flag::unobstructed)) continue;
      const Shape& shape = world.geometry().shape(i);
      padded_.assign(shape.parts.begin(), shape.parts.end());
      for (Part& part : padded_) part.radius += margin;
      constexpr int most_partners = 16;  // a heap would have n squared pairs
      int partners = 0;
      const auto add_pair = [&](Index other) {
        pairs_.push_back({std::min(i, other), std::max(i, other)});
        ++partners;
        return partners < most_partners;
      };
      world.geometry().overlaps({padded_, shape.center, shape.radius + margin}, bodies.pose(i),
                                {i, flag::unobstructed | flag::obstacle}, add_pair);
    }
    std::sort(pairs_.begin(), pairs_.end());
    pairs_.erase(std::unique(pairs_.begin(), pairs_.end()), pairs_.end());
  }

  /// Along the line between the centres of their enclosing circles, by how far those overlap.
  void push_apart(Motion& motion) const {
    const World& world = motion.world();
    const Bodies& bodies = world.bodies();
    const std::span<Vec2> shifts = world.scratch<Vec2>(bodies.moving);
    std::ranges::fill(shifts, Vec2{});
    const auto yields = [&](Index i) { return i < bodies.moving && !bodies.is(i, flag::stopped); };
    for (const auto& [a, b] : pairs_) {
      const Vec2 way = world.center_of(b) - world.center_of(a);
      // Robots on one spot part in a direction that differs from pair to pair.
      const Vec2 unit = length(way) > 0 ? 1 / length(way) * way : direction(a + b);
      const double overlap = bodies.radius[a] + bodies.radius[b] + margin - length(way);
      const Vec2 share = overlap / (yields(a) && yields(b) ? 2 : 1) * unit;
      if (yields(a)) shifts[a] = shifts[a] - share;
      if (yields(b)) shifts[b] = shifts[b] + share;
    }
    for (Index i = 0; i < bodies.moving; ++i) {
      const Vec2 shift = (length(shifts[i]) > push ? push / length(shifts[i]) : 1) * shifts[i];
      motion.state().x[i] += shift.x;
      motion.state().y[i] += shift.y;
    }
    motion.moved();
  }

  std::vector<CollisionPair> pairs_;
  std::vector<Part> padded_;
  bool has_stepped_ = false;
};

}  // namespace

PADDOCK_EXPORT(physics<Fleet>(
    "fleet", "Robots stop at obstacles; a policy sets what happens when two robots meet"))
