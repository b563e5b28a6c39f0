#include "entity_filters.hpp"

#include <regex.h>

#include <memory>
#include <paddock/text.hpp>
#include <set>

#include "results.hpp"

namespace ros {
namespace {

std::uint8_t category_of(const Bodies& bodies, Index i) {
  constexpr std::uint8_t robot = 1, dynamic_object = 4, static_object = 5;
  if (bodies.is(i, flag::robot)) return robot;
  return bodies.is(i, flag::fixed) ? static_object : dynamic_object;
}

std::set<Index> touching(const World& world, const Part& part, double radius, Vec2 center) {
  std::set<Index> found;
  const Shape shape{.parts = {&part, 1}, .radius = radius};
  world.geometry().overlaps(shape, {center.x, center.y}, {.skip = flag::map}, [&](Index i) {
    found.insert(i);
    return true;
  });
  return found;
}

/// The objects whose outlines touch the shadow of a `Bounds`. Nothing if it is unbounded.
std::optional<std::set<Index>> read_bounds(const World& world, Reader& in) {
  constexpr std::uint8_t unbounded = 0, box = 1, sphere = 3;
  const auto type = in.read<std::uint8_t>();
  if (type == unbounded) return std::nullopt;
  if (type != box && type != sphere)
    throw Refusal{result::unsupported, "bounds must be a box or a sphere"};
  if (in.count() != 2) throw Error("a box or a sphere takes two points");
  const auto numbers = in.read<std::array<double, 6>>();
  require_finite(numbers);
  const Vec2 first{numbers[0], numbers[1]}, second{numbers[3], numbers[4]}, origin;
  if (type == sphere) {
    if (second.x < 0) throw Error("a sphere's radius can't be negative");
    return touching(world, {.points = {&origin, 1}, .radius = second.x}, second.x, first);
  }
  const Vec2 half{std::abs(second.x - first.x) / 2, std::abs(second.y - first.y) / 2};
  const std::array<Vec2, 4> corners{
      {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}}};
  return touching(world, {.form = Part::Form::polygon, .points = corners}, length(half),
                  0.5 * (first + second));
}

}  // namespace

std::vector<Index> filtered_entities(const World& world, Reader& in) {
  const std::string pattern = in.text();
  std::set<std::uint8_t> categories;
  for (std::size_t left = in.count(); left > 0; --left) categories.insert(in.read<std::uint8_t>());
  if (in.count() > 0) throw Refusal{result::unsupported, "objects have no tags"};
  in.read<std::uint8_t>();  // how tags combine
  const std::optional<std::set<Index>> bounded = read_bounds(world, in);

  regex_t names;
  if (regcomp(&names, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
    throw Error(quote(pattern) + " is not a POSIX extended regular expression");
  const std::unique_ptr<regex_t, void (*)(regex_t*)> freed(&names, regfree);
  std::vector<Index> found;
  for (const Index i : world.in_id_order()) {
    if (world.bodies().is(i, flag::map) || (bounded && !bounded->contains(i))) continue;
    if (!categories.empty() && !categories.contains(category_of(world.bodies(), i))) continue;
    if (regexec(&names, std::string(world.object(i).name).c_str(), 0, nullptr, 0) == 0)
      found.push_back(i);
  }
  return found;
}

}  // namespace ros
