#include "batch/comparison.hpp"

#include <fmt/format.h>

#include <map>

#include "batch/schema.hpp"

namespace paddock::tools {
namespace {

std::optional<std::size_t> choose_key(const Summary& summary, const Names& names,
                                      const std::string& key, const std::string& baseline) {
  const auto holds_methods = [&](std::size_t k) {
    if (!key.empty()) return summary.keys[k] == key;
    if (!baseline.empty()) return names.find_value(k, baseline).has_value();
    return !summary.has_only_numbers(k);
  };
  for (std::size_t k = 0; k < summary.keys.size(); ++k) {
    if (holds_methods(k)) return k;
  }
  if (!key.empty())
    throw Error(fmt::format("--compare {}: error: the sweep varies no such key", quote(key)));
  if (!baseline.empty())
    throw Error(fmt::format("--baseline {}: error: no varied key has this value", quote(baseline)));
  return std::nullopt;
}

std::vector<PairedTest> test_pair(const Database& database, const Summary& summary,
                                  const Comparison::Pair& pair, std::int64_t seeds) {
  std::string columns;
  for (const std::string& metric : summary.metrics)
    columns += fmt::format(", own.{0}, base.{0}", sql_name(metric));
  // A setting's runs are numbered in a row, by their seeds.
  Statement row = database.prepare(
      "SELECT 0" + columns +
      " FROM runs own JOIN runs base ON base.run = own.run + ? WHERE own.run BETWEEN ? AND ?");
  const std::int64_t own = summary.settings[pair.setting].number,
                     base = summary.settings[pair.baseline].number;
  row.with((base - own) * seeds, (own - 1) * seeds + 1, own * seeds);
  std::vector<PairedSample> samples(summary.metrics.size());
  while (row.next()) {
    for (int column = 1; PairedSample & sample : samples) {
      sample.add(row.number(column), row.number(column + 1));
      column += 2;
    }
  }
  std::vector<PairedTest> tests;
  for (std::size_t k = 0; k < samples.size(); ++k)
    tests.push_back(samples[k].test(summary.is_rate[k]));
  return tests;
}

}  // namespace

Comparison::Comparison(const Database& database, const Summary& summary, const Names& names,
                       const std::string& key_name, const std::string& baseline_name) {
  const std::optional<std::size_t> chosen = choose_key(summary, names, key_name, baseline_name);
  if (!chosen || summary.settings.empty()) return;
  key = *chosen;
  const std::optional<std::string> value = baseline_name.empty()
                                               ? summary.settings[0].values[key]
                                               : names.find_value(key, baseline_name);
  if (!value)
    throw Error(fmt::format("--baseline {}: error: {} has no such value", quote(baseline_name),
                            quote(summary.keys[key])));
  baseline = *value;

  std::map<std::vector<std::string>, std::size_t> by_values;
  for (std::size_t k = 0; k < summary.settings.size(); ++k)
    by_values[summary.settings[k].values] = k;
  const std::int64_t seeds = count_seeds(database);
  for (std::size_t k = 0; k < summary.settings.size(); ++k) {
    std::vector<std::string> values = summary.settings[k].values;
    values[key] = baseline;
    const auto base = by_values.find(values);
    if (base == by_values.end() || base->second == k) continue;
    Pair& pair = pairs.emplace_back(Pair{k, base->second});
    pair.tests = test_pair(database, summary, pair, seeds);
  }
  for (std::size_t metric = 0; metric < summary.metrics.size(); ++metric) {
    std::vector<PairedTest*> family;
    for (Pair& pair : pairs) family.push_back(&pair.tests[metric]);
    adjust_by_holm(family);
  }
}

const Comparison::Pair* Comparison::find(std::size_t setting) const {
  const auto found = std::ranges::lower_bound(pairs, setting, {}, &Pair::setting);
  return found != pairs.end() && found->setting == setting ? &*found : nullptr;
}

}  // namespace paddock::tools
