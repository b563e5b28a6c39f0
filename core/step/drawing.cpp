// Making pictures, and handing them to the renderers.
#include "step/live_world.hpp"
#include "view/painter.hpp"

namespace paddock::core {

using Steady = std::chrono::steady_clock;

const Picture& LiveWorld::paint(bool with_controls) {
  const auto spare = std::ranges::find_if(studio_.frames,
                                          [](const FrameStore& frame) { return !frame.is_kept(); });
  FrameStore& frame = spare != studio_.frames.end() ? *spare : studio_.frames.emplace_back();
  frame.begin(model_.get());
  if (const Index map = scene_->static_scene()->map; map != nobody) {
    if (const Object& object = model_->objects[map]; object.figure != studio_.map_figure) {
      const auto drawn = std::make_shared<FrameStore>();
      paint_map(*drawn, object, model_->settings->world);
      drawn->finish();
      studio_.map = drawn;
      studio_.map_figure = object.figure;
    }
    frame.include(studio_.map);
  }
  paint_objects(frame, *this, *model_, state_, studio_.history);
  frame.selected = nobody;
  if (with_controls) {
    studio_.console.render(frame, *this, *model_, state_);
    if (const Index i = studio_.console.selected(*this, *model_); i != nobody)
      frame.selected = bodies_.id[i];
  }
  BatchSet::call(batches_.all, &Descriptor::render, {*this, frame}, "render");
  for (const auto& [name, overlay] : studio_.overlays) frame.include(overlay);
  frame_picture(frame, *this, *model_);
  frame.finish();
  return frame;
}

void LiveWorld::draw(Audience audience) {
  const Picture* picture = nullptr;
  studio_.behind.resize(batches_.renderers.size(), true);
  for (std::size_t k = 0; k < batches_.renderers.size(); ++k) {
    const Instance& renderer = batches_.renderers[k]->plugin();
    const bool live = renderer.descriptor().live;
    if (batches_.renderers[k]->is_guest && audience != Audience::live) continue;
    if (!studio_.behind[k] || (audience == Audience::live && !live)) continue;
    bool ready = !live || studio_.console.is_drawing();
    if (ready) renderer.call(&Descriptor::ready, ready, "ready");
    if (ready && live && audience == Audience::ready && picture == nullptr)
      ready = Steady::now() >= studio_.rested_at;
    if (!ready && audience != Audience::all) continue;
    if (picture == nullptr) {
      // A run that has no time to spare gives a thirtieth of it to its live views.
      const Steady::time_point began = Steady::now();
      picture = &paint(is_watched());
      studio_.rested_at = began + 30 * (Steady::now() - began);
    }
    studio_.behind[k] = false;
    renderer.call(&Descriptor::draw, *picture, "draw");
  }
}

void LiveWorld::show_change() {
  if (!studio_.history.is_idle()) studio_.history.record(*this, *model_);
  if (batches_.renderers.empty()) return;
  studio_.behind.assign(batches_.renderers.size(), true);
  if (state_.clock.step % model_->settings->world.steps_between_frames() == 0)
    draw(Audience::ready);
}

const Picture* LiveWorld::try_picture(Faults& faults) noexcept {
  return detail::guard(faults, [&] { return &paint(false); });
}

void LiveWorld::try_overlay(std::string_view name, FunctionRef<void(Frame&)> paint_overlay,
                            Faults& faults) noexcept {
  detail::guard(faults, [&] {
    studio_.behind.assign(batches_.renderers.size(), true);
    studio_.overlays.erase(std::string(name));
    if (!paint_overlay) return;
    const auto overlay = std::make_shared<FrameStore>();
    overlay->begin(model_.get());
    paint_overlay(*overlay);
    overlay->finish();
    studio_.overlays.emplace(name, overlay);
  });
}

void LiveWorld::try_show(std::string_view setting, const Picture* picture,
                         Faults& faults) noexcept {
  detail::guard(faults, [&] {
    auto place = batches_.guests.find(setting);
    if (place == batches_.guests.end()) {
      place = batches_.guests
                  .try_emplace(std::string(setting), batches_.context,
                               read_use(Kind::renderer, setting), nullptr)
                  .first;
      Batch& guest = place->second;
      guest.is_guest = true;
      try {
        guest.build();
        guest.plugin().call(&Descriptor::reset, *this, "reset");
      } catch (...) {
        batches_.guests.erase(place);
        throw;
      }
      if (guest.plugin().descriptor().live) batches_.renderers.push_back(&guest);
    }
    const Instance& renderer = place->second.plugin();
    const bool live = renderer.descriptor().live;
    bool ready = !live || studio_.console.is_drawing();
    if (live && ready) renderer.call(&Descriptor::ready, ready, "ready");
    if (ready)
      renderer.call(&Descriptor::draw, picture != nullptr ? *picture : paint(live), "draw");
  });
}

void LiveWorld::try_close(std::string_view setting, Faults& faults) noexcept {
  const auto place = batches_.guests.find(setting);
  if (place == batches_.guests.end()) return;
  detail::guard(faults,
                [&] { place->second.plugin().call(&Descriptor::shutdown, *this, "shutdown"); });
  std::erase(batches_.renderers, &place->second);
  batches_.guests.erase(place);
}

}  // namespace paddock::core
