#include "batch/results.hpp"

#include "common/json.hpp"
#include "run/metrics_collector.hpp"

namespace paddock::tools {
namespace {

constexpr std::size_t most_metrics = 1000;

constexpr const char* schema = R"(
CREATE TABLE sweep (world TEXT, seeds TEXT, vary TEXT, steps INTEGER, runs INTEGER);
CREATE TABLE worlds (setting INTEGER PRIMARY KEY, fingerprint TEXT, yaml TEXT);
CREATE TABLE columns (name TEXT, role TEXT, source TEXT);
CREATE TABLE runs (run INTEGER PRIMARY KEY, setting INTEGER, seed INTEGER, steps INTEGER,
                   hash TEXT, error TEXT, version TEXT, row_checksum INTEGER);
)";

/// For each varied key, a list of that key and its values.
Json factors_of(const Plan& plan) {
  Json factors = Json::array();
  for (const Plan::Factor& factor : plan.factors()) {
    Json list = factor.values;
    list.insert(list.begin(), factor.key);
    factors.push_back(std::move(list));
  }
  return factors;
}

}  // namespace

Results::Results(const Sweep& sweep, const Plan& plan, std::string_view version)
    : sweep_(sweep), plan_(plan), version_(version), lock_(sweep.output), database_(sweep.output) {
  database_.execute("PRAGMA cache_size = -512");  // 512 KiB, as each row is written only once
  begin();
  is_new_ = database_.integer("SELECT count(*) FROM sqlite_master") == 0;
  if (is_new_) create();
  else check_same_sweep();
  if (version_of(database_) < schema_version && (sweep.migrates || count_kept() < plan.runs()))
    upgrade();
  settings_ = columns_of(database_, "setting");
  metrics_ = columns_of(database_, "metric");
  look_up_ = database_.prepare(std::string("SELECT 1 FROM runs WHERE run = ?") +
                               (sweep.retry ? " AND error IS NULL" : ""));
}

void Results::create() {
  database_.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                                application_id, schema_version, schema));
  database_.execute(checksum_trigger);
  database_.execute(later_tables);
  Statement insert = database_.prepare(
      "INSERT INTO sweep (world, seeds, vary, runs, steps) VALUES (?, ?, ?, ?, ?)");
  insert.with(sweep_.path, plan_.seeds(), factors_of(plan_).dump(), plan_.runs());
  if (sweep_.steps) insert.bind(*sweep_.steps);
  insert.next();
  for (const Plan::Factor& factor : plan_.factors()) add_column("setting", factor.key);
  for (const auto& metric : MetricsCollector::definitions)
    add_column("metric", std::string(metric.name));
}

void Results::check_same_sweep() const {
  check_results(database_);
  Statement kept = database_.prepare("SELECT seeds, vary, steps FROM sweep");
  kept.next();
  if (kept.text(0) != plan_.seeds()) refuse("the seeds " + printable(kept.text(0)));
  const Json kept_factors = Json::parse(kept.text(1), nullptr, /*allow_exceptions=*/false);
  const bool has_same_factors = kept_factors == factors_of(plan_);
  if (!has_same_factors) refuse("--vary " + printable(kept.text(1)));
  if (kept.text(2) != (sweep_.steps ? std::to_string(*sweep_.steps) : ""))
    refuse(kept.is_null(2) ? "no --steps" : "--steps " + printable(kept.text(2)));
}

/// Rows of version 1 were measured in another way, so new ones must not join them.
void Results::upgrade() {
  outdated_ = database_.integer("SELECT count(*) FROM runs");
  database_.execute(
      fmt::format("CREATE TABLE runs_v1 AS SELECT * FROM runs; DELETE FROM runs; "
                  "ALTER TABLE runs ADD COLUMN {} INTEGER; {}; PRAGMA user_version = {}",
                  checksum_column, checksum_trigger, schema_version));
  database_.execute(later_tables);
}

std::int64_t Results::count_remeasured() const {
  if (outdated_ == 0) return 0;
  return database_.integer("SELECT count(*) FROM runs_v1 JOIN runs USING (run)");
}

void Results::refuse(std::string_view difference) const {
  database_.fail(
      fmt::format("this file holds another sweep, with {}; give another file", difference));
}

void Results::add_column(std::string_view role, const std::string& source) {
  std::string name = printable(source);
  // SQL doesn't tell the cases of letters apart.
  const auto is_same = [&](std::string_view other) { return equal_ignoring_case(other, name); };
  while (name.empty() || std::ranges::any_of(fixed_columns, is_same) || is_same(checksum_column) ||
         std::ranges::any_of(settings_, is_same, &Column::name) ||
         std::ranges::any_of(metrics_, is_same, &Column::name))
    name = fmt::format("{}.{}", role, name);
  database_.execute(fmt::format("ALTER TABLE runs ADD COLUMN {} {}", sql_name(name),
                                role == "metric" ? "REAL" : "NUMERIC"));
  database_.prepare("INSERT INTO columns VALUES (?, ?, ?)").with(name, role, source).next();
  std::vector<Column>& columns = role == "metric" ? metrics_ : settings_;
  columns.push_back({name, source});
  insert_.reset();
}

std::optional<std::uint64_t> Results::fingerprint_of(std::int64_t setting) const {
  Statement query = database_.prepare("SELECT fingerprint FROM worlds WHERE setting = ?");
  if (!query.with(setting).next()) return std::nullopt;
  return parse_hex(query.text(0));
}

void Results::put_world(const Outcome& resolved) {
  if (fingerprint_of(resolved.setting)) {
    if (!resolved.has_kept_fingerprint) refuse("another world, map or --set");
  } else if (!is_new_ && database_.prepare("SELECT 1 FROM runs WHERE setting = ?")
                             .with(resolved.setting)
                             .next()) {
    database_.fail(fmt::format(
        "the world of setting {0} is missing, so its runs may be from another sweep; to repeat "
        "them, first run the SQL statement 'DELETE FROM runs WHERE setting = {0}'",
        resolved.setting));
  }
  if (version_of(database_) < schema_version) return;  // it is finished, and stays as it is
  put_plugins(resolved.setting, resolved.world.plugins);
  // A world with the same fingerprint may name its files by other paths.
  database_
      .prepare(
          "INSERT OR REPLACE INTO worlds SELECT ?, ?, ? "
          "EXCEPT SELECT setting, fingerprint, yaml FROM worlds WHERE setting = ?1")
      .with(resolved.setting, hex(resolved.world.fingerprint), resolved.world.yaml)
      .next();
}

void Results::put_plugins(std::int64_t setting, std::span<const PluginDigest> plugins) {
  const std::string changed = find_changed(plugins_of(database_, setting), plugins);
  const std::int64_t seeds = plan_.runs() / plan_.settings();
  const std::string own_rows =
      fmt::format("WHERE run BETWEEN {} AND {}", (setting - 1) * seeds + 1, setting * seeds);
  if (!changed.empty() && database_.integer("SELECT count(*) FROM runs " + own_rows) > 0) {
    if (!sweep_.redo)
      database_.fail(
          fmt::format("the {} has changed since its runs in this file; add --redo to drop those "
                      "and run them again, or give another file",
                      changed));
    database_.execute(fmt::format("DELETE FROM runs {0}; DELETE FROM robots {0}", own_rows));
  }
  const auto is_same = [](const PluginDigest& a, const PluginDigest& b) {
    return encode(a) == encode(b);
  };
  if (std::ranges::equal(plugins_of(database_, setting), plugins, is_same)) return;
  database_.prepare("DELETE FROM plugins WHERE setting = ?").with(setting).next();
  Statement insert = database_.prepare("INSERT INTO plugins VALUES (?, ?, ?, ?, nullif(?, ''))");
  for (const PluginDigest& plugin : plugins)
    insert.with(setting, plugin.kind, plugin.name, plugin.digest, plugin.file).next();
}

void Results::add_robots(const Outcome& outcome) {
  if (!insert_robot_) {
    drop_robots_ = database_.prepare("DELETE FROM robots WHERE run = ?");
    insert_robot_ = database_.prepare("INSERT INTO robots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  }
  if (!is_new_) drop_robots_->with(outcome.run).next();
  if (!outcome.error.empty()) return;
  for (const RobotResult& robot : outcome.robots)
    insert_robot_
        ->with(outcome.run, robot.id, robot.name, robot.outcome, robot.arrival_time,
               robot.collision_time, robot.path_length, robot.collisions, robot.status)
        .next();
}

bool Results::has(std::int64_t run) {
  if (is_new_) return false;
  begin();
  const bool is_there = look_up_->with(run).next();
  look_up_->restart();
  return is_there;
}

std::int64_t Results::count_done() const { return database_.integer("SELECT count(*) FROM runs"); }

std::int64_t Results::count_failed() const {
  return database_.integer("SELECT count(error) FROM runs");
}

std::int64_t Results::count_with_steps(std::int64_t steps) const {
  return database_.integer(fmt::format("SELECT count(*) FROM runs WHERE steps = {}", steps));
}

std::int64_t Results::count_kept() const {
  return count_done() - (sweep_.retry ? count_failed() : 0);
}

void Results::add(const Outcome& outcome) {
  begin();
  for (const Metric& metric : outcome.metrics) {
    if (std::ranges::find(metrics_, metric.name, &Column::source) != metrics_.end()) continue;
    if (metrics_.size() == most_metrics)
      database_.fail(
          fmt::format("the plugins report more than the limit of {} metrics", most_metrics));
    add_column("metric", metric.name);
  }
  if (!insert_) prepare_insertion();
  const bool has_succeeded = outcome.error.empty();
  // The statement turns steps of -1 and empty text into NULL.
  insert_->with(outcome.run, outcome.setting, plan_.seed_of(outcome.run),
                has_succeeded ? outcome.steps : -1, has_succeeded ? hex(outcome.hash) : "",
                outcome.error, version_);
  for (const std::string& value : plan_.values_of(outcome.setting)) insert_->bind(value);
  for (const Column& column : metrics_) {
    const auto metric = std::ranges::find(outcome.metrics, column.source, &Metric::name);
    insert_->bind(has_succeeded && metric != outcome.metrics.end() ? metric->value : std::nan(""));
  }
  insert_->next();
  store_checksum(outcome.run);
  add_robots(outcome);
}

void Results::prepare_insertion() {
  std::string names, marks;
  for (const std::vector<Column>* columns : {&settings_, &metrics_}) {
    for (const Column& column : *columns) {
      names += ", " + sql_name(column.name);
      marks += ", ?";
    }
  }
  insert_ = database_.prepare(
      fmt::format("INSERT OR REPLACE INTO runs (run, setting, seed, steps, hash, error, version{}) "
                  "VALUES (?, ?, ?, nullif(?, -1), nullif(?, ''), nullif(?, ''), ?{})",
                  names, marks));
  row_check_.emplace(database_);
  read_back_ = database_.prepare("SELECT " + row_check_->columns() + " FROM runs WHERE run = ?");
  set_checksum_ =
      database_.prepare(fmt::format("UPDATE runs SET {} = ? WHERE run = ?", checksum_column));
}

/// The row is read back, as SQLite turns text that looks like a number into one.
void Results::store_checksum(std::int64_t run) {
  read_back_->with(run).next();
  const std::int64_t checksum = row_check_->checksum(read_back_->row());
  read_back_->restart();
  set_checksum_->with(checksum, run).next();
}

void Results::begin() {
  if (is_writing_) return;
  is_writing_ = true;
  database_.execute("BEGIN IMMEDIATE");
}

void Results::commit() {
  if (!is_writing_) return;
  is_writing_ = false;
  database_.execute("COMMIT");
}

}  // namespace paddock::tools
