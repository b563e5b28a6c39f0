// Saving a running world and going on from what was saved, and what else a file must know of it.
#pragma once

#include "step/live_world.hpp"

namespace paddock::core {

/// The seed of the run that saved a state.
std::uint64_t seed_of_state(std::string_view bytes);

class Storage final : public service::Storage {
 public:
  Storage(LiveWorld& live, std::function<void()> after_restore)
      : live_(live), after_restore_(std::move(after_restore)) {}

  /// Throws `BadState`, and before anything has changed, if the bytes don't suit this world.
  void read_state(std::string_view bytes);

  void save(TextSink sink, Faults& faults) const noexcept override;
  void restore(std::string_view state, Faults& faults) noexcept override;
  std::uint64_t fingerprint(Faults& faults) const noexcept override;
  bool has_fingerprint(std::uint64_t stored, Faults& faults) const noexcept override;
  void resolved(TextSink sink, Faults& faults) const noexcept override;
  void keys_of(Index index, TextSink sink, Faults& faults) const noexcept override;

 private:
  /// The files that shape the world as it stands, and did not at the load.
  std::set<std::string> later_inputs() const;

  LiveWorld& live_;
  std::function<void()> after_restore_;
};

}  // namespace paddock::core
