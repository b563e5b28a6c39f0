// The camera looks down, so whatever is higher hides whatever is lower. The scene is therefore cut
// into slabs at each height that occurs, and only the sides within one slab need sorting.
#include "solids.hpp"

#include <algorithm>
#include <set>

namespace drawing {
namespace {

using Form = Primitive::Form;

struct Side {
  double distance;
  Vec2 a, b;
  float height;
  Color color;
};

/// Black would show no shading.
Color surface_of(Color color) {
  constexpr float darkest = 0.2F;
  constexpr double share_of_grey = 0.85;
  const Color grey{0.66F, 0.69F, 0.73F, color.a};
  return std::max({color.r, color.g, color.b}) < darkest ? mix(color, grey, share_of_grey) : color;
}

void add_side(std::vector<Side>& sides, const Projection& to_pixel, Vec2 a, Vec2 b,
              const Style& style, bool two_faced) {
  Vec2 way = to_pixel.facing(b - a);
  if (two_faced && way.x < 0) way = -1 * way;
  if (!(way.x > 0)) return;  // it faces away
  const Color surface = surface_of(two_faced ? style.line : style.fill);
  constexpr double front_shade = 0.32, shade_swing = 0.16;  // as it turns to either side
  const double shade = front_shade + shade_swing * way.y / length(way);
  const Color color = mix(surface, {0, 0, 0, surface.a}, shade);
  // A long side is near in one place and far in another.
  constexpr double piece_depth = 8, most_pieces = 256;  // the depth is in pixels
  const double depth = std::abs(way.y) * to_pixel.scale;
  const int pieces = static_cast<int>(std::clamp(depth / piece_depth, 1.0, most_pieces));
  for (int k = 0; k < pieces; ++k) {
    const Vec2 from = a + static_cast<double>(k) / pieces * (b - a),
               to = a + static_cast<double>(k + 1) / pieces * (b - a);
    sides.push_back({to_pixel.facing(from + to).y, from, to, style.height, color});
  }
}

void add_sides(std::vector<Side>& sides, PrimitiveDrawer& drawer, const Projection& to_pixel,
               const Primitive& primitive) {
  const auto add_rings = [&](std::span<const Vec2> points) {
    std::size_t first = 0;  // of this ring
    for (std::size_t k = 0; k < points.size(); ++k) {
      if (std::isnan(points[k].x)) {
        first = k + 1;
        continue;
      }
      const bool closes_ring = k + 1 == points.size() || std::isnan(points[k + 1].x);
      add_side(sides, to_pixel, points[k], points[closes_ring ? first : k + 1], primitive.style,
               false);
    }
  };
  const std::span<const Vec2> points = primitive.points;
  if (primitive.form == Form::polygon || primitive.form == Form::sprite) {
    add_rings(points);
  } else if (primitive.form == Form::discs) {
    for (const Vec2 center : points) add_rings(drawer.ring(center, primitive.size));
  } else if (primitive.form == Form::polyline || primitive.form == Form::segments) {
    const std::size_t stride = primitive.form == Form::segments ? 2 : 1;
    for (std::size_t k = 0; k + 1 < points.size(); k += stride)
      add_side(sides, to_pixel, points[k], points[k + 1], primitive.style, true);
  }
}

}  // namespace

void draw_mesh(PrimitiveDrawer& drawer, const Projection& to_pixel, const Primitive& primitive) {
  constexpr Vec3 to_light{-0.36, -0.48, 0.8};  // a unit vector
  constexpr double deepest_shade = 0.6;
  struct Face {
    double nearness;
    std::array<Vec2, 3> corners;
    Color color;
  };
  const Color fill = primitive.style.fill;
  std::vector<Face> faces;
  for (const std::array<std::uint32_t, 3>& triangle : primitive.mesh->triangles) {
    std::array<Vec3, 3> corners;
    Face face{};
    for (std::size_t k = 0; k < corners.size(); ++k) {
      const auto [x, y, z] = primitive.mesh->vertices[triangle[k]];
      corners[k] = primitive.pose.to_world({x, y, z});
      face.corners[k] = to_pixel({corners[k].x, corners[k].y}, corners[k].z);
      face.nearness += to_pixel.nearness({corners[k].x, corners[k].y}, corners[k].z);
    }
    // Pixels count downward, so a face that looks at the viewer runs clockwise in them.
    if (!(cross(face.corners[1] - face.corners[0], face.corners[2] - face.corners[0]) < 0))
      continue;
    const Vec3 normal = perpendicular(corners[1] - corners[0], corners[2] - corners[0]);
    const double lighting =
        (normal.x * to_light.x + normal.y * to_light.y + normal.z * to_light.z) /
        std::hypot(normal.x, normal.y, normal.z);
    face.color = mix(fill, {0, 0, 0, fill.a}, deepest_shade * (1 - lighting) / 2);
    faces.push_back(face);
  }
  std::ranges::stable_sort(faces, {}, &Face::nearness);
  for (const Face& face : faces)
    drawer.path(face.corners, true, {face.color, fill.a < 1 ? no_color : face.color, seam_width});
}

void draw_raised(PrimitiveDrawer& drawer, const Projection& to_pixel,
                 std::span<const Primitive* const> raised,
                 FunctionRef<void(const Primitive*)> name) {
  std::vector<Side> sides;
  std::set<float> heights;
  for (const Primitive* primitive : raised) {
    heights.insert(primitive->style.height);
    if (primitive->style.solid) add_sides(sides, drawer, to_pixel, *primitive);
  }
  std::ranges::stable_sort(sides, std::greater(), &Side::distance);

  constexpr std::size_t most_slabs = 12;  // with more heights than this, neighbours share a slab
  const std::vector<float> levels(heights.begin(), heights.end());
  const std::size_t stride = levels.size() / most_slabs + 1;
  float bottom = 0;
  for (std::size_t k = 0; k < levels.size(); k += stride) {
    const float top = levels[std::min(k + stride, levels.size()) - 1];
    name(nullptr);
    for (const Side& side : sides) {
      if (side.height <= bottom) continue;
      const float end = std::min(side.height, top);
      // The outline covers the seams that smoothing leaves between neighbours.
      drawer.path(std::array{to_pixel(side.a, bottom), to_pixel(side.b, bottom),
                             to_pixel(side.b, end), to_pixel(side.a, end)},
                  true, {side.color, side.color.a < 1 ? no_color : side.color, seam_width});
    }
    for (const Primitive* primitive : raised) {
      if (primitive->style.height <= bottom || primitive->style.height > top) continue;
      Primitive cap = *primitive;
      if (cap.style.solid) {
        cap.style.fill = surface_of(cap.style.fill);
        cap.style.line = surface_of(cap.style.line);
      }
      name(primitive);
      drawer.draw(cap);
    }
    bottom = top;
  }
}

}  // namespace drawing
