#include "model.hpp"

#include <mutex>
#include <paddock/error.hpp>
#include <paddock/rotation.hpp>

#include "../common/shared_cache.hpp"

namespace rays3d {
namespace {

/// It is never released. A count of threads given here would limit oneTBB in the whole process.
RTCDevice device() {
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer can't see into oneTBB, and would take each of its hand-overs for a race.
  static RTCDevice shared = rtcNewDevice("threads=1");
#else
  static RTCDevice shared = rtcNewDevice(nullptr);
#endif
  if (shared == nullptr) throw Error("Embree can't start on this processor", "name");
  return shared;
}

std::uint64_t digest_of_all(std::span<const Solid> solids, bool is_shaded) {
  std::uint64_t digest = is_shaded ? 1 : 0;
  for (const Solid& solid : solids) {
    const auto [r, g, b, a] = solid.color;
    const std::array looks{r, g, b, a, solid.takes_object_color ? 1.0F : 0.0F};
    const std::array pose = to_numbers(solid.pose);
    digest = derive_key(digest, digest_of_form(solid));
    digest = with_bytes(digest, std::span<const double>(pose));
    digest = with_bytes(digest, std::span<const float>(looks));
  }
  return digest;
}

}  // namespace

Model::Model(std::vector<std::shared_ptr<const Surface>> own_surfaces)
    : surfaces(std::move(own_surfaces)), scene(rtcNewScene(device())) {
  // Otherwise a ray can slip between two triangles, as a level one does in the middle of a box.
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
  rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
  for (unsigned id = 0; id < surfaces.size(); ++id) {
    const Surface& surface = *surfaces[id];
    if (surface.triangles.empty()) continue;
    for (const Float3 vertex : surface.vertices) bounds.include(to_vec3(vertex));
    RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               surface.vertices.data(), 0, sizeof(Float3), surface.vertices.size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               surface.triangles.data(), 0, sizeof surface.triangles[0],
                               surface.triangles.size());
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, id);
    rtcReleaseGeometry(geometry);
  }
  rtcCommitScene(scene);
  if (rtcGetDeviceError(device()) == RTC_ERROR_NONE) return;
  rtcReleaseScene(scene);
  throw Error("Embree can't build the scene, as there is not enough memory", "name");
}

std::shared_ptr<const Model> shared_model(std::span<const Solid> solids, bool is_shaded) {
  constexpr std::size_t most_triangles = 50'000'000;
  constexpr std::size_t recent_models = 16;  // so that a sweep's next run finds them
  static std::mutex mutex;
  // It is never destroyed, as Embree's own statics may go first.
  static auto& models = *new SharedCache<Model, std::uint64_t>(recent_models);

  const std::uint64_t digest = digest_of_all(solids, is_shaded);
  const std::scoped_lock lock(mutex);
  if (auto known = models.find(digest)) return known;
  std::size_t triangles = 0;
  for (const Solid& solid : solids) triangles += count_triangles(solid);
  if (triangles > most_triangles) {
    throw Error("in 3D the world has " + std::to_string(triangles) +
                    " triangles, which is past the limit of " + std::to_string(most_triangles),
                "name");
  }
  std::vector<std::shared_ptr<const Surface>> surfaces;
  for (const Solid& solid : solids) surfaces.push_back(std::make_shared<Surface>(solid, is_shaded));
  return models.put(digest, std::make_shared<Model>(std::move(surfaces)));
}

}  // namespace rays3d
