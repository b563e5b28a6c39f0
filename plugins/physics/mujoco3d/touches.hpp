// Gathers MuJoCo's contacts over a step, by the pair of objects that they are between.
#pragma once

#include "engine.hpp"

namespace mujoco3d {

class TouchGatherer {
 public:
  struct Pair {
    Touch touch;
    // Of the contacts that press from the side, and so are no support.
    double side_sum = 0;  // N, over all sub-steps
    double depth = 0;     // m
    Touch side;           // the strongest of them

    double strongest = 0;  // N, of one contact
    double present = 0;    // N, in the sub-step `substep`
    std::size_t substep = 0;
    std::size_t next = none;  // with the same first object
  };

  void clear(std::size_t object_count);
  /// Once the sub-step's forces are known.
  void gather(const Engine& engine, std::size_t substep);
  /// Puts the pairs in order.
  void finish();

  std::span<const Pair> pairs() const { return pairs_; }
  std::span<const Touch> touches() const { return touches_; }

 private:
  static constexpr std::size_t none = ~std::size_t{0};

  Pair& find(Index a, Index b);

  std::vector<Pair> pairs_;
  std::vector<std::size_t> first_of_;  // by object
  std::vector<Touch> touches_;
};

}  // namespace mujoco3d
