// The camera, the 3D lidar, and real devices as their data sheets give them.
#include <paddock/sdk.hpp>

#include "camera.hpp"
#include "lidar3d.hpp"

namespace sensors3d {

// clang-format off
//                                width height fovy  near  far  rate cost covered
constexpr CameraPreset plain    {320,  240,  60,    0.05, 100, 0,   1,   0.05, 10};
constexpr CameraPreset oak_d    {320,  240,  56.84, 0.3,  100, 10,  1,   0.3,  8};
constexpr CameraPreset d435     {640,  480,  42.5,  0.28, 3,   30,  0.8, 0.2,  6};
constexpr CameraPreset d455     {640,  400,  62,    0.6,  6,   30,  1,   0.6,  6};
constexpr CameraPreset zivid    {480,  480,  39,    1.3,  5,   5,   2,   1.3,  5};
// clang-format on

struct LivoxMid360 : Lidar3d {
  static constexpr double default_rate = 10;
  LivoxMid360() { keys = {.columns = 360, .rows = 56, .elevation = {-7 * degree, 52 * degree}}; }
};

struct SeyondRobinW1g : Lidar3d {
  static constexpr double default_rate = 10;
  SeyondRobinW1g() {
    keys = {.columns = 192,
            .rows = 112,
            .azimuth = {-60 * degree, 60 * degree},
            .elevation = {-35 * degree, 35 * degree},
            .range_max = 70};
  }
};

}  // namespace sensors3d

using paddock::sensor;
using sensors3d::PresetCamera;

PADDOCK_EXPORT(
    sensor<PresetCamera<sensors3d::plain>>(
        "camera",
        "A camera for colour, depth, segmentation and point clouds; 320 x 240 by default"),
    sensor<PresetCamera<sensors3d::oak_d>>("oakd_camera",
                                           "A camera like Luxonis' OAK-D: 320 x 240 at 10 Hz"),
    sensor<PresetCamera<sensors3d::d435>>("realsense_d435",
                                          "A camera like the RealSense D435: 640 x 480 at 30 Hz"),
    sensor<PresetCamera<sensors3d::d455>>("realsense_d455",
                                          "A camera like the RealSense D455: 640 x 400 at 30 Hz"),
    sensor<PresetCamera<sensors3d::zivid>>("zivid", "A camera like Zivid's: 480 x 480 at 5 Hz"),
    sensor<sensors3d::Lidar3d>("lidar3d",
                               "A 3D lidar: rows of beams that give ranges and a point cloud"),
    sensor<sensors3d::LivoxMid360>(
        "livox_mid360", "A lidar like the Livox Mid-360: a dome of 360 x 56 beams at 10 Hz"),
    sensor<sensors3d::SeyondRobinW1g>(
        "seyond_robin_w1g", "A lidar like Seyond's Robin W1G: 192 x 112 beams ahead at 10 Hz"))
