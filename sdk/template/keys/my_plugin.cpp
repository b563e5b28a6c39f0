#include <paddock/keys.hpp>
#include <paddock/sdk.hpp>

// Once this library is installed, every object of every world may have these keys.
struct MyPlugin {
  static constexpr paddock::Section section = paddock::Section::object;
  bool ghost = false;

  static constexpr std::array params{
      paddock::param<&MyPlugin::ghost>("ghost", "Whatever meets it passes through")};

  // Optional. Any plugin can also read the keys later, with `world.keys<MyPlugin>(index)`.
  void apply(paddock::KeyReading& reading) const {
    if (ghost) reading.add_flags(paddock::flag::unobstructed);
  }
};

PADDOCK_EXPORT(paddock::keys<MyPlugin>("my.plugin", "Lets an object be a ghost"))
