// Frontier exploration (Yamauchi): each robot drives toward the nearest place that it could reach
// and that nobody has seen, until there is none.
#pragma once

#include "navigator.hpp"

namespace navigation {

class Explore {
 public:
  Navigator navigator;
  bool team = true;
  double spread = 4;

  static constexpr std::array params{
      include<&Explore::navigator>(),
      param<&Explore::team>(
          "team", "Robots with the same settings share one map and explore different parts of it"),
      param<&Explore::spread>(
          "spread", "A robot avoids frontiers within this distance of another robot's target")
          .in("m")
          .at_least(0)};

  void build(Setup& setup);
  void reset(World&);
  void objects_changed(World& world) { navigator.objects_changed(world); }
  void decide(const Agents& agents);
  void post_step(World& world);
  void judge(Verdict& verdict) const;
  void measure(Metrics metrics) const;
  void render(const World& world, Frame& frame) const { navigator.render(world, frame); }
  void report_status(const StatusQuery& query) const;
  void path(const PathQuery& query) const { navigator.path(query); }
  void shutdown(World&) const { navigator.shutdown(); }
  void save(ByteSink sink) const;
  void load(std::span<const std::byte> bytes);

 private:
  enum Item : std::uint8_t { x, y, chosen_at, is_finished, items };  // of a row of `targets_`

  /// When a member of the team last searched its map and found no frontier, in s.
  double last_empty_search(const Agents& agents) const;
  /// A target that was chosen before `outdated_before` (s) is looked at again.
  bool needs_new_target(const Agents& agents, std::size_t i, const Belief& belief,
                        double outdated_before);
  std::optional<Vec2> find_frontier(const Agents& agents, std::size_t i,
                                    const Belief& belief) const;

  const std::span<const Index>* robots_ = nullptr;
  Channel<double> targets_;
  std::vector<Vec2>
      hopeless_;  // targets that a robot could not reach, or could not see from nearby
  std::vector<ObjectId> just_finished_;
};

}  // namespace navigation
