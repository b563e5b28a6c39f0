// How many sensors see each point, and the report and the heat map that say so.
#pragma once

#include "survey.hpp"

namespace coverage {

/// This share of the points is to be seen by `k` sensors or more.
struct Target {
  std::uint32_t k = 1;
  double fraction = 0.95;

  /// From "k=1,frac=0.95".
  static Target parse(std::string_view text);
};

enum class Palette { coverage, density };

struct ReportKeys {
  SampleKeys sampling;
  std::string target = "k=1,frac=0.95";
  Palette palette = Palette::coverage;

  static constexpr std::array params{
      include<&ReportKeys::sampling>(),
      param<&ReportKeys::target>("target",
                                 "Coverage goal: the fraction (frac) of the points that must be "
                                 "seen by at least k sensors"),
      param<&ReportKeys::palette>(
          "palette", "Colours of the picture: red to green (coverage) or light to dark (density)")
          .one_of("coverage density")};
};

class Counts {
 public:
  Counts(const Survey& of, Target aim) : survey(of), target(aim), counts(of.points.size()) {}

  void add(const PlacedSensor& sensor, std::vector<std::uint32_t> points);

  /// The share of the points from `first` to `last` that `k` sensors see; 1 if there are none.
  double share(std::size_t first, std::size_t last, std::uint32_t k) const;
  /// That of the area at the target's k or, if it has no points, that of the objects.
  double main_share() const {
    return share(0, survey.cells.empty() ? counts.size() : survey.cells.size(), target.k);
  }
  /// The area and the objects each have to meet it.
  bool meets_target() const {
    return std::min(main_share(), share(survey.cells.size(), counts.size(), target.k)) >=
           target.fraction;
  }

  std::string report(std::string_view world, std::span<const Region> regions) const;
  void draw(Frame& frame, Palette palette) const;

  const Survey& survey;
  Target target;
  std::vector<std::uint32_t> counts;
  std::vector<PlacedSensor> sensors;
  std::vector<std::vector<std::uint32_t>> seen;
};

}  // namespace coverage
