#include "batch/summary.hpp"

#include <fmt/format.h>

#include "batch/gauge.hpp"
#include "batch/schema.hpp"

namespace paddock::tools {
namespace {

/// The values that a metric can have, as far as its name and all runs tell.
struct Range {
  Range(const Database& database, const std::string& metric) {
    Statement extremes =
        database.prepare(fmt::format("SELECT min({0}), max({0}) FROM runs", sql_name(metric)));
    extremes.next();
    const bool is_positive = extremes.number(0) >= 0;
    const bool is_share = is_positive && extremes.number(1) <= 1;
    const bool is_from_plugin = std::ranges::find(Gauge::names, metric) == Gauge::names.end();
    is_rate = is_share && (metric.ends_with("_rate") || metric == "verdict");
    if (is_positive) least = 0;
    if (is_share && is_from_plugin) most = 1;
  }

  Estimate estimate(const Sample& sample) const {
    return is_rate ? sample.wilson() : sample.student(least, most);
  }

  bool is_rate = false;
  double least = -infinity, most = infinity;
};

}  // namespace

Summary::Summary(const Database& database, std::span<const std::string> wanted) {
  database.execute("BEGIN");  // one view of a sweep that may be running
  check_results(database);
  is_outdated = version_of(database) < schema_version;
  std::vector<std::string> known;
  for (const Column& column : columns_of(database, "setting")) keys.push_back(column.name);
  for (const Column& column : columns_of(database, "metric")) known.push_back(column.name);
  for (const std::string& name : wanted.empty() ? known : wanted) {
    if (std::ranges::find(known, name) == known.end()) {
      database.fail(fmt::format("there is no metric {}; there are {}", quote(name),
                                printable(fmt::format("{}", fmt::join(known, ", ")))));
    }
    if (std::ranges::find(metrics, name) != metrics.end()) continue;
    if (!wanted.empty() || database.integer(fmt::format("SELECT 1 FROM runs WHERE {} IS NOT NULL",
                                                        sql_name(name))) != 0)
      metrics.push_back(name);
  }

  std::string names;
  for (const std::vector<std::string>* list : {&keys, &metrics}) {
    for (const std::string& name : *list) names += ", " + sql_name(name);
  }
  Statement row = database.prepare("SELECT setting, error" + names + " FROM runs ORDER BY run");
  missing = database.integer("SELECT runs FROM sweep");
  std::vector<std::vector<Sample>> samples;  // by setting and metric
  for (std::int64_t last = 0; row.next(); --missing) {
    int column = 2;
    if (row.integer(0) != last) {
      last = row.integer(0);
      settings.emplace_back();
      samples.emplace_back(metrics.size());
      for (std::size_t k = 0; k < keys.size(); ++k)
        settings.back().values.push_back(row.text(column++));
    }
    Setting& setting = settings.back();
    ++setting.runs;
    setting.failed += row.is_null(1) ? 0 : 1;
    column = 2 + static_cast<int>(keys.size());
    for (Sample& sample : samples.back()) sample.add(row.number(column++));
  }
  for (std::size_t metric = 0; metric < metrics.size(); ++metric) {
    const Range range(database, metrics[metric]);
    for (std::size_t k = 0; k < settings.size(); ++k)
      settings[k].estimates.push_back(range.estimate(samples[k][metric]));
  }
  database.execute("COMMIT");
}

bool Summary::has_only_numbers(std::size_t key) const {
  return std::ranges::all_of(settings, [&](const Setting& setting) {
    return std::isfinite(parse_number(setting.values[key]).value_or(infinity));
  });
}

}  // namespace paddock::tools
