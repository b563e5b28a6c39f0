#include "keyboard.hpp"

#include <paddock/text.hpp>

namespace drawing {
namespace {

using namespace std::chrono_literals;

constexpr char escape = '\x1b';
// A little longer than terminals wait before a held key's first repeat, and between later ones.
constexpr auto first_repeat_wait = 550ms, repeat_wait = 150ms;

/// Empty for a key that has none.
std::string opposite_of(std::string_view key) {
  for (const auto& [one, other] :
       {std::pair("w", "s"), {"a", "d"}, {"q", "e"}, {"up", "down"}, {"left", "right"}}) {
    if (key == one) return other;
    if (key == other) return one;
  }
  return "";
}

}  // namespace

void Keyboard::feed(std::string_view bytes) {
  if (bytes.empty() && pending_ == std::string{escape}) type("escape");  // nothing followed it
  if (bytes.empty()) pending_.clear();
  pending_ += bytes;
  while (!pending_.empty()) {
    const std::size_t taken = take(pending_);
    if (taken == 0) break;
    pending_.erase(0, taken);
  }
  std::erase_if(held_, [&](const auto& key) {
    const bool released = key.second < std::chrono::steady_clock::now();
    if (released) viewer_.key(key.first, false);
    return released;
  });
}

// The sequences are xterm's.
std::size_t Keyboard::take(std::string_view bytes) {
  if (bytes[0] != escape) {
    if (bytes[0] == ' ') type("space");
    else if (bytes[0] >= '!' && bytes[0] <= '~') type({bytes[0]});
    return 1;
  }
  if (bytes.size() == 1) return 0;
  if (bytes[1] >= '0' && bytes[1] <= '9') type(std::string("alt+") + bytes[1]);
  if (bytes[1] != '[' && bytes[1] != 'O') return bytes[1] == escape ? 1 : 2;
  const std::size_t end = bytes.find_first_not_of("0123456789;<", 2);
  if (end == std::string_view::npos) return 0;
  const std::string_view numbers = bytes.substr(2, end - 2);
  if (numbers.starts_with('<')) take_mouse_report(numbers.substr(1), bytes[end] == 'M');
  else if (bytes[end] >= 'A' && bytes[end] <= 'D')
    type(std::array{"up", "down", "right", "left"}.at(static_cast<std::size_t>(bytes[end] - 'A')));
  else if (numbers == "15") type("f5");
  else if (numbers == "3") type("delete");
  return end + 1;
}

void Keyboard::type(const std::string& key) {
  const auto now = std::chrono::steady_clock::now();
  const auto until = now + (held_.contains(key) ? repeat_wait : first_repeat_wait);
  // Only the last key repeats, so turning must not let go of the throttle.
  for (auto& [other, end] : held_) {
    if (other == "w" || other == "s" || other == "up" || other == "down")
      end = std::max(end, until);
  }
  const std::string opposite = opposite_of(key);
  if (held_.contains(opposite)) {
    held_.erase(opposite);
    viewer_.key(opposite, false);
  }
  held_[key] = until;
  viewer_.key(key, true);
}

void Keyboard::take_mouse_report(std::string_view report, bool down) {
  constexpr std::size_t longest_report = 16;  // which bounds its numbers
  constexpr std::size_t button_mask = 3, no_button = 3, motion_bit = 32, wheel_bit = 64;
  constexpr std::size_t modifier_bits =
      4 | 8 | 16;  // Shift, or Alt or Ctrl, as terminals keep Shift
  const std::vector<std::string_view> fields = split(report, ';');
  if (fields.size() != 3 || report.size() > longest_report) return;
  const auto code = static_cast<std::size_t>(parse_number(fields[0]).value_or(no_button));
  const double column = parse_number(fields[1]).value_or(1);
  const double row = parse_number(fields[2]).value_or(1);
  const Vec2 pixel{column - 0.5, 2 * row - 1};  // cells count from 1, and are two pixels high
  const std::size_t button = code & button_mask;
  if ((code & wheel_bit) != 0) viewer_.wheel(pixel, button % 2 == 0 ? 1 : -1);
  else if ((code & motion_bit) != 0) viewer_.pointer_move(pixel);
  else if (!down) viewer_.pointer_up(pixel, (code & modifier_bits) != 0);
  else if (button != no_button)
    viewer_.pointer_down(std::array{"left", "middle", "right"}.at(button), pixel);
}

}  // namespace drawing
