#include <fmt/format.h>

#include "batch/commands.hpp"
#include "batch/hash_check.hpp"
#include "batch/schema.hpp"
#include "common/exit_status.hpp"

namespace paddock::tools {
namespace {

struct StoredRun {
  ResolvedWorld world;
  std::int64_t seed = 0;
  std::optional<std::int64_t> steps;
  std::string hash, version;

  StoredRun(const Database& database, std::int64_t number) {
    Statement row = database.prepare(
        "SELECT setting, seed, coalesce(runs.steps, sweep.steps), hash, version FROM runs, sweep "
        "WHERE run = ?");
    if (!row.with(number).next()) database.fail(fmt::format("there is no run {}", number));
    world = world_of(database, row.integer(0));
    seed = row.integer(1);
    if (!row.is_null(2)) steps = row.integer(2);
    hash = row.text(3);
    version = row.text(4);
  }
};

/// As in "run 7: seed 3, robot.number=10".
std::string describe_run(const Database& database, std::int64_t number) {
  std::string text = fmt::format("run {}:", number);
  std::vector<Column> columns = columns_of(database, "setting");
  columns.insert(columns.begin(), {"seed"});
  for (const Column& column : columns) {
    Statement value =
        database.prepare(fmt::format("SELECT {} FROM runs WHERE run = ?", sql_name(column.name)));
    value.with(number).next();
    text += fmt::format("{} {}={}", text.ends_with(':') ? "" : ",", column.name, value.text(0));
  }
  return printable(text);
}

std::unique_ptr<Simulation> load_stored(Host& host, const RunOptions& options, const StoredRun& run,
                                        const std::string& name) {
  const auto sets_plugins = [](const std::string& assignment) {
    return assignment.starts_with("plugins");
  };
  const auto warn = [&](std::string_view warning) {
    // The sweep has given the world's own.
    if (!warning.starts_with(name)) fmt::print(stderr, "{}\n", warning);
  };
  try {
    // The world's own logs are those of another run.
    return options.load(host,
                        {.path = name,
                         .text = run.world.yaml,
                         .headless = std::ranges::none_of(options.world_options.set, sets_plugins),
                         .on_warning = warn});
  } catch (const Error& error) {
    const bool has_own_plugins = !std::ranges::all_of(run.world.plugins, &PluginDigest::is_shipped);
    if (!has_own_plugins ||
        std::string_view(error.what()).find("--plugin-path") == std::string_view::npos)
      throw;
    throw Error(
        fmt::format("{}\n  the sweep ran plugins of your own; give the same --plugin-path again",
                    error.what()));
  }
}

}  // namespace

int Rerun::run(Host& host) const {
  if (number.has_value() == choice.is_given())
    throw Error("error: give either a run's number, or --where, --worst, --highest or --lowest");
  const Database database(path);
  database.execute("BEGIN");
  check_results(database);
  const std::vector<std::int64_t> runs = number ? std::vector{*number} : choice.find(database);
  const StoredRun stored(database, runs[0]);
  for (std::size_t k = 0; list && k < runs.size(); ++k)
    fmt::print("{}\n", describe_run(database, runs[k]));
  if (list) return exit_status::success;
  if (!number)
    fmt::print(stderr, "{} (of {} that match)\n", describe_run(database, runs[0]), runs.size());
  database.execute("COMMIT");  // a sweep may be waiting to write

  RunOptions own = options;
  own.world_options.seed = options.world_options.seed.value_or(stored.seed);
  const std::string name = fmt::format("{} (run {})", path, runs[0]);
  const std::unique_ptr<Simulation> world = load_stored(host, own, stored, name);
  world->service<Outputs>()->protect(path);
  const bool is_same_world = world->has_fingerprint(stored.world.fingerprint);
  if (!is_same_world && options.world_options.assignments().empty())
    database.fail("a file that the world names has changed since the sweep");
  const std::string changed =
      find_changed(stored.world.plugins, digest_plugins(*world, host.version()));
  if (is_same_world && !changed.empty())
    fmt::print(stderr, "notice: the {} has changed since the sweep\n", changed);

  const bool is_same_run =
      is_same_world && own.world_options.seed == stored.seed && options.actions_path.empty();
  const auto start = static_cast<std::int64_t>(world->clock().step);
  if (is_same_run && stored.steps && !own.steps)
    own.steps = std::max<std::int64_t>(*stored.steps - start, 0);
  if (!own.steps && database.integer("SELECT steps NOTNULL FROM sweep") != 0)
    own.steps = database.integer("SELECT steps FROM sweep");
  std::uint64_t hash = 0;
  const int status = own.execute(host, *world, name, &hash);
  if (status >= exit_status::interrupted) return status;
  const bool is_comparable = is_same_run && !stored.hash.empty() &&
                             stored.steps == static_cast<std::int64_t>(world->clock().step);
  return is_comparable ? compare_with_first_run(hash, stored.hash, stored.version)
                       : exit_status::success;
}

}  // namespace paddock::tools
