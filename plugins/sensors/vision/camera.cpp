#include "camera.hpp"

#include <fmt/core.h>

namespace sensors3d {
namespace {

/// The optical frame, within one that looks along x with z up.
constexpr Quaternion optical{0.5, -0.5, 0.5, -0.5};
constexpr double millimetres_per_metre = 1000;

}  // namespace

void Camera::build(Setup& setup) {
  choose_view(setup, mount.build(setup, keys.mount, keys.camera));
  mount.shift({{}, optical});
  const double center_x = static_cast<double>(width_) / 2,
               center_y = static_cast<double>(height_) / 2;
  const double sideways = std::atan(center_x / focal_length_);
  const double upward = std::atan(center_y / focal_length_);
  declare(setup,
          {1, -sideways, sideways, -upward, upward, keys.near.value_or(preset_.covered_near),
           keys.far.value_or(preset_.covered_far)},
          preset_.cost);
  setup.shared<double>(vision::intrinsics,
                       std::array{focal_length_, focal_length_, center_x, center_y});
  declare_images(setup);

  // Each is 1 long along the axis, so that a ray's distance is its depth.
  directions.reserve(width_ * height_);
  for (std::size_t row = 0; row < height_; ++row) {
    for (std::size_t column = 0; column < width_; ++column) {
      directions.push_back(
          to_float3({(static_cast<double>(column) + 0.5 - center_x) / focal_length_,
                     (static_cast<double>(row) + 0.5 - center_y) / focal_length_, 1}));
    }
  }
}

void Camera::choose_view(Setup& setup, const CameraInfo* of_model) {
  const bool has_pixels = of_model != nullptr && of_model->pixels[0] > 0 && of_model->pixels[1] > 0;
  width_ = static_cast<std::size_t>(
      keys.width.value_or(has_pixels ? of_model->pixels[0] : preset_.width));
  height_ = static_cast<std::size_t>(
      keys.height.value_or(has_pixels ? of_model->pixels[1] : preset_.height));
  constexpr std::size_t most_pixels = std::size_t{4096} * 4096;
  if (width_ * height_ > most_pixels) {
    throw Error(
        fmt::format("{} by {} pixels are more than the limit of {}", width_, height_, most_pixels),
        keys.width ? "width" : "camera");
  }
  double angle = of_model != nullptr ? of_model->camera.vertical_angle : preset_.fovy * pi / 180;
  if (keys.fovy) angle = *keys.fovy * pi / 180;
  if (keys.fovy && *keys.fovy < pi)
    setup.warn("'fovy' is in degrees, and this is a very narrow view", "fovy");
  focal_length_ = static_cast<double>(height_) / (2 * std::tan(angle / 2));

  near_ = keys.near.value_or(preset_.near);
  far_ = keys.far.value_or(preset_.far);
  if (near_ >= far_)
    throw Error(fmt::format("'near' ({}) must be below 'far' ({})", near_, far_),
                keys.far ? "far" : "near");
}

void Camera::declare_images(Setup& setup) {
  constexpr double deepest_in_millimetres = UINT16_MAX / millimetres_per_metre;  // m
  const bool in_millimetres = keys.depth_encoding == Encoding::millimetres;
  if (keys.depth && in_millimetres && far_ > deepest_in_millimetres) {
    throw Error(fmt::format("16UC1 holds depths up to {} m, and 'far' is {}; lower 'far'",
                            deepest_in_millimetres, far_),
                "depth_encoding");
  }
  if (!keys.color && !keys.depth && !keys.segmentation && !keys.points)
    throw Error("the camera has no output; switch on color, depth, segmentation or points",
                "depth");
  if (keys.color) color_ = setup.array<std::uint8_t>(vision::color, {height_, width_, 3});
  if (keys.depth && !in_millimetres) depth_ = setup.array<float>(vision::depth, {height_, width_});
  if (keys.depth && in_millimetres)
    millimetres_ = setup.array<std::uint16_t>(vision::depth, {height_, width_});
  if (keys.segmentation)
    segmentation_ = setup.array<std::int32_t>(vision::segmentation, {height_, width_});
  if (keys.points) declare_points(setup, width_ * height_);
}

void Camera::sense(const Sensors& sensors) const {
  const RayScene& scene = mount.scene(Surfaces::visuals);
  const std::size_t count = directions.size();
  RayHits hits;
  if (!depth_ && (millimetres_ || keys.points))
    hits.distances = sensors.world.scratch<float>(count);
  if (segmentation_) hits.objects = sensors.world.scratch<Index>(count);
  for (std::size_t i = 0; i < sensors.size; ++i) {
    RayBundle rays = mount.bundle(sensors, scene, i);
    rays.directions = {directions.data(), height_, width_, width_};
    rays.with_shadows = keys.shadows;
    if (!color_ && !segmentation_) rays.range = far_;  // those two have no limit
    if (color_) hits.colors = color_.of(sensors)[i];
    if (depth_) hits.distances = depth_.of(sensors)[i];
    scene.cast(rays, hits);

    note_frame(sensors, i, rays.pose);
    store_depth(sensors, i, hits.distances);
    store_points(sensors, i, hits.distances);
    if (!segmentation_) continue;
    std::ranges::transform(hits.objects, segmentation_.of(sensors)[i].begin(), [&](Index object) {
      return object == nobody ? -1 : static_cast<std::int32_t>(sensors.bodies.id[object]);
    });
  }
}

void Camera::store_depth(const Sensors& sensors, std::size_t i, std::span<float> depths) const {
  constexpr float none = std::numeric_limits<float>::infinity();
  const auto least = static_cast<float>(near_), most = static_cast<float>(far_);
  Random random = sensors.random(i);
  for (std::size_t k = 0; keys.deviation > 0 && k < depths.size(); ++k) {
    if (depths[k] <= most) depths[k] = static_cast<float>(random.normal(depths[k], keys.deviation));
  }
  for (float& depth : depths) depth = ((depth >= least) & (depth <= most)) ? depth : none;
  if (!millimetres_) return;
  std::ranges::transform(depths, millimetres_.of(sensors)[i].begin(), [](float depth) {
    return static_cast<std::uint16_t>(depth == none ? 0
                                                    : std::lround(millimetres_per_metre * depth));
  });
}

void Camera::render(const World& world, Frame& frame) const {
  constexpr Color blue = rgb(0x0072B2);
  constexpr double drawn_depth = 0.3;  // m, of the pyramid that shows where it looks
  const double half_width = static_cast<double>(width_) / 2 / focal_length_;
  const double half_height = static_cast<double>(height_) / 2 / focal_length_;
  const std::array corners = Box{{-half_width, -half_height}, {half_width, half_height}}.corners();
  const auto at = [&](std::size_t k) {
    return to_float3(drawn_depth * Vec3{corners[k % 4].x, corners[k % 4].y, 1});
  };
  std::vector<Float3> edges;
  for (std::size_t k = 0; k < corners.size(); ++k)
    edges.insert(edges.end(), {{}, at(k), at(k), at(k + 1)});

  for (std::size_t row = 0; row < carriers().size(); ++row) {
    const ObjectId id = world.bodies().id[carriers()[row]];
    frame.add_camera({id,
                      {last_pose(row) * Pose3{{}, optical.inverse()}, 2 * std::atan(half_height)},
                      mount.housing()});
    if (!frame.shows_sensors(carriers()[row])) continue;
    frame.add({.form = Primitive::Form::lines,
               .style = {.line = with_opacity(blue, 0.7), .line_width = 0.7F},
               .object = id,
               .part = "camera",
               .pose = last_pose(row),
               .vertices = edges});
  }
  draw_points(world, frame);
}

}  // namespace sensors3d
