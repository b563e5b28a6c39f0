// Finds what moves in a robot's scans, and how fast.
#pragma once

#include <paddock/navigation.hpp>

#include "../../common/bytes.hpp"
#include "../../common/scan.hpp"

namespace navigation {

/// It compares scans that are some tenths of a second apart. A cluster of hits moves if the earlier
/// scan saw through its place. So it finds what comes nearer or crosses, which is what matters.
class Tracker {
 public:
  void update(const Scan& scan, double time);
  /// Appends a disc for each thing that moves, where it should be at that time.
  void append_movers(double time, std::vector<Obstacle>& obstacles) const;

  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  struct Track {
    Vec2 center, velocity;
    double radius;
  };
  struct Earlier {
    Pose pose;
    double time = -infinity;
  };

  Earlier earlier_;
  std::vector<float> earlier_ranges_;
  std::vector<Track> tracks_;  // as they were at the earlier scan
};

}  // namespace navigation
