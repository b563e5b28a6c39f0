// Finds which bodies met during a step, and halts those that must not pass through each other.
#pragma once

#include <mutex>

#include "base/thread_pool.hpp"
#include "geometry/crowding.hpp"
#include "paddock/world.hpp"

namespace paddock::core {

class Collider {
 public:
  /// Where the moving bodies were when the step began.
  struct Start {
    std::span<const double> x, y, theta;
  };

  struct Halt {
    Index object;
    Pose pose;
  };

  /// Takes the scene's poses as the ends of the paths, and fills `touches` in order. Returns the
  /// bodies with a `halting` flag that have to be put back to where they first touched something.
  /// Two bodies that share a `passing` flag ignore each other.
  std::span<const Halt> find(const Scene& scene, Start start, Flags halting, Flags passing,
                             ThreadPool& workers, std::vector<CollisionPair>& touches);

 private:
  struct Impact {
    double time;  // from 0 to 1 in the step
    Index object, other;

    auto operator<=>(const Impact&) const = default;
  };

  Filter filter_for(Index i) const {
    return {i, static_cast<Flags>(flag::unobstructed | (scene_->bodies().flags[i] & passing_))};
  }
  double turn(Index i) const;
  double travel(Index i) const;
  Sweep sweep(Index i, const Placed& end) const;
  void find_touches_in_range(std::size_t begin, std::size_t end,
                             std::vector<CollisionPair>& touches);
  void find_touches(std::span<const Crowded> some, std::vector<CollisionPair>& touches);
  void find_fastest();
  void visit_along_path(Index i, Scene::Visitor visit) const;
  std::optional<Impact> passes_through(Index i) const;
  void halt_in_time_order(std::vector<CollisionPair>& touches);
  void retest(std::vector<CollisionPair>& touches) const;

  const Scene* scene_ = nullptr;
  Start start_;
  Flags halting_ = 0, passing_ = 0;
  LoopTiming timing_;
  std::mutex mutex_;
  std::vector<Index> halt_candidates_;  // halting bodies with a touch that is new in this step
  std::vector<double> halt_times_;      // by moving body; 1 unless it is being put back
  std::vector<Impact> queue_;           // a heap, earliest first
  std::vector<Halt> halts_;
  double longest_travel_ = 0;  // m
  // A few very fast bodies are tried one by one, so that searches need not reach as far as they go.
  std::vector<Index> fastest_;
  double usual_travel_ = 0;  // the longest of the others'
};

}  // namespace paddock::core
