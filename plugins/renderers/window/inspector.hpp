// The part of the window's panel that tells of the selected object, and plots one of its numbers.
#pragma once

#include <deque>
#include <paddock/sdk.hpp>

namespace drawing {

class Inspector {
 public:
  void draw(const paddock::Picture& picture);

 private:
  void remember(const paddock::Picture& picture);
  void draw_plot() const;

  std::string plotted_ = "speed";
  paddock::ObjectId sampled_ = paddock::nobody;
  std::deque<paddock::Vec2> samples_;  // each a time and a value
};

}  // namespace drawing
