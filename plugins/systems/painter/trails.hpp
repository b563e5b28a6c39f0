// Where objects have been, for those that leave a trajectory or a trail. It is saved with the
// state, but is no part of its hash.
#pragma once

#include <map>
#include <paddock/sdk.hpp>

#include "plot_keys.hpp"

namespace painting {

/// Poses at every `stride`-th chance. A long run doubles the stride, so memory stays bounded.
struct Samples {
  std::vector<Pose> poses;
  std::uint64_t stride = 1, chances = 0;

  /// With `keep` of 0 all is kept, but thinned to `most`.
  void add(Pose pose, std::size_t keep, std::size_t most);
  std::span<const Pose> last(std::size_t keep) const {
    return std::span(poses).last(keep == 0 ? poses.size() : std::min(keep, poses.size()));
  }
};

struct Track {
  Samples path, trail;  // in `path`, a NaN stands for a teleport
};

/// The system, and its service to the painter in the same library.
class Trails {
 public:
  static constexpr std::string_view service_name = "paddock.trails";

  static constexpr bool cosmetic = true;

  void build(Setup& setup);
  void reset(World& world);
  void objects_changed(World& world);
  void post_step(World& world);
  void save(ByteSink sink) const;
  void load(std::span<const std::byte> bytes);

  const Track* find(ObjectId id) const;

 private:
  /// Only a part of `plot`, as a headless world reads this again after each edit.
  struct Keys {
    static constexpr Section section = Section::object;
    HistoryKeys plot;
    static constexpr std::array params{param<&Keys::plot>("plot", "How the object is drawn")};
  };

  void record(const World& world);

  const std::span<const Index>* objects_ = nullptr;
  KeyRows<Keys> looks_;
  std::vector<Index> followed_;
  std::map<ObjectId, Track> tracks_;
};

}  // namespace painting
