#include "keyboard.hpp"

#include <paddock/text.hpp>

namespace drawing {

using namespace std::chrono_literals;

void Keyboard::feed(std::string_view bytes) {
  if (bytes.empty() && pending_ == "\x1b") type("escape");  // nothing followed it
  if (bytes.empty()) pending_.clear();
  pending_ += bytes;
  while (const std::size_t taken = pending_.empty() ? 0 : take(pending_)) pending_.erase(0, taken);
  std::erase_if(held_, [&](const auto& key) {
    const bool released = key.second < std::chrono::steady_clock::now();
    if (released) viewer_.key(key.first, false);
    return released;
  });
}

std::size_t Keyboard::take(std::string_view bytes) {
  if (bytes[0] != '\x1b') {
    if (bytes[0] >= ' ' && bytes[0] < 0x7F)
      type(bytes[0] == ' ' ? "space" : std::string(1, bytes[0]));
    return 1;
  }
  if (bytes.size() == 1) return 0;
  if (bytes[1] >= '0' && bytes[1] <= '9') type(std::string("alt+") + bytes[1]);
  if (bytes[1] != '[' && bytes[1] != 'O') return bytes[1] == '\x1b' ? 1 : 2;
  const std::size_t end = bytes.find_first_not_of("0123456789;<", 2);
  if (end == std::string_view::npos) return 0;
  const std::string_view numbers = bytes.substr(2, end - 2);
  if (numbers.starts_with('<')) point(numbers.substr(1), bytes[end] == 'M');
  else if (bytes[end] >= 'A' && bytes[end] <= 'D')
    type(std::array{"up", "down", "right", "left"}.at(static_cast<std::size_t>(bytes[end] - 'A')));
  else if (numbers == "15") type("f5");
  return end + 1;
}

void Keyboard::type(const std::string& key) {
  const auto now = std::chrono::steady_clock::now();
  // Only the last key repeats, so turning must not let go of the throttle.
  const auto until = now + (held_.contains(key) ? 150ms : 550ms);
  for (auto& [other, end] : held_) {
    if (other == "w" || other == "s" || other == "up" || other == "down")
      end = std::max(end, until);
  }
  for (const auto& [one, other] :
       {std::pair("w", "s"), {"a", "d"}, {"q", "e"}, {"up", "down"}, {"left", "right"}}) {
    const char* const opposite = key == one ? other : key == other ? one : "";
    if (held_.erase(opposite) != 0) viewer_.key(opposite, false);
  }
  held_[key] = until;
  viewer_.key(key, true);
}

void Keyboard::point(std::string_view report, bool down) {
  const std::vector<std::string_view> fields = split(report, ';');
  if (fields.size() != 3 || report.size() > 16) return;
  const auto code = static_cast<std::size_t>(parse_number(fields[0]).value_or(3));
  const Vec2 pixel{parse_number(fields[1]).value_or(1) - 0.5,
                   2 * parse_number(fields[2]).value_or(1) - 1};
  if ((code & 64) != 0) viewer_.wheel(pixel, (code & 1) == 0 ? 1 : -1);
  else if ((code & 32) != 0) viewer_.pointer_move(pixel);
  else if (!down) viewer_.pointer_up(pixel);
  else if ((code & 3) < 3)
    viewer_.pointer_down(std::array{"left", "middle", "right"}.at(code & 3), pixel);
}

}  // namespace drawing
