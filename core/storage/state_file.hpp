// Saving a running world and going on from what was saved, and what else a file must know of it.
#pragma once

#include "step/live_world.hpp"

namespace paddock::core {

/// The seed of the run that saved a state.
std::uint64_t seed_of_state(std::string_view bytes);

enum class StateUse : std::uint8_t {
  file,
  /// It stays with its world or a clone of it. So it needs no proof of which world it is from, and
  /// nothing for logs and the like.
  snapshot
};

std::string write_state(LiveWorld& live, StateUse use);
/// Throws `BadState`, and before anything has changed, if the bytes don't suit this world.
void read_state(LiveWorld& live, std::string_view bytes, StateUse use);

class Storage final : public service::Storage {
 public:
  Storage(LiveWorld& live, std::function<void()> after_restore)
      : live_(live), after_restore_(std::move(after_restore)) {}

  void save(TextSink sink, Faults& faults) const noexcept override;
  void restore(std::string_view state, Faults& faults) noexcept override;
  std::uint64_t fingerprint(Faults& faults) const noexcept override;
  bool has_fingerprint(std::uint64_t stored, Faults& faults) const noexcept override;
  void resolved(TextSink sink, Faults& faults) const noexcept override;
  void keys_of(Index index, TextSink sink, Faults& faults) const noexcept override;

 private:
  LiveWorld& live_;
  std::function<void()> after_restore_;
};

}  // namespace paddock::core
