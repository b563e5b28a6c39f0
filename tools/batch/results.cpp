#include "batch/results.hpp"

#include "batch/gauge.hpp"

namespace paddock::tools {
namespace {

constexpr std::int64_t application_id = 0x5061646B;  // "Padk"
constexpr std::int64_t schema_version = 1;
constexpr std::size_t most_metrics = 1000;
constexpr std::array<std::string_view, 7> own_columns{"run",  "setting", "seed",   "steps",
                                                      "hash", "error",   "version"};

constexpr const char* schema = R"(
CREATE TABLE sweep (world TEXT, seeds TEXT, vary TEXT, steps INTEGER, runs INTEGER);
CREATE TABLE worlds (setting INTEGER PRIMARY KEY, fingerprint TEXT, yaml TEXT);
CREATE TABLE columns (name TEXT, role TEXT, source TEXT);
CREATE TABLE runs (run INTEGER PRIMARY KEY, setting INTEGER, seed INTEGER, steps INTEGER,
                   hash TEXT, error TEXT, version TEXT);
)";

/// As JSON: a list of each key with its values.
std::string factors_of(const Plan& plan) {
  std::string text;
  for (const Plan::Factor& factor : plan.factors()) {
    text += (text.empty() ? "[" : ",[") + quote(factor.key);
    for (const std::string& value : factor.values) text += ',' + quote(value);
    text += ']';
  }
  return '[' + text + ']';
}

}  // namespace

void check_results(const Database& database) {
  if (database.integer("PRAGMA application_id") != application_id)
    database.fail("this file holds no sweep's results");
  if (const std::int64_t version = database.integer("PRAGMA user_version");
      version > schema_version) {
    database.fail(fmt::format(
        "these results have schema version {}, and this Paddock reads up to {}; upgrade it",
        version, schema_version));
  }
}

std::vector<Column> columns_of(const Database& database, std::string_view role) {
  Statement query =
      database.prepare("SELECT name, source FROM columns WHERE role = ? ORDER BY rowid");
  std::vector<Column> columns;
  for (query.with(role); query.next();) columns.push_back({query.text(0), query.text(1)});
  return columns;
}

Resolved world_of(const Database& database, std::int64_t setting) {
  Statement query = database.prepare("SELECT yaml, fingerprint FROM worlds WHERE setting = ?");
  if (!query.with(setting).next() || query.text(0).empty())
    database.fail(fmt::format("the world of setting {} is missing", setting));
  return {query.text(0), std::strtoull(query.text(1).c_str(), nullptr, 16)};
}

Results::Results(const Sweep& sweep, const Plan& plan, std::string_view version)
    : sweep_(sweep), plan_(plan), version_(version), claim_(sweep.output), database_(sweep.output) {
  database_.execute("PRAGMA cache_size = -512");  // KiB
  begin();
  is_new_ = database_.integer("SELECT count(*) FROM sqlite_master") == 0;
  if (is_new_) create();
  else compare();
  settings_ = columns_of(database_, "setting");
  metrics_ = columns_of(database_, "metric");
  look_up_ = database_.prepare(std::string("SELECT 1 FROM runs WHERE run = ?") +
                               (sweep.retry ? " AND error IS NULL" : ""));
}

void Results::create() {
  database_.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                                application_id, schema_version, schema));
  Statement insert = database_.prepare(
      "INSERT INTO sweep (world, seeds, vary, runs, steps) VALUES (?, ?, ?, ?, ?)");
  insert.with(sweep_.path, plan_.seeds(), factors_of(plan_), plan_.runs());
  if (sweep_.steps) insert.bind(*sweep_.steps);
  insert.next();
  for (const Plan::Factor& factor : plan_.factors()) add_column("setting", factor.key);
  for (const std::string_view name : Gauge::names) add_column("metric", std::string(name));
}

void Results::compare() const {
  check_results(database_);
  Statement kept = database_.prepare("SELECT seeds, vary, steps FROM sweep");
  kept.next();
  if (kept.text(0) != plan_.seeds()) refuse("the seeds " + printable(kept.text(0)));
  if (kept.text(1) != factors_of(plan_)) refuse("--vary " + printable(kept.text(1)));
  if (kept.text(2) != (sweep_.steps ? std::to_string(*sweep_.steps) : ""))
    refuse(kept.is_null(2) ? "no --steps" : "--steps " + printable(kept.text(2)));
}

void Results::refuse(std::string_view difference) const {
  database_.fail(
      fmt::format("this file holds another sweep, with {}; give another file", difference));
}

void Results::add_column(std::string_view role, const std::string& source) {
  std::string name = printable(source);
  // SQL doesn't tell the cases of letters apart.
  const auto is_same = [&](std::string_view other) { return equal_ignoring_case(other, name); };
  while (name.empty() || std::ranges::any_of(own_columns, is_same) ||
         std::ranges::any_of(settings_, is_same, &Column::name) ||
         std::ranges::any_of(metrics_, is_same, &Column::name))
    name = fmt::format("{}.{}", role, name);
  database_.execute(fmt::format("ALTER TABLE runs ADD COLUMN {} {}", sql_name(name),
                                role == "metric" ? "REAL" : "NUMERIC"));
  database_.prepare("INSERT INTO columns VALUES (?, ?, ?)").with(name, role, source).next();
  (role == "metric" ? metrics_ : settings_).push_back({name, source});
  insert_.reset();
}

void Results::put_world(std::int64_t setting, const Resolved& world) {
  if (is_new_) {
    database_.prepare("INSERT INTO worlds VALUES (?, ?, ?)")
        .with(setting, hex(world.fingerprint), world.yaml)
        .next();
  } else if (world_of(database_, setting).fingerprint != world.fingerprint) {
    refuse("another world, map or --set");
  }
}

bool Results::has(std::int64_t run) {
  if (is_new_) return false;
  begin();
  const bool is_there = look_up_->with(run).next();
  look_up_->restart();
  return is_there;
}

std::int64_t Results::count(bool failed) const {
  return database_.integer(failed ? "SELECT count(error) FROM runs"
                                  : "SELECT count(*) - count(error) FROM runs");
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
  if (!insert_) {
    std::string names, marks;
    for (const std::vector<Column>* columns : {&settings_, &metrics_}) {
      for (const Column& column : *columns) {
        names += ", " + sql_name(column.name);
        marks += ", ?";
      }
    }
    insert_ = database_.prepare(fmt::format(
        "INSERT OR REPLACE INTO runs (run, setting, seed, steps, hash, error, version{}) "
        "VALUES (?, ?, ?, nullif(?, -1), nullif(?, ''), nullif(?, ''), ?{})",
        names, marks));
  }
  const bool is_sound = outcome.error.empty();
  insert_->with(outcome.run, outcome.setting, plan_.seed_of(outcome.run),
                is_sound ? outcome.steps : -1, is_sound ? hex(outcome.hash) : "", outcome.error,
                version_);
  for (const std::string& value : plan_.values_of(outcome.setting)) insert_->bind(value);
  for (const Column& column : metrics_) {
    const auto metric = std::ranges::find(outcome.metrics, column.source, &Metric::name);
    insert_->bind(is_sound && metric != outcome.metrics.end() ? metric->value : std::nan(""));
  }
  insert_->next();
}

void Results::begin() {
  if (!std::exchange(is_writing_, true)) database_.execute("BEGIN IMMEDIATE");
}

void Results::commit() {
  if (std::exchange(is_writing_, false)) database_.execute("COMMIT");
}

}  // namespace paddock::tools
