// A sweep's means and intervals, by setting.
#pragma once

#include "batch/commands.hpp"
#include "batch/database.hpp"
#include "batch/statistics.hpp"
#include "common/chart.hpp"

namespace paddock::tools {

bool is_finite_number(std::string_view text);

class Summary {
 public:
  struct Setting {
    std::vector<std::string> values;  // one for each key
    std::int64_t number = 0, runs = 0, failed = 0;
    std::vector<Estimate> estimates;  // one for each metric
  };

  /// Without `wanted`, it has the metrics that any run has, or just those `for_paper`. Call it
  /// within a transaction.
  Summary(const Database& database, std::span<const std::string> wanted, bool for_paper);

  /// Whether all values of this key are finite numbers.
  bool has_only_numbers(std::size_t key) const;

  std::vector<std::string> keys, metrics;
  std::vector<bool> is_rate;  // of each metric
  std::vector<Setting> settings;
  std::int64_t missing = 0;  // runs that the sweep has yet to do
  bool is_outdated = false;  // its metrics run on past the end of a trip

 private:
  /// Makes `settings`, but for their estimates. Gives the samples by setting and metric.
  std::vector<std::vector<Sample>> read_runs(const Database& database);
};

}  // namespace paddock::tools
