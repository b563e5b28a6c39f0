#include "sim/frame_store.hpp"

#include <algorithm>
#include <array>

namespace paddock::core {

FrameStore::FrameStore(const World& world) : world_(world) {
  const Bodies& bodies = world.bodies();
  constexpr std::array forms{Primitive::Form::discs, Primitive::Form::polygon,
                             Primitive::Form::polyline};
  std::vector<Vec2> points;
  for (const Index i : world.in_id_order()) {
    const Color color = world.object(i).color;
    const Style style{
        .fill = color, .line = color, .layer = bodies.is(i, flag::robot) ? 3.0F : 1.0F};
    for (const Part& part : world.geometry().shape(i).parts) {
      points.clear();
      for (const Vec2 point : part.points)
        points.push_back(bodies.position(i) + rotate(point, bodies.heading(i)));
      add({.form = forms.at(static_cast<std::size_t>(part.form)),
           .style = style,
           .points = points,
           .size = part.radius,
           .object = bodies.id[i]});
    }
  }
}

void FrameStore::add(const Primitive& primitive) noexcept {
  const std::span<Vec2> points = allocate<Vec2>(primitive.points.size());
  std::uninitialized_copy(primitive.points.begin(), primitive.points.end(), points.begin());
  const std::span<char> text = allocate<char>(primitive.text.size());
  std::ranges::copy(primitive.text, text.begin());
  const std::size_t rows = primitive.pixels.count, width = primitive.pixels.length;
  const Table<std::uint32_t> pixels{allocate<std::uint32_t>(rows * width).data(), rows, width,
                                    width};
  for (std::size_t row = 0; row < rows; ++row)
    std::ranges::copy(primitive.pixels[row], pixels[row].begin());

  Primitive* const copy = std::construct_at(allocate<Primitive>(1).data(), primitive);
  copy->points = points;
  copy->text = {text.data(), text.size()};
  copy->pixels = pixels;
  primitives_.push_back(copy);
}

Picture FrameStore::finish() {
  std::ranges::stable_sort(primitives_, {},
                           [](const Primitive* primitive) { return primitive->style.layer; });
  return {world_.extent(), world_.clock().step, world_.clock().time, primitives_};
}

}  // namespace paddock::core
