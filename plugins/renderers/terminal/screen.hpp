#pragma once

#include <stop_token>
#include <string>
#include <string_view>

namespace drawing {

/// The terminal, on its second screen and with keys coming one by one. It is put back as it was
/// when this ends, and also when the program exits, crashes, or is ended by a signal.
class Screen {
 public:
  struct Size {
    int columns, rows;
    bool operator==(const Size&) const = default;
  };

  Screen();
  ~Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  Size size() const;
  /// What has been typed, without waiting.
  std::string read() const;
  /// Once `stop` is asked for, it gives up on a terminal that takes nothing.
  void write(std::string_view bytes, const std::stop_token& stop) const;
};

}  // namespace drawing
