#pragma once

#include <map>

#include "../common/viewer.hpp"

namespace drawing {

/// Turns what a terminal sends into keys and pointer events. A terminal doesn't say when a key is
/// let go, so a key counts as held for as long as it keeps repeating.
class Keyboard {
 public:
  explicit Keyboard(Viewer& viewer) : viewer_(viewer) {}

  /// Call it often, even with nothing.
  void feed(std::string_view bytes);

 private:
  /// Returns how many bytes it took; 0 if the sequence isn't whole yet.
  std::size_t take(std::string_view bytes);
  void type(const std::string& key);
  void take_mouse_report(std::string_view report, bool down);

  Viewer& viewer_;
  std::string pending_;
  std::map<std::string, std::chrono::steady_clock::time_point> held_;  // until when
};

}  // namespace drawing
