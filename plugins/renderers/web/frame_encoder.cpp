#include "frame_encoder.hpp"

#include <fmt/core.h>

#include <paddock/rotation.hpp>

#include "../../rays3d/shading.hpp"
#include "../common/floor.hpp"

namespace drawing {

std::string css_color(Color color) {
  const std::uint32_t pixel = to_pixel(color);
  return fmt::format("#{:06x}{:02x}", pixel & 0xFFFFFF, pixel >> 24);
}

std::string FrameEncoder::encode(const Picture& picture, const Camera& camera,
                                 const Viewport& viewport, Json header) {
  const Vec2 middle = 0.5 * (picture.extent.low + picture.extent.high),
             half = 0.5 * picture.extent.size();
  origin_ = {middle.x, middle.y, picture.ground};
  numbers_.clear();
  style_numbers_.clear();
  styles_ = Json::array();
  texts_ = Json::array();
  resources.begin_frame();

  if (camera.in_3d) scene_.fill(picture, camera);
  const bool is_crowded =
      add_flat_shapes(camera.in_3d ? scene_.on_floor : picture.primitives, camera, viewport);
  Vec2 center = picture.center.value_or(middle);
  if (const ListedObject* const followed = find_object(picture, camera.followed))
    center = {followed->middle.x, followed->middle.y};
  header.update({{"origin", {origin_.x, origin_.y}},
                 {"half", {half.x, half.y}},
                 {"center", {center.x - middle.x, center.y - middle.y}},
                 {"title", picture.title},
                 {"withAxes", picture.with_axes},
                 {"background", css_color(picture.background)},
                 {"ink", css_color(ink_on(picture.background))},
                 {"isCrowded", is_crowded},
                 {"shapeCount", shape_count_},
                 {"flatCount", numbers_.size()}});

  if (camera.in_3d) {
    const Perspective view(picture, camera, {viewport.aspect, 1});
    Json& space = header["space"];
    space = {{"target", relative(view.orbit.target.value_or(Vec3{}))},
             {"distance", view.orbit.distance.value_or(0)},
             {"azimuth", view.orbit.azimuth},
             {"elevation", view.orbit.elevation},
             {"angle", view.mounted != nullptr ? view.mounted->camera.vertical_angle : orbit_angle},
             {"sun", {rays3d::to_sun.x, rays3d::to_sun.y, rays3d::to_sun.z}},
             {"floor", css_color(floor_color(picture))},
             {"gridSpacing", grid_spacing(picture)},
             {"bodies", add_bodies(view.mounted)},
             {"marks", view.mounted != nullptr ? Json::array() : add_marks()},
             {"labels", Json::array()}};
    if (view.mounted != nullptr) {
      const Quaternion turn = view.mounted->camera.pose.rotation;
      const Vec3 up = turn.turn({0, 0, 1});
      space["mounted"] = {{"eye", relative(view.eye)},
                          {"target", relative(view.eye + turn.turn({1, 0, 0}))},
                          {"up", {up.x, up.y, up.z}}};
    }
    for (const Primitive* label : scene_.labels) {
      const Vec2 place = label->points[0];
      space["labels"].push_back(
          {{"at", relative({place.x, place.y, picture.ground + label->style.height})},
           {"text", label->text},
           {"size", label->size},
           {"color", css_color(label->style.fill)},
           {"halo", label->style.line.a > 0 ? css_color(label->style.line) : ""},
           {"haloWidth", label->style.line_width}});
    }
  }
  header["resources"] = resources.names_in_frame();
  header["styles"] = std::move(styles_);
  header["texts"] = std::move(texts_);

  std::string text = header.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');  // so that the floats are aligned
  const std::array length{static_cast<std::uint32_t>(text.size())};
  std::string bytes;
  append_bytes_of(bytes, std::span<const std::uint32_t>(length));
  bytes += text;
  append_bytes_of(bytes, std::span(numbers_));
  return bytes;
}

bool FrameEncoder::add_flat_shapes(std::span<const Primitive* const> primitives,
                                   const Camera& camera, const Viewport& viewport) {
  constexpr std::size_t most_beams = 30'000;  // more would only blur
  constexpr std::size_t most_shapes = 5000;
  const auto is_fan = [](const Primitive& own) { return own.form == Primitive::Form::fan; };
  const auto is_near_view = [&](const Primitive& fan) {
    // Carriers this far outside still count, as their beams may reach in.
    const Vec2 margin = 0.25 * viewport.bounds.size();
    const Vec2 low = viewport.bounds.low - margin, high = viewport.bounds.high + margin;
    const Vec2 place = fan.points[0] - Vec2{origin_.x, origin_.y};
    return place.x >= low.x && place.x <= high.x && place.y >= low.y && place.y <= high.y;
  };
  constexpr std::size_t most_fans = 2000;  // more would have too few beams each
  std::size_t beams = 0, near_beams = 0, near_fans = 0;
  for (const Primitive* primitive : primitives) {
    if (!is_fan(*primitive) || !camera.shows(*primitive)) continue;
    beams += primitive->ranges.size();
    if (!is_near_view(*primitive)) continue;
    near_beams += primitive->ranges.size();
    ++near_fans;
  }
  const bool has_too_many = beams > most_beams;
  const bool is_crowded = has_too_many || primitives.size() > most_shapes;
  const auto is_tiny_arrow = [&](const Primitive& own) {
    const auto is_near_first = [&](Vec2 point) {
      return std::abs(point.x - own.points[0].x) < 2 * viewport.pixel &&
             std::abs(point.y - own.points[0].y) < 2 * viewport.pixel;
    };
    return own.part == "arrow" && std::ranges::all_of(own.points, is_near_first);
  };
  shape_count_ = 0;
  for (const Primitive* primitive : primitives) {
    if (!camera.shows(*primitive) || (is_crowded && is_tiny_arrow(*primitive))) continue;
    if (has_too_many && is_fan(*primitive) && (near_fans > most_fans || !is_near_view(*primitive)))
      continue;
    add_flat(*primitive, has_too_many ? near_beams / most_beams + 1 : 1);
  }
  return is_crowded;
}

/// After its points, a fan has its ranges, and a text, an image or a sprite its place in `texts`.
void FrameEncoder::add_flat(const Primitive& primitive, std::size_t stride) {
  using Form = Primitive::Form;
  if (primitive.form == Form::image && primitive.pixels.count * primitive.pixels.length == 0)
    return;
  const bool is_round = primitive.form == Form::discs || primitive.form == Form::markers;
  if (is_round && !(primitive.size > 0)) return;
  ++shape_count_;
  const double size =
      primitive.form == Form::fan ? primitive.size * static_cast<double>(stride) : primitive.size;
  const Form form = primitive.form == Form::lines ? Form::segments : primitive.form;
  numbers_.insert(numbers_.end(),
                  {static_cast<float>(form), static_cast<float>(number_of(primitive.style)),
                   static_cast<float>(size), 0});
  const std::size_t first = numbers_.size();
  const auto add_place = [&](double x, double y) {
    numbers_.insert(numbers_.end(),
                    {static_cast<float>(x - origin_.x), static_cast<float>(y - origin_.y)});
  };
  const auto add_text = [&](std::string_view text) {
    numbers_.push_back(static_cast<float>(texts_.size()));
    texts_.push_back(text);
  };
  for (const Vec2 point : form == Form::fan ? primitive.points.first(2) : primitive.points)
    add_place(point.x, point.y);
  switch (primitive.form) {
    case Form::fan:
      for (std::size_t k = 0; k < primitive.ranges.size(); k += stride)
        numbers_.push_back(primitive.ranges[k]);
      break;
    case Form::text: add_text(primitive.text); break;
    case Form::image: add_text(resources.add_image({primitive.pixels})); break;
    case Form::sprite: add_text(resources.add_sprite(std::string(primitive.text))); break;
    case Form::cloud:
      add_dots(primitive.pose, primitive.vertices, primitive.style.fill,
               stride_from_above(primitive));
      break;
    case Form::lines:
      for (const Float3 vertex : primitive.vertices) {
        const Vec3 point = primitive.pose.to_world(to_vec3(vertex));
        add_place(point.x, point.y);
      }
      break;
    default: break;
  }
  // Its bits, as a float can't count every length.
  numbers_[first - 1] = std::bit_cast<float>(static_cast<std::uint32_t>(numbers_.size() - first));
}

/// Bodies of one form and colour come together, with seven numbers for the pose of each.
FrameEncoder::Json FrameEncoder::add_bodies(const MountedCamera* mounted) {
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::vector<const Body*>> groups;
  for (const Body& body : scene_.bodies) {
    if (!body.is_housing_of(mounted)) groups[{body.form, to_pixel(body.color)}].push_back(&body);
  }
  Json list = Json::array();
  for (const auto& [key, members] : groups) {
    const Body& body = *members.front();
    list.push_back(
        {{"mesh", resources.add_mesh(body.solid, body.form)},
         {"texture",
          body.solid.texture.pixels.count > 0 ? resources.add_image(body.solid.texture) : ""},
         {"color", css_color(body.color)},
         {"first", numbers_.size()},
         {"count", members.size()}});
    for (const Body* member : members) {
      const auto [w, x, y, z] = member->pose.rotation;
      add_point(member->pose.position);
      for (const double part : {x, y, z, w}) numbers_.push_back(static_cast<float>(part));
    }
  }
  return list;
}

/// Marks that look alike come together.
FrameEncoder::Json FrameEncoder::add_marks() {
  std::map<std::tuple<bool, std::size_t, double>, std::vector<const Marks3d*>> groups;
  for (const Marks3d& marks : scene_.marks) {
    const double size = marks.is_dots && std::isfinite(marks.source->size) ? marks.source->size : 0;
    groups[{marks.is_dots, number_of(marks.source->style), size}].push_back(&marks);
  }
  Json list = Json::array();
  for (const auto& [key, members] : groups) {
    const auto [is_dots, style, size] = key;
    const std::size_t first = numbers_.size();
    for (const Marks3d* marks : members) {
      if (is_dots) add_dots(marks->pose, marks->points, marks->source->style.fill, 1);
      for (std::size_t k = 0; !is_dots && k < marks->points.size() / 2 * 2; ++k)
        add_point(marks->pose.to_world(to_vec3(marks->points[k])));
    }
    list.push_back({{"isDots", is_dots},
                    {"style", style},
                    {"size", size},
                    {"first", first},
                    {"end", numbers_.size()}});
  }
  return list;
}

/// x, y, z and the colour as the number 0xRRGGBB.
void FrameEncoder::add_dots(const Pose3& pose, std::span<const Float3> dots, Color color,
                            std::size_t stride) {
  for (std::size_t k = 0; k < dots.size(); k += stride) {
    const Vec3 point = pose.to_world(to_vec3(dots[k]));
    add_point(point);
    numbers_.push_back(static_cast<float>(
        to_pixel(color.a > 0 ? color : color_of_height(point.z - origin_.z)) & 0xFFFFFF));
  }
}

void FrameEncoder::add_point(Vec3 point) {
  const Float3 numbers = to_float3(point - origin_);
  numbers_.insert(numbers_.end(), numbers.begin(), numbers.end());
}

FrameEncoder::Json FrameEncoder::relative(Vec3 point) const {
  const auto [x, y, z] = point - origin_;
  return {x, y, z};
}

std::size_t FrameEncoder::number_of(const Style& style) {
  const float width = style.line_width > 0 ? style.line_width : 0;
  const StyleKey key{to_pixel(style.fill), to_pixel(style.line), width,      style.width_in_metres,
                     style.dash,           style.in_front,       style.layer};
  const auto [entry, is_new] = style_numbers_.try_emplace(key, styles_.size());
  if (is_new) {
    styles_.push_back({{"fill", style.fill.a > 0 ? css_color(style.fill) : ""},
                       {"line", style.line.a > 0 && width > 0 ? css_color(style.line) : ""},
                       {"width", width},
                       {"inMetres", style.width_in_metres},
                       {"dashes", Pen{.dash = style.dash}.dashes()},
                       {"inFront", style.in_front},
                       {"layer", style.layer}});
  }
  return entry->second;
}

}  // namespace drawing
