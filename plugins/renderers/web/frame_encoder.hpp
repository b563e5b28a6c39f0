// A picture as the shapes that a page draws.
//
// A frame is the length of a JSON header as 32 bits, that header, and then floats, to which the
// header points. Places count from its `origin`, as floats are too coarse for a far-off world.
// The flat shapes are records of a form, a style's number, a size, a count and that many numbers.
#pragma once

#include <nlohmann/json.hpp>

#include "../common/scene3d.hpp"
#include "resources.hpp"

namespace drawing {

/// What a page shows of the floor. A crowded frame leaves out what couldn't be seen there.
struct Viewport {
  Box bounds;         ///< Counted from the frame's origin.
  double pixel = 0;   ///< m
  double aspect = 1;  ///< Its width over its height.
};

class FrameEncoder {
 public:
  using Json = nlohmann::ordered_json;

  /// Adds to `header`.
  std::string encode(const Picture& picture, const Camera& camera, const Viewport& viewport,
                     Json header);

  Resources resources;

 private:
  /// Gives whether the frame is crowded.
  bool add_flat_shapes(std::span<const Primitive* const> primitives, const Camera& camera,
                       const Viewport& viewport);
  /// Of a fan, it takes one in so many beams.
  void add_flat(const Primitive& primitive, std::size_t stride);
  Json add_bodies(const MountedCamera* mounted);
  Json add_marks();
  void add_dots(const Pose3& pose, std::span<const Float3> dots, Color color, std::size_t stride);
  void add_point(Vec3 point);
  Json relative(Vec3 point) const;
  std::size_t number_of(const Style& style);

  Vec3 origin_;
  std::size_t shape_count_ = 0;
  Scene3d scene_;
  std::vector<float> numbers_;
  using StyleKey = std::tuple<std::uint32_t, std::uint32_t, float, bool, Style::Dash, bool, float>;
  std::map<StyleKey, std::size_t> style_numbers_;
  Json styles_, texts_;
};

/// As #RRGGBBAA.
std::string css_color(Color color);

}  // namespace drawing
