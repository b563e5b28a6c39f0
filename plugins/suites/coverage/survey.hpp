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

bool is_in_any(std::span<const Region> regions, Vec2 point);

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
struct PlacedSensor {
  std::string type, label;
  Vec2 position;
  double theta = 0, angle = 0;  // rad: its heading, and the width of its view
  double range_min = 0, range_max = 0, cost = 1;
  Index carrier = nobody;
  Pose placed;                // of what carries it
  std::string config = "{}";  // JSON

  bool sees_all_round() const {
    constexpr double tolerance = 0.01;  // rad, as people write 6.28
    return angle >= 2 * pi - tolerance;
  }
};

/// The sensor in a slot of an object that stands at `pose`; nothing if it states no view.
std::optional<PlacedSensor> placed_sensor(const World& world, Index object, std::size_t slot,
                                          Pose pose);

/// Those that the world's own objects carry.
std::vector<PlacedSensor> mounted_sensors(const World& world);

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
  std::vector<std::uint32_t> seen_by(const PlacedSensor& sensor, MakeFan make_fan);

  Box extent;
  std::size_t columns, rows;
  std::vector<Vec2> points;          // those of the area first
  std::vector<std::uint32_t> cells;  // of those
  std::vector<Surface> surfaces;

 private:
  void sample_area(const SampleKeys& keys, FunctionRef<bool(Vec2)> is_wanted);
  void sample_surfaces(FunctionRef<bool(Vec2)> is_wanted);

  const World& world_;
  struct Fans {
    const Fan* dense = nullptr;
    const Fan* single_ray = nullptr;
  };
  std::map<double, Fans> fans_;  // by range
};

bool is_free(const World& world, Vec2 point, Filter filter = {});

}  // namespace coverage
