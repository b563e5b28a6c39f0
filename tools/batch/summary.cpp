#include "batch/summary.hpp"

#include <fmt/format.h>

#include "batch/schema.hpp"
#include "run/metrics_collector.hpp"

namespace paddock::tools {
namespace {

/// The values that a metric can have, as far as its name and all runs tell.
struct ValueRange {
  ValueRange(const Database& database, const std::string& metric) {
    Statement extremes =
        database.prepare(fmt::format("SELECT min({0}), max({0}) FROM runs", sql_name(metric)));
    extremes.next();
    const bool is_non_negative = extremes.number(0) >= 0;
    const bool is_share = is_non_negative && extremes.number(1) <= 1;
    const bool is_from_plugin = MetricsCollector::find(metric) == nullptr;
    is_rate = is_share && (metric.ends_with("_rate") || metric == "verdict");
    if (is_non_negative) least = 0;
    if (is_share && is_from_plugin) most = 1;
  }

  Estimate estimate(const Sample& sample) const {
    return is_rate ? sample.wilson() : sample.student(least, most);
  }

  bool is_rate = false;
  double least = -infinity, most = infinity;
};

/// The usual metrics, and those of plugins if they are few. None if the file lacks a usual one.
std::vector<std::string> metrics_for_paper(const std::vector<std::string>& known) {
  std::vector<std::string> chosen;
  for (std::size_t k = 0; k < MetricsCollector::usual_count; ++k) {
    chosen.emplace_back(MetricsCollector::definitions[k].name);
    if (std::ranges::find(known, chosen.back()) == known.end()) return {};
  }
  constexpr std::size_t most_of_plugins = 4;  // more would not fit on a page
  std::vector<std::string> of_plugins = known;
  std::erase_if(of_plugins, MetricsCollector::find);
  if (of_plugins.size() <= most_of_plugins)
    chosen.insert(chosen.end(), of_plugins.begin(), of_plugins.end());
  return chosen;
}

/// Those that are `wanted`, each once; or else those for a paper, or all that any run has.
std::vector<std::string> choose_metrics(const Database& database,
                                        std::span<const std::string> wanted, bool for_paper) {
  std::vector<std::string> known, chosen;
  for (const Column& column : columns_of(database, "metric")) known.push_back(column.name);
  if (wanted.empty() && for_paper) chosen = metrics_for_paper(known);
  if (wanted.empty() && chosen.empty()) {
    for (const std::string& name : known) {
      const std::string query =
          fmt::format("SELECT 1 FROM runs WHERE {} IS NOT NULL", sql_name(name));
      if (database.integer(query) != 0) chosen.push_back(name);
    }
  }
  for (const std::string& name : wanted) {
    if (std::ranges::find(known, name) == known.end()) {
      database.fail(fmt::format("there is no metric {}; there are {}", quote(name),
                                printable(fmt::format("{}", fmt::join(known, ", ")))));
    }
    if (std::ranges::find(chosen, name) == chosen.end()) chosen.push_back(name);
  }
  return chosen;
}

}  // namespace

bool is_finite_number(std::string_view text) {
  return std::isfinite(parse_number(text).value_or(infinity));
}

Summary::Summary(const Database& database, std::span<const std::string> wanted, bool for_paper) {
  is_outdated = version_of(database) < schema_version;
  for (const Column& column : columns_of(database, "setting")) keys.push_back(column.name);
  metrics = choose_metrics(database, wanted, for_paper);
  missing = database.integer("SELECT runs - (SELECT count(*) FROM runs) FROM sweep");

  const std::vector<std::vector<Sample>> samples = read_runs(database);
  for (std::size_t metric = 0; metric < metrics.size(); ++metric) {
    const ValueRange range(database, metrics[metric]);
    is_rate.push_back(range.is_rate);
    for (std::size_t k = 0; k < settings.size(); ++k)
      settings[k].estimates.push_back(range.estimate(samples[k][metric]));
  }
}

std::vector<std::vector<Sample>> Summary::read_runs(const Database& database) {
  std::string names;
  for (const std::string& key : keys) names += ", " + sql_name(key);
  for (const std::string& metric : metrics) names += ", " + sql_name(metric);
  Statement row = database.prepare("SELECT setting, error" + names + " FROM runs ORDER BY run");
  constexpr int setting_column = 0, error_column = 1, first_key_column = 2;
  const int first_metric_column = first_key_column + static_cast<int>(keys.size());

  std::vector<std::vector<Sample>> samples;
  std::int64_t current_setting = 0;  // they count from 1
  while (row.next()) {
    if (row.integer(setting_column) != current_setting) {
      current_setting = row.integer(setting_column);
      settings.push_back({.number = current_setting});
      samples.emplace_back(metrics.size());
      for (int column = first_key_column; column < first_metric_column; ++column)
        settings.back().values.push_back(row.text(column));
    }
    ++settings.back().runs;
    if (!row.is_null(error_column)) ++settings.back().failed;
    for (std::size_t k = 0; k < metrics.size(); ++k)
      samples.back()[k].add(row.number(first_metric_column + static_cast<int>(k)));
  }
  return samples;
}

bool Summary::has_only_numbers(std::size_t key) const {
  return std::ranges::all_of(
      settings, [&](const Setting& setting) { return is_finite_number(setting.values[key]); });
}

}  // namespace paddock::tools
