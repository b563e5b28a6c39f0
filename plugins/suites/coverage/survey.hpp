// The points of a world at rest, and which of them a sensor sees.
#pragma once

#include <map>
#include <paddock/sdk.hpp>

namespace coverage {

using namespace paddock;

struct Region {
  std::string name;
  std::vector<Vec2> outline;

  bool contains(Vec2 point) const;
};

struct SampleKeys {
  enum class Sample { both, volume, objects };
  enum class Area { automatic, enclosed, all };
  double resolution = 0.25;
  Sample sample = Sample::both;
  Area area = Area::automatic;

  static constexpr std::array params{
      param<&SampleKeys::resolution>("resolution", "Between the points of the area")
          .in("m")
          .above(0),
      param<&SampleKeys::sample>("sample", "The area, named objects' surfaces, or both")
          .one_of("both volume objects"),
      param<&SampleKeys::area>(
          "area", "Enclosed is what has walls on four sides; auto takes it if it is a third of all")
          .one_of("auto enclosed all")};
};

/// A sensor in its place.
struct Eye {
  std::string type, label;
  Vec2 position;
  double theta = 0, angle = 0, near = 0, far = 0, cost = 1;
  Index carrier = nobody;
  Pose placed;                // of what carries it
  std::string config = "{}";  // JSON
};

/// The sensor in a slot of an object that stands at `pose`; nothing if it states no view.
std::optional<Eye> eye_of(const World& world, Index object, std::size_t slot, Pose pose);

/// Those that the world's own objects carry.
std::vector<Eye> mounted_eyes(const World& world);

class Survey {
 public:
  /// Makes a fan of rays round a full turn.
  using MakeFan = FunctionRef<const Fan&(std::size_t count, double range)>;

  struct Surface {
    std::string name;
    std::size_t first, count;
  };

  /// With regions, it takes only the points inside them.
  Survey(const World& world, const SampleKeys& keys, std::span<const Region> only_in);

  /// The numbers of the points that it sees, in order.
  std::vector<std::uint32_t> seen_by(const Eye& eye, MakeFan make_fan);

  Box extent;
  std::size_t columns, rows;
  std::vector<Vec2> points;          // those of the area first
  std::vector<std::uint32_t> cells;  // of those
  std::vector<Surface> surfaces;

 private:
  void sample_area(const SampleKeys& keys, FunctionRef<bool(Vec2)> is_wanted);
  void sample_surfaces(FunctionRef<bool(Vec2)> is_wanted);

  const World& world_;
  std::map<double, std::array<const Fan*, 2>> fans_;  // by range: a dense one, and a single ray
};

bool is_open(const World& world, Vec2 point, Filter filter = {});

}  // namespace coverage
