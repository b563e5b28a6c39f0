// Draws what the engine itself knows of: the map, and each object as its `plot` keys say.
#pragma once

#include "step/state.hpp"
#include "view/frame_store.hpp"
#include "view/history.hpp"

namespace paddock::core {

void paint_objects(FrameStore& frame, const World& world, const Model& model, const State& state,
                   const History& history);

void paint_map(FrameStore& frame, const Object& map, const WorldKeys& world);

/// Sets the picture's title, size, view and the like.
void frame_picture(FrameStore& frame, const Simulation& world, const Model& model);

}  // namespace paddock::core
