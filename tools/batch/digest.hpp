// A sweep's runs, boiled down to means by setting.
#pragma once

#include <cmath>

#include "batch/commands.hpp"
#include "batch/database.hpp"

namespace paddock::tools {

class Mean {
 public:
  /// NaN is left out.
  void add(double value);

  std::int64_t count() const { return count_; }
  /// NaN without values.
  double value() const { return count_ > 0 ? mean_ : std::nan(""); }
  /// Half the width of Student's 95% interval; NaN without two values.
  double margin() const;

 private:
  std::int64_t count_ = 0;
  double mean_ = 0, squares_ = 0;
};

struct Digest {
  struct Setting {
    std::vector<std::string> values;  // one for each key
    std::int64_t runs = 0, failed = 0;
    std::vector<Mean> means;  // one for each metric
  };

  /// Without `wanted`, it has the metrics that any run has.
  Digest(const Database& database, std::span<const std::string> wanted);

  std::vector<std::string> keys, metrics;
  std::vector<Setting> settings;
  std::int64_t missing = 0;  // runs that the sweep has yet to do
};

/// A panel for each metric, with key number `along_x` on its x axis and a line for each of the
/// rest.
void plot(Host& host, const Digest& digest, std::size_t along_x, const std::string& file);

}  // namespace paddock::tools
