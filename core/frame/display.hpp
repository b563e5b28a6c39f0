// Has the plugins fill a frame, and hands it to the renderers. None of this is state.
#pragma once

#include <chrono>

#include "frame/frame_store.hpp"
#include "frame/timeline.hpp"

namespace paddock::core {

class Display final : public service::Display {
 public:
  Display(LiveWorld& live, TimelineService& timeline) : live_(live), timeline_(timeline) {}

  /// After a step, a reset or a restore. It draws if this is a step that has a frame.
  void show_change() {
    if (!live_.batches.renderers.empty() || !live_guests_.empty()) draw_change();
  }
  /// While a run waits: for the live renderers that have not seen what the timeline shows.
  void update_live_views();
  /// Something has changed that only the live renderers show.
  void invalidate_live_views();
  /// For every renderer that has not seen the world as it stands, whether it is ready or not.
  void draw_last_frame();
  void close_guests(Faults& faults) noexcept;

  const Picture* picture(Faults& faults) noexcept override;
  void overlay(std::string_view name, FunctionRef<void(Frame&)> paint_overlay,
               Faults& faults) noexcept override;
  void show(std::string_view setting, const Picture* picture, Faults& faults) noexcept override;
  void close(std::string_view setting, Faults& faults) noexcept override;
  bool is_watched() const noexcept override;

  bool has_live_view() const;
  /// As the controls have it in `Pacing`.
  void set_pace(bool draws_live_views, std::string_view state);

  // For the live renderers.
  std::vector<std::string> load_warnings;  // of the last reload
  std::string refusal;                     // of the last edit

 private:
  using Steady = std::chrono::steady_clock;

  /// `world` is this one, or its copy in the past.
  const Picture& paint(LiveWorld& world, bool is_live);
  void draw_change();
  bool is_ready(const Batch& renderer) const;
  bool is_behind(const Batch& renderer) const;
  /// `picture` is made if it is still null.
  void draw(const Batch& renderer, LiveWorld& world, const Picture*& picture);
  Batch& open_guest(std::string_view setting);

  LiveWorld& live_;
  TimelineService& timeline_;
  std::list<FrameStore> frames_;  // one for each picture that is kept, and one to draw on
  std::map<std::string, std::shared_ptr<const FrameStore>, std::less<>> overlays_;
  std::vector<const Batch*> up_to_date_;  // the renderers that have seen the world as it stands
  std::vector<const Batch*> informed_;    // those that have had a picture since the last input
  bool draws_live_views_ = true;
  std::string_view state_;
  Steady::time_point live_frame_due_;  // until then, a step builds no frame just for a live view
  // The program's own renderers, by their settings.
  std::map<std::string, Batch, std::less<>> guests_;
  std::vector<const Batch*> live_guests_;
};

}  // namespace paddock::core
