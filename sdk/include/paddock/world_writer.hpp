// Opt-in: a running world as the text of a world file.
#pragma once

#include "paddock/basics.hpp"
#include "paddock/error.hpp"

namespace paddock {

/// The engine's service.
class WorldWriter {
 public:
  static constexpr std::string_view service_name = "paddock.world_writer";

  /// A world whose objects start where these stand, with their present keys and the goals that
  /// they have left. It names other files by their full paths, and holds no plugin's state.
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
