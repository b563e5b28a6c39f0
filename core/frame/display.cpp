#include "frame/display.hpp"

#include <filesystem>

#include "step/results.hpp"

namespace paddock::core {
namespace {

bool is_live(const Batch* batch) { return batch->plugin().descriptor().live; }

View plain_view(const LiveWorld& world) {
  return {.extent = world.extent,
          .name = world.model->settings->name,
          .status = Results(world).status(),
          .ground = world.view.geometry().scenery().ground};
}

}  // namespace

bool Display::has_live_view() const {
  return std::ranges::any_of(live_.batches.renderers, is_live) || !live_guests_.empty();
}

bool Display::is_watched() const noexcept {
  return has_live_view() || !live_.batches.live_systems.empty();
}

void Display::set_pace(bool draws_live_views, std::string_view state) {
  if (state != state_) invalidate_live_views();
  draws_live_views_ = draws_live_views;
  state_ = state;
}

const Picture& Display::paint(LiveWorld& world, bool for_live_view) {
  const Instance& painter = world.system_with(&Descriptor::paint, alias::for_painting);
  const Instance* const controls = for_live_view ? &live_.controls() : nullptr;
  const auto spare =
      std::ranges::find_if(frames_, [](const FrameStore& frame) { return !frame.is_kept(); });
  FrameStore& frame = spare != frames_.end() ? *spare : frames_.emplace_back();

  View view = plain_view(world);
  const std::string file_name = std::filesystem::path(world.model->origin->path()).stem();
  if (view.name.empty()) view.name = file_name;
  if (for_live_view && !state_.empty() && view.status == "Running") view.status = state_;
  frame.begin(view, for_live_view);
  const Clock& clock = world.state.clock;
  frame.step = clock.step;
  frame.time = clock.time;
  frame.interval = static_cast<double>(world.model->settings->steps_between_frames) * clock.dt;

  const Descriptor::Drawing drawing{world.view, frame};
  painter.call(&Descriptor::paint, drawing, "paint");
  // The controls' notes and buttons come first on the panel.
  if (controls != nullptr) controls->call(&Descriptor::render, drawing, "render");
  if (!refusal.empty()) frame.add_warning(refusal);
  for (const std::string& warning : load_warnings) frame.add_warning(warning);
  for (const Batch* batch : world.batches.all) {
    if (controls == nullptr || !is_live_controls(batch->plugin().descriptor()))
      batch->plugin().call(&Descriptor::render, drawing, "render");
  }
  if (&world == &live_) {
    for (const auto& [name, overlay] : overlays_) frame.include(overlay);
  }
  frame.finish();
  return frame;
}

bool Display::is_ready(const Batch& renderer) const {
  bool ready = true;
  renderer.plugin().call(&Descriptor::ready, ready, "ready");
  return ready && (!is_live(&renderer) || draws_live_views_ ||
                   std::ranges::find(informed_, &renderer) == informed_.end());
}

bool Display::is_behind(const Batch& renderer) const {
  return std::ranges::find(up_to_date_, &renderer) == up_to_date_.end();
}

void Display::draw(const Batch& renderer, LiveWorld& world, const Picture*& picture) {
  // A run with no time to spare gives a thirtieth of it to its live views.
  constexpr int rest_factor = 30;
  if (picture == nullptr) {
    const Steady::time_point began = Steady::now();
    picture = &paint(world, is_watched());
    live_frame_due_ = began + rest_factor * (Steady::now() - began);
  }
  up_to_date_.push_back(&renderer);
  if (!draws_live_views_ && is_live(&renderer)) informed_.push_back(&renderer);
  renderer.plugin().call(&Descriptor::draw, *picture, "draw");
}

void Display::draw_change() {
  up_to_date_.clear();
  if (live_.state.clock.step % live_.model->settings->steps_between_frames != 0) return;
  const Picture* picture = nullptr;
  for (const Batch* renderer : live_.batches.renderers) {
    if (!is_ready(*renderer)) continue;
    const bool is_too_soon =
        is_live(renderer) && picture == nullptr && Steady::now() < live_frame_due_;
    if (!is_too_soon) draw(*renderer, live_, picture);
  }
}

void Display::update_live_views() {
  const Picture* picture = nullptr;
  const auto update = [&](const Batch* renderer) {
    // One that is up to date is asked too, by which it knows that the run is alive.
    if (is_live(renderer) && is_ready(*renderer) && is_behind(*renderer))
      draw(*renderer, timeline_.shown_world(), picture);
  };
  std::ranges::for_each(live_.batches.renderers, update);
  std::ranges::for_each(live_guests_, update);
}

void Display::invalidate_live_views() {
  std::erase_if(up_to_date_, is_live);
  informed_.clear();
}

void Display::draw_last_frame() {
  if (timeline_.shows_past()) invalidate_live_views();
  timeline_.show(timeline_.moments().present);
  const Picture* picture = nullptr;
  for (const Batch* renderer : live_.batches.renderers) {
    if (is_behind(*renderer)) draw(*renderer, live_, picture);
  }
}

const Picture* Display::picture(Faults& faults) noexcept {
  return detail::guard(faults, [&] { return &paint(live_, false); });
}

void Display::overlay(std::string_view name, FunctionRef<void(Frame&)> paint_overlay,
                      Faults& faults) noexcept {
  detail::guard(faults, [&] {
    up_to_date_.clear();
    overlays_.erase(std::string(name));
    if (!paint_overlay) return;
    const auto overlay = std::make_shared<FrameStore>();
    overlay->begin(plain_view(live_), false);
    paint_overlay(*overlay);
    overlay->finish();
    overlays_.emplace(name, overlay);
  });
}

Batch& Display::open_guest(std::string_view setting) {
  if (const auto known = guests_.find(setting); known != guests_.end()) return known->second;
  const PluginSpecPtr spec = live_.read_spec(Kind::renderer, setting);
  const auto place =
      guests_.try_emplace(std::string(setting), live_.batches.context, spec, nullptr).first;
  Batch& guest = place->second;
  try {
    guest.build();
    guest.plugin().call(&Descriptor::reset, live_.view, "reset");
  } catch (...) {
    guests_.erase(place);
    throw;
  }
  if (is_live(&guest)) live_guests_.push_back(&guest);
  return guest;
}

void Display::show(std::string_view setting, const Picture* picture, Faults& faults) noexcept {
  detail::guard(faults, [&] {
    const Batch& guest = open_guest(setting);
    if (is_live(&guest) && !is_ready(guest)) return;
    guest.plugin().call(&Descriptor::draw,
                        picture != nullptr ? *picture : paint(live_, is_live(&guest)), "draw");
  });
}

void Display::close(std::string_view setting, Faults& faults) noexcept {
  const auto place = guests_.find(setting);
  if (place == guests_.end()) return;
  const Batch* const guest = &place->second;
  detail::guard(faults,
                [&] { guest->plugin().call(&Descriptor::shutdown, live_.view, "shutdown"); });
  std::erase(live_guests_, guest);
  std::erase(up_to_date_, guest);
  std::erase(informed_, guest);
  guests_.erase(place);
}

void Display::close_guests(Faults& faults) noexcept {
  while (!guests_.empty()) close(std::string(guests_.begin()->first), faults);
}

}  // namespace paddock::core
