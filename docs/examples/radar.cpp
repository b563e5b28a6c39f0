#include <paddock/sdk.hpp>

struct Radar {
  double reach = 3, miss_rate = 0;
  paddock::Channel<std::int32_t> echoes, total;

  static constexpr std::array params{
      paddock::param<&Radar::reach>("reach", "How far it sees").in("m").above(0),
      paddock::param<&Radar::miss_rate>("miss_rate", "Chance of a lost echo").between(0, 1)};

  void build(paddock::Setup& setup) {
    echoes = setup.reading<std::int32_t>("echoes");
    total = setup.state<std::int32_t>("total_echoes");
  }

  void sense(const paddock::Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i) {
      const paddock::Index self = sensors.carrier[i];
      paddock::Random random = sensors.random(i);
      std::int32_t count = 0;
      sensors.geometry.neighbors(sensors.bodies.position(self), reach, {.ignore = self},
                                 [&](paddock::Index) { count += random.uniform() >= miss_rate; });
      echoes.of(sensors)[i][0] = count;
      total.of(sensors)[i][0] += count;
    }
  }
};

PADDOCK_EXPORT(paddock::sensor<Radar>("acme.radar", "Counts the objects within reach"))
