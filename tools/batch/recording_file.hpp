// Reading what `Recorder` has written. docs/reference/formats.md gives the format.
#pragma once

#include <paddock/sdk.hpp>

namespace paddock::tools {

struct Recording {
  struct Gesture {
    std::uint64_t after;  // steps
    InputEvent::Kind kind;
    std::string name;
    Vec2 position;
    ObjectId object;
    bool with_shift, continues;
    std::string text;
    std::optional<std::uint64_t> moment;  // if the timeline showed the past
    std::string world;                    // empty unless it reloaded a changed one

    InputEvent event() const { return {kind, name, position, object, with_shift, continues, text}; }
  };

  std::string world, version, fingerprint;
  std::uint64_t format = 0, seed = 0, steps = 0;
  std::vector<Gesture> gestures;
  std::string hash;     // empty if it is damaged
  std::string warning;  // a line that tells of that damage
};

/// With `accepts_damage`, it ends at the last line before any damage.
Recording read_recording(const std::string& path, bool accepts_damage);

}  // namespace paddock::tools
