// What a person did in a run, as JSON lines. docs/reference/formats.md gives the format.
#pragma once

#include <paddock/output_file.hpp>
#include <paddock/sdk.hpp>

#include "common/json.hpp"

namespace paddock::tools {

inline constexpr int recording_version = 2;
inline constexpr std::array<std::string_view, 9> gesture_names{
    "key_down", "key_up", "click", "button", "select", "hover", "drag", "seek", "enter"};

class Recorder {
 public:
  Recorder(const std::string& path, const Simulation& world, std::string_view version);

  /// Before the gesture is carried out.
  void note(const InputEvent& gesture);
  /// Before each step.
  void count_step();
  void finish();

 private:
  void write_last_gesture();

  OutputFile file_;
  const Simulation& world_;
  std::string resolved_;
  Json last_gesture_;  // not yet written, as it may load another world; null if there is none
  bool may_reload_ = false;
  std::uint64_t steps_ = 0;
};

}  // namespace paddock::tools
