// Opt-in: the options --seed, --set, --model-path and --strict, for a tool that loads a world.
#pragma once

#include "paddock/host.hpp"
#include "paddock/text.hpp"

namespace paddock {

/// The common options for loading a world. Add them to a tool's parameter table with `include`.
struct WorldOptions {
  std::optional<std::int64_t> seed;
  std::vector<std::string> set, model_path;
  bool strict = false;

  static constexpr std::array params{
      param<&WorldOptions::seed>("seed", "Seed of the layout and of all noise (default 0)")
          .in("S")
          .between(0, 0x1p53 - 1),
      param<&WorldOptions::set>("set", "Override a key, as in robot.0.number=50").in("KEY=VALUE"),
      param<&WorldOptions::model_path>("model_path", "Look for 3D models in this folder too")
          .in("DIR"),
      param<&WorldOptions::strict>("strict", "Treat warnings as errors")};

  /// Returns the key overrides that these options ask for, in the form of `LoadOptions::set`.
  std::vector<std::string> assignments() const {
    std::vector<std::string> all = set;
    for (const std::string& folder : model_path)
      all.push_back("world.model_path+=" + quote(folder));
    return all;
  }

  /// Loads `path` with these options added to `options`.
  std::unique_ptr<Simulation> load(Host& host, std::string_view path,
                                   LoadOptions options = {}) const {
    const std::vector<std::string> texts = assignments();
    const std::vector<std::string_view> views(texts.begin(), texts.end());
    options.path = path;
    options.seed = static_cast<std::uint64_t>(seed.value_or(0));
    options.set = views;
    options.strict = strict;
    return host.load(options);
  }
};

}  // namespace paddock
