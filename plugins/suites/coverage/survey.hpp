// The points of a world at rest, and which of them a sensor sees.
#pragma once

#include <map>
#include <paddock/rays3d.hpp>
#include <paddock/sdk.hpp>

#include "placed_sensor.hpp"

namespace coverage {

using namespace paddock;

struct Region {
  std::string name;
  std::vector<Vec2> outline;
  double z_min = -infinity, z_max = infinity;  // m

  /// A point of a 2D study has no height.
  bool contains(Vec2 point, std::optional<double> z = {}) const;
};

bool is_in_any(std::span<const Region> regions, Vec2 point, std::optional<double> z = {});

struct SampleKeys {
  enum class Sample { both, volume, objects };
  enum class Area { automatic, enclosed, all };
  double resolution = 0.25;
  Sample sample = Sample::both;
  Area area = Area::automatic;
  std::vector<double> heights;

  static constexpr std::array params{
      param<&SampleKeys::resolution>("resolution", "Spacing of the sample points in the area")
          .in("m")
          .above(0),
      param<&SampleKeys::sample>("sample",
                                 "Where to place sample points: in the area (volume), on the "
                                 "surfaces of named objects, or both")
          .one_of("both volume objects"),
      param<&SampleKeys::area>("area",
                               "Area to sample; enclosed means walled on four sides, and auto "
                               "picks that if it is at least a third of all")
          .one_of("auto enclosed all"),
      param<&SampleKeys::heights>(
          "heights",
          "Heights of the sample points above the floor; in 3D, by default 0.3, 1 and 1.7")
          .in("m")
          .items(0, 1000)};
};

/// From the lowest up.
std::vector<double> heights_of(const SampleKeys& keys);

class Survey {
 public:
  /// Makes a fan of rays round a full turn.
  using MakeFan = FunctionRef<const Fan&(std::size_t count, double range)>;

  struct Surface {
    std::string name;
    std::size_t first, count;
  };

  /// With regions, it takes only the points inside them. With `rays`, it is in three dimensions.
  Survey(const World& world, const SampleKeys& keys, std::span<const Region> only_in, Rays3d* rays);

  bool is_3d() const { return rays_ != nullptr; }
  std::optional<double> z_of(std::size_t point) const {
    return is_3d() ? std::optional(z[point]) : std::nullopt;
  }

  /// The numbers of the points that it sees, in order.
  std::vector<std::uint32_t> seen_by(const PlacedSensor& sensor, MakeFan make_fan);

  Box extent;
  std::size_t columns, rows, layers = 1;
  std::vector<Vec2> points;          // those of the area first
  std::vector<double> z;             // of each, in 3D
  std::vector<std::uint32_t> cells;  // of the area's, layer after layer
  std::vector<Surface> surfaces;

 private:
  void sample_area(const SampleKeys& keys, FunctionRef<bool(Vec2)> is_wanted);
  void sample_surfaces(FunctionRef<bool(Vec2)> is_wanted);
  Vec2 middle_of(std::size_t column, std::size_t row) const;
  void keep_enclosed(const SampleKeys& keys, const std::vector<bool>& enclosed);

  // In survey_3d.cpp.
  void sample_volume(const SampleKeys& keys, std::span<const Region> only_in);
  void sample_solids(std::span<const Region> only_in);
  void sample_solids_of(const std::string& name, std::span<const Solid> solids,
                        std::span<const Region> only_in);
  std::vector<std::uint32_t> seen_in_3d(const PlacedSensor& sensor) const;

  const World& world_;
  Rays3d* rays_;
  double resolution_;
  struct Fans {
    const Fan* dense = nullptr;
    const Fan* single_ray = nullptr;
  };
  std::map<double, Fans> fans_;  // by range
};

bool is_free(const World& world, Vec2 point, Filter filter = {});
/// Whether a point is neither in a solid nor under the floor.
bool is_free(const World& world, const RayScene& scene, Vec3 point);
bool has_default_name(const World& world, Index object);

}  // namespace coverage
