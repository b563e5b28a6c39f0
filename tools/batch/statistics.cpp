#include "batch/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>

namespace paddock::tools {
namespace {

// A 95% interval leaves 2.5% out at each end.
constexpr double upper_tail = 0.975;
constexpr double normal_quantile = 1.959963984540054;  // at `upper_tail`

/// The lowest true mean m that a score test accepts.
///
/// The robots of one run succeed and fail together, so a run is one trial, with a share for its
/// result. A lower mean is supposed to come from runs of share 0 that haven't been seen, mixed with
/// those that have. The variance is then m (scale - m), which is Wilson's m (1 - m) on another
/// scale.
double lower_bound_of(double mean, double variance, double count) {
  if (mean <= 0) return 0;
  const double scale = mean + variance / mean;
  const double share = mean / scale;
  const double weight = normal_quantile * normal_quantile / count;
  const double middle = share + weight / 2;
  const double reach = std::sqrt(weight * share * (1 - share) + weight * weight / 4);
  return std::clamp(scale * (middle - reach) / (1 + weight), 0.0, mean);
}

}  // namespace

void Sample::add(double value) {
  if (std::isnan(value)) return;
  // Welford's update, which loses no digits to a large mean.
  ++count_;
  const double offset = value - mean_;
  mean_ += offset / static_cast<double>(count_);
  squares_ += offset * (value - mean_);
}

Estimate Sample::student(double least, double most) const {
  if (count_ == 0) return {};
  if (count_ == 1) return {.mean = mean_, .count = 1};
  const auto count = static_cast<double>(count_);
  const double margin = quantile(boost::math::students_t(count - 1), upper_tail) *
                        std::sqrt(squares_ / (count - 1) / count);
  const bool is_cut = mean_ - margin < least || mean_ + margin > most;
  return {mean_, std::max(mean_ - margin, least), std::min(mean_ + margin, most),
          is_cut ? std::nan("") : margin, count_};
}

Estimate Sample::wilson() const {
  if (count_ == 0) return {};
  const auto count = static_cast<double>(count_);
  const double variance = squares_ / count;
  return {.mean = mean_,
          .low = lower_bound_of(mean_, variance, count),
          .high = 1 - lower_bound_of(1 - mean_, variance, count),
          .count = count_};
}

}  // namespace paddock::tools
