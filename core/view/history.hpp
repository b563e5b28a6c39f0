// Where objects have been, for those that leave a trajectory or a trail. It is no part of the
// state.
#pragma once

#include "model/model.hpp"
#include "paddock/world.hpp"

namespace paddock::core {

class History {
 public:
  /// Poses at every `stride`-th chance. A long run doubles the stride, so memory stays bounded.
  struct Samples {
    std::vector<Pose> poses;
    std::uint64_t stride = 1, chances = 0;

    void add(Pose pose, std::size_t keep, std::size_t most);
    std::span<const Pose> last(std::size_t keep) const {
      return std::span(poses).last(keep == 0 ? poses.size() : std::min(keep, poses.size()));
    }
  };
  struct Track {
    Samples path, trail;  // in `path`, a NaN stands for a teleport
  };

  /// Finds the objects to follow, and forgets those that are gone.
  void follow(const Model& model);
  void clear() { tracks_.clear(); }
  bool is_idle() const { return followed_.empty(); }
  void record(const World& world, const Model& model);
  const Track* find(ObjectId id) const;

 private:
  std::vector<Index> followed_;
  std::unordered_map<ObjectId, Track> tracks_;
};

}  // namespace paddock::core
