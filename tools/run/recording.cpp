#include "run/recording.hpp"

#include <paddock/text.hpp>

#include "common/hash_text.hpp"

namespace paddock::tools {

Recorder::Recorder(const std::string& path, const Simulation& world, std::string_view version)
    : file_(path, world), world_(world), resolved_(world.resolved()) {
  file_.write(json_line({{"paddock_recording", recording_version},
                         {"version", version},
                         {"seed", world.clock().seed},
                         {"fingerprint", hex(world.fingerprint())},
                         {"world", resolved_}}));
}

void Recorder::note(const InputEvent& gesture) {
  write_last_gesture();
  last_gesture_ = {{"after", steps_},
                   {"gesture", gesture_names[static_cast<std::size_t>(gesture.kind)]},
                   {"name", printable(gesture.name)},
                   {"position", {gesture.position.x, gesture.position.y}}};
  if (gesture.object != nobody) last_gesture_["object"] = to_number(gesture.object);
  if (gesture.with_shift) last_gesture_["shift"] = true;
  if (gesture.continues) last_gesture_["continues"] = true;
  if (!gesture.text.empty()) last_gesture_["text"] = printable(gesture.text);
  const Moments moments = world_.service<Timeline>()->moments();
  if (moments.shown < moments.present) last_gesture_["at"] = moments.shown;
  may_reload_ =
      gesture.kind == InputEvent::Kind::key_down || gesture.kind == InputEvent::Kind::button;
}

void Recorder::write_last_gesture() {
  if (last_gesture_.is_null()) return;
  if (may_reload_) {
    std::string resolved = world_.resolved();
    if (resolved != resolved_) last_gesture_["world"] = resolved;
    resolved_ = std::move(resolved);
  }
  file_.write(json_line(last_gesture_));
  last_gesture_ = nullptr;
}

void Recorder::count_step() {
  write_last_gesture();
  ++steps_;
}

void Recorder::finish() {
  write_last_gesture();
  file_.commit_at_shutdown(json_line({{"after", steps_}, {"hash", hex(world_.hash())}}));
}

}  // namespace paddock::tools
