// What a world keeps for drawing. None of it is state: a clone starts with an empty one.
#pragma once

#include <list>

#include "view/console.hpp"
#include "view/frame_store.hpp"
#include "view/history.hpp"

namespace paddock::core {

struct Studio {
  explicit Studio(const GuiKeys& gui) : console(gui) {}

  Console console;
  History history;
  std::list<FrameStore> frames;  // one for each picture that is kept, and one to draw on
  std::map<std::string, std::shared_ptr<const FrameStore>, std::less<>> overlays;
  std::shared_ptr<const FrameStore> map;
  std::shared_ptr<const Figure> map_figure;  // that `map` shows
  bool was_over = false;
  std::chrono::steady_clock::time_point rested_at;
  std::vector<bool> behind;  // by renderer: it has not seen the world as it stands
};

}  // namespace paddock::core
