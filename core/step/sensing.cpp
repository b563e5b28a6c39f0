#include "step/sensing.hpp"

namespace paddock::core {
namespace {

/// How many steps ago a sensor with this rate (Hz) last read, if it is due now; otherwise 0. It
/// reads in the first step that ends at or after each multiple of its period.
double steps_since_reading(const Clock& clock, double rate) {
  constexpr double rounding = 1e-9;  // in periods; ten steps of 0.1 s must count as a whole second
  const double per_step = rate * clock.dt;
  if (per_step >= 1) return 1;
  const auto step = static_cast<double>(clock.step);
  const double periods_before = std::floor((step - 1) * per_step + rounding);
  if (std::floor(step * per_step + rounding) == periods_before) return 0;
  return step - std::max(std::ceil((periods_before - rounding) / per_step), 0.0);
}

/// The chunk is copied member by member, as a wide load would have to wait for its narrow stores.
void read_chunk(LiveWorld& live, const Batch& sensor, const Chunk& chunk, double dt) {
  const Sensors sensors{
      {{chunk.first_row, chunk.size}, chunk.world, dt, chunk.step_key, chunk.object_keys},
      sensor.members().subspan(chunk.first_row, chunk.size),
      live.bodies,
      live.view.geometry()};
  sensor.plugin().call(&Descriptor::sense, sensors, "sense");
}

void read_batch(LiveWorld& live, Batch& sensor, double dt) {
  live.for_chunks(sensor, [&](const Chunk& chunk, Range) { read_chunk(live, sensor, chunk, dt); });
}

}  // namespace

void read_sensor(LiveWorld& live, const Batch& sensor, const Chunk& chunk) {
  read_chunk(live, sensor, chunk, chunk.dt);
}

void read_due_sensors(LiveWorld& live) {
  const Clock& clock = live.state.clock;
  for (Batch* sensor : live.batches.sensors) {
    const double rate = sensor->spec().rate;
    const double steps = rate == 0 ? 1 : steps_since_reading(clock, rate);
    if (steps > 0) read_batch(live, *sensor, steps * clock.dt);
  }
}

void read_all_sensors(LiveWorld& live) {
  for (Batch* sensor : live.batches.sensors) read_batch(live, *sensor, live.state.clock.dt);
}

}  // namespace paddock::core
