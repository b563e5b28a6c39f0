#include <algorithm>
#include <paddock/sdk.hpp>

struct Skittish {
  double cruise = 0.5, comfort = 1;
  paddock::Input<float> ranges;

  static constexpr std::array params{
      paddock::param<&Skittish::cruise>("cruise", "Speed in the open").in("m/s").between(0, 5),
      paddock::param<&Skittish::comfort>("comfort", "Gap that it tries to keep").in("m").above(0)};

  void build(paddock::Setup& setup) { ranges = setup.input<float>("ranges"); }

  void decide(const paddock::Agents& agents) const {
    for (std::size_t i = 0; i < agents.size; ++i) {
      const std::span<const float> scan = ranges.of(agents, i);
      const auto nearest = std::ranges::min_element(scan);
      const double fear = std::clamp(2 - 2 * *nearest / comfort, 0.0, 1.0);
      const bool on_left = nearest - scan.begin() >= std::ssize(scan) / 2;
      agents.command[0][i] = cruise * (1 - fear);
      agents.command[1][i] = on_left ? -fear : fear;
    }
  }
};

PADDOCK_EXPORT(paddock::behavior<Skittish>("acme.skittish", "Cruises, and shies from obstacles"))
