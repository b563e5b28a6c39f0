#include "run/recording.hpp"

#include "common/json.hpp"
#include "common/repeat.hpp"

namespace paddock::tools {

Recorder::Recorder(const std::string& path, const Simulation& world, std::string_view version)
    : file_(path, world), world_(world), resolved_(world.resolved()) {
  file_.write(fmt::format(
      R"({{"paddock_recording":{},"version":{},"seed":{},"fingerprint":"{}","world":{}}})"
      "\n",
      recording_version, quote(version), world.clock().seed, hex(world.fingerprint()),
      quote(resolved_)));
}

void Recorder::note(const InputEvent& gesture) {
  write_last_gesture();
  last_ = fmt::format(R"({{"after":{},"gesture":"{}","name":{},"position":)", steps_,
                      gesture_names[static_cast<std::size_t>(gesture.kind)],
                      quote(printable(gesture.name)));
  const std::array position{gesture.position.x, gesture.position.y};
  append_json(last_, std::span<const double>(position));
  if (gesture.object != nobody) last_ += fmt::format(R"(,"object":{})", gesture.object);
  may_reload_ =
      gesture.kind == InputEvent::Kind::key_down || gesture.kind == InputEvent::Kind::button;
}

void Recorder::write_last_gesture() {
  if (last_.empty()) return;
  if (may_reload_ && std::exchange(resolved_, world_.resolved()) != resolved_)
    last_ += R"(,"world":)" + quote(resolved_);
  file_.write(std::exchange(last_, {}) + "}\n");
}

void Recorder::count_step() {
  write_last_gesture();
  ++steps_;
}

void Recorder::finish() {
  write_last_gesture();
  file_.commit_at_shutdown(fmt::format(R"({{"after":{},"hash":"{}"}})"
                                       "\n",
                                       steps_, hex(world_.hash())));
}

}  // namespace paddock::tools
