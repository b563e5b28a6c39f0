// One world's MuJoCo: a scene that it shares, and data of its own.
#pragma once

#include "scene.hpp"

namespace mujoco3d {

class Engine {
 public:
  /// Drops what was changed in the model, and all data.
  void start(std::shared_ptr<const CompiledScene> scene) {
    own_model_.reset();
    model = scene->model.get();
    if (scene != scene_) data_.reset(mj().mj_makeData(model));
    else mj().mj_resetData(model, data_.get());
    scene_ = std::move(scene);
    data = data_.get();
  }

  const CompiledScene& scene() const { return *scene_; }

  /// For faults and belts. The first call makes a copy.
  mjModel& own_model() {
    if (!own_model_) own_model_.reset(mj().mj_copyModel(nullptr, model));
    model = own_model_.get();
    return *own_model_;
  }

  const mjModel* model = nullptr;
  mjData* data = nullptr;

 private:
  std::shared_ptr<const CompiledScene> scene_;
  ModelPtr own_model_;
  DataPtr data_;
};

}  // namespace mujoco3d
