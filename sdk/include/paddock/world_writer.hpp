// Opt-in: a running world as the text of a world file.
#pragma once

#include "paddock/basics.hpp"
#include "paddock/error.hpp"

namespace paddock {

/// The service that writes the current world as a world file.
class WorldWriter {
 public:
  static constexpr std::string_view service_name = "paddock.world_writer";

  /// Returns a world file whose objects start at their current poses, with their current keys and
  /// remaining goals. It names other files by their full paths, and holds no plugin's state.
  std::string yaml() const {
    std::string text;
    detail::checked([&](Faults& faults) {
      write([&](std::string_view part) { detail::guard(faults, [&] { text += part; }); }, faults);
    });
    return text;
  }

 protected:
  ~WorldWriter() = default;

  virtual void write(FunctionRef<void(std::string_view)> sink, Faults& faults) const noexcept = 0;
};

}  // namespace paddock
