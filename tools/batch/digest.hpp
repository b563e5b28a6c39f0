// A sweep's runs, boiled down to means by setting.
#pragma once

#include "batch/commands.hpp"
#include "batch/database.hpp"
#include "batch/statistics.hpp"

namespace paddock::tools {

struct Digest {
  struct Setting {
    std::vector<std::string> values;  // one for each key
    std::int64_t runs = 0, failed = 0;
    std::vector<Estimate> estimates;  // one for each metric
  };

  /// Without `wanted`, it has the metrics that any run has.
  Digest(const Database& database, std::span<const std::string> wanted);

  std::vector<std::string> keys, metrics;
  std::vector<Setting> settings;
  std::int64_t missing = 0;  // runs that the sweep has yet to do
  bool is_outdated = false;  // its metrics run on past the end of a trip
};

/// A panel for each metric, with key number `along_x` on its x axis and a line for each of the
/// rest.
void plot(Host& host, const Digest& digest, std::size_t along_x, const std::string& file);

}  // namespace paddock::tools
