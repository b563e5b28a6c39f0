// A pinhole camera with colour, depth, segmentation and points.
#pragma once

#include "ray_sensor.hpp"

namespace sensors3d {

/// What a camera has where neither its keys nor its model say.
struct CameraPreset {
  int width, height;
  double fovy;       // degrees
  double near, far;  // m
  double rate;       // Hz; 0 for every step
  double cost;
  double covered_near, covered_far;  // m; what coverage trusts it with, which colour can extend
};

class Camera : public RaySensor {
 public:
  static constexpr std::string_view batched_by = RayMount::batched_by;
  enum class Encoding { metres, millimetres };

  struct Keys {
    RayMountKeys mount;
    std::string camera;
    std::optional<int> width, height;
    std::optional<double> fovy, near, far;
    bool color = true, depth = true, segmentation = false, points = false, shadows = false;
    Encoding depth_encoding = Encoding::metres;
    double deviation = 0;

    static constexpr int longest_side = 8192;
    static constexpr std::array params{
        param<&Keys::camera>(
            "camera",
            "Name of a camera in the model, from which to take the pose and field of view"),
        include<&Keys::mount>(),
        param<&Keys::width>("width", "Width of the image").in("pixels").between(1, longest_side),
        param<&Keys::height>("height", "Height of the image").in("pixels").between(1, longest_side),
        param<&Keys::fovy>("fovy", "The vertical field of view")
            .in("degrees")
            .above(0)
            .at_most(179),
        param<&Keys::near>("near", "Minimum depth that the camera sees").in("m").at_least(0),
        param<&Keys::far>("far", "Maximum depth that the camera sees").in("m").above(0),
        param<&Keys::color>("color", "Produce a colour image"),
        param<&Keys::depth>("depth", "Produce a depth image"),
        param<&Keys::segmentation>("segmentation", "Produce an image of object ids"),
        param<&Keys::points>("points",
                             "Produce a point cloud, with a point for each pixel that has a depth"),
        param<&Keys::depth_encoding>(
            "depth_encoding",
            "Format of the depth image: metres as floats (32FC1) or whole millimetres (16UC1)")
            .one_of("32FC1 16UC1"),
        param<&Keys::deviation>("std", "Standard deviation of the Gaussian noise on each depth")
            .in("m")
            .at_least(0),
        param<&Keys::shadows>("shadows", "Have the sun cast shadows in the colour image")};
  };

  Keys keys;
  static constexpr std::array params{include<&Camera::keys>()};

  explicit Camera(const CameraPreset& preset) : preset_(preset) {}

  void build(Setup& setup);
  void sense(const Sensors& sensors) const;
  void render(const World& world, Frame& frame) const;

 private:
  void choose_view(Setup& setup, const CameraInfo* of_model);
  void declare_images(Setup& setup);
  void store_depth(const Sensors& sensors, std::size_t i, std::span<float> depths) const;

  CameraPreset preset_;
  std::size_t width_ = 0, height_ = 0;
  double focal_length_ = 0;  // pixels
  double near_ = 0, far_ = 0;
  Channel<std::uint8_t> color_;
  Channel<float> depth_;
  Channel<std::uint16_t> millimetres_;
  Channel<std::int32_t> segmentation_;
};

template <const CameraPreset& Preset>
struct PresetCamera : Camera {
  static constexpr double default_rate = Preset.rate;
  PresetCamera() : Camera(Preset) {}
};

}  // namespace sensors3d
