// Opt-in: --seed, --set and --strict, for a tool that loads a world. Add them with `include`.
#pragma once

#include "paddock/host.hpp"

namespace paddock {

struct WorldOptions {
  std::optional<std::int64_t> seed;
  std::vector<std::string> set;
  bool strict = false;

  static constexpr std::array params{
      param<&WorldOptions::seed>("seed", "Seed of the layout and of all noise (default 0)")
          .in("S")
          .between(0, 0x1p53 - 1),
      param<&WorldOptions::set>("set", "Override a key, as in robot.0.number=50").in("KEY=VALUE"),
      param<&WorldOptions::strict>("strict", "Make warnings errors")};

  /// Loads `path` with these options added to `options`.
  std::unique_ptr<Simulation> load(Host& host, std::string_view path,
                                   LoadOptions options = {}) const {
    const std::vector<std::string_view> assignments(set.begin(), set.end());
    options.path = path;
    options.seed = static_cast<std::uint64_t>(seed.value_or(0));
    options.set = assignments;
    options.strict = strict;
    return host.load(options);
  }
};

}  // namespace paddock
