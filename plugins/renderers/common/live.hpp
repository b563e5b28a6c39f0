#pragma once

#include <future>
#include <thread>

#include "viewer.hpp"

namespace drawing {

/// The hooks of a live renderer, whose view runs on a thread of its own.
class LiveRenderer {
 public:
  static constexpr bool live = true;

  bool ready() const { return viewer_->ready(); }

  void draw(const Picture& picture) const {
    viewer_->check();
    viewer_->offer(picture);
  }

  void shutdown(World&) {
    thread_ = {};
    viewer_->check();
  }

 protected:
  /// Makes a `View` on the new thread, and calls its `update()` until the world shuts down. What
  /// its constructor throws is thrown here.
  template <class View, class... Arguments>
  void start(World& world, Arguments... arguments) {
    viewer_ = std::make_unique<Viewer>(world);
    Viewer& viewer = *viewer_;
    std::promise<void> opening;
    std::future<void> opened = opening.get_future();
    thread_ = std::jthread(
        [=, &viewer, opening = std::move(opening)](const std::stop_token& stop) mutable {
          bool is_open = false;
          try {
            View view(viewer, stop, arguments...);
            is_open = true;
            opening.set_value();
            while (!stop.stop_requested()) view.update();
            view.update();  // for the last picture
          } catch (const std::exception& error) {
            if (is_open) viewer.fail(error);
            else opening.set_exception(std::current_exception());
          }
        });
    opened.get();
  }

 private:
  std::unique_ptr<Viewer> viewer_;
  std::jthread thread_;
};

}  // namespace drawing
