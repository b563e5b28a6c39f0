#include <paddock/output_file.hpp>

#include "batch/commands.hpp"
#include "batch/schema.hpp"
#include "run/loop.hpp"

namespace paddock::tools {

int Rerun::run(Host& host) const {
  refuse_overwrite(repeat.output, path);
  const Database database(path);
  database.execute("BEGIN");
  check_results(database);
  Statement row = database.prepare(
      "SELECT setting, seed, coalesce(runs.steps, sweep.steps), hash, version FROM runs, sweep "
      "WHERE run = ?");
  if (!row.with(number).next()) database.fail(fmt::format("there is no run {}", number));
  const ResolvedWorld kept = world_of(database, row.integer(0));
  const auto seed = static_cast<std::uint64_t>(row.integer(1));
  std::optional<std::int64_t> steps;
  if (!row.is_null(2)) steps = row.integer(2);
  const std::string hash = row.text(3), version = row.text(4);
  row.restart();
  database.execute("COMMIT");  // a sweep may be waiting to write

  const Interruption interruption;
  const std::unique_ptr<Simulation> world = repeat.load(
      host, {.path = fmt::format("{} (run {})", path, number), .text = kept.yaml, .seed = seed});
  if (!world->has_fingerprint(kept.fingerprint))
    database.fail("a file that the world names has changed since the sweep");
  run_loop(*world, steps, default_step_limit, interruption, [&] { world->step(); });
  return repeat.conclude(*world, hash, version, interruption);
}

}  // namespace paddock::tools
