// A metric's mean over runs with its 95% confidence interval, and tests of differences.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>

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
  /// The two-sided p-value of a t-test against a mean of 0.
  double t_test() const;

 private:
  std::int64_t count_ = 0;
  double mean_ = 0, squares_ = 0;  // the sum of the squared distances from the mean
};

struct PairedTest {
  Estimate difference;  // from the baseline
  bool is_mcnemar = false;
  double p = std::nan(""), adjusted_p = std::nan("");
};

/// A metric of two methods, seed by seed.
class PairedSample {
 public:
  /// A pair with a NaN is left out.
  void add(double own, double baseline);
  /// McNemar's exact test for a rate that is 0 or 1 in every run, and otherwise a paired t-test.
  PairedTest test(bool is_rate) const;

 private:
  Sample differences_;
  std::int64_t wins_ = 0, losses_ = 0;
  bool is_binary_ = true;
};

/// Sets `adjusted_p` by Holm's method, so that a false finding among them all has the chance p.
void adjust_by_holm(std::span<PairedTest*> family);

}  // namespace paddock::tools
