// The options that every command which loads a world has.
#pragma once

#include <paddock/sdk.hpp>

namespace paddock::tools {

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

struct ViewOption {
  enum class View { flat, solid };
  std::optional<View> view;

  static constexpr std::array params{
      param<&ViewOption::view>("view", "How to look at the world").one_of("2d 3d").in("VIEW")};

  WorldOptions added_to(WorldOptions options) const {
    if (view)
      options.set.emplace_back(view == View::solid ? "world.plot.view=3d" : "world.plot.view=2d");
    return options;
  }
};

template <auto Member>
constexpr Param threads_option() {
  return param<Member>("threads", "Threads to step with; 0 for one on each core")
      .in("N")
      .between(0, 1024);
}

inline std::size_t count_flagged(const Bodies& bodies, Flags all) {
  std::size_t count = 0;
  for (const Flags flags : bodies.flags) count += (flags & all) == all ? 1 : 0;
  return count;
}

}  // namespace paddock::tools
