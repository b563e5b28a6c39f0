// A metric's mean over runs, and its 95% confidence interval.
#pragma once

#include <cmath>
#include <cstdint>

namespace paddock::tools {

/// All are NaN where there are too few values.
struct Estimate {
  double mean = std::nan(""), low = std::nan(""), high = std::nan("");
  double margin = std::nan("");  // NaN too unless the interval is `mean` ± this
  std::int64_t count = 0;
};

class Sample {
 public:
  /// NaN is left out.
  void add(double value);

  /// Student's interval, cut to the values that the metric can have.
  Estimate student(double least, double most) const;
  /// A score interval for values from 0 to 1. Where each is 0 or 1, it is Wilson's.
  Estimate wilson() const;

 private:
  std::int64_t count_ = 0;
  double mean_ = 0, squares_ = 0;  // the sum of the squared distances from the mean
};

}  // namespace paddock::tools
