// The system behind the SDK's `Rays3d`. The engine starts it when a plugin needs that service.
#include <paddock/sdk.hpp>

#include "world_scene.hpp"

namespace rays3d {
namespace {

class RayService final : public Rays3d {
 public:
  void build(Setup& setup) {
    world_ = &setup.world();
    setup.offer<Rays3d>(*this);
  }
  void reset(World& world) {
    solids_.forget_bodies();
    solids_.update(world);
  }
  void objects_changed(World& world) { solids_.update(world); }

 private:
  const RayScene* try_scene(Surfaces surfaces, Faults& faults) noexcept override {
    return detail::guard(faults, [&] {
      const std::scoped_lock lock(mutex_);
      const std::pair revisions(world_->revision(), world_->geometry().revision());
      Scene& scene = scenes_.at(static_cast<std::size_t>(surfaces));
      if (scene.revisions == revisions) {
        scene.built->follow();
        return scene.built.get();
      }
      solids_.update(*world_);
      // The old scene goes only afterwards, so that the new one finds its models.
      scene = {std::make_unique<WorldScene>(*world_, solids_, mutex_, surfaces), revisions};
      return scene.built.get();
    });
  }

  struct Scene {
    std::unique_ptr<WorldScene> built;
    std::pair<std::uint64_t, std::uint64_t> revisions;  // of the world, and of its walls
  };

  const World* world_ = nullptr;
  std::mutex mutex_;
  WorldSolids solids_;
  std::array<Scene, 2> scenes_;
};

}  // namespace
}  // namespace rays3d

PADDOCK_EXPORT(paddock::system<rays3d::RayService>(
                   "rays3d", "Casts 3D rays for cameras, lidars and coverage; starts automatically")
                   .also_named(paddock::Rays3d::service_name))
