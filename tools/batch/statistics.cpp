#include "batch/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <limits>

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

double Sample::t_test() const {
  if (count_ < 2 || !std::isfinite(squares_)) return std::nan("");
  if (squares_ == 0) return mean_ == 0 ? 1 : 0;
  const auto count = static_cast<double>(count_);
  const double t = std::abs(mean_) / std::sqrt(squares_ / (count - 1) / count);
  return 2 * cdf(complement(boost::math::students_t(count - 1), t));
}

void PairedSample::add(double own, double baseline) {
  if (std::isnan(own - baseline)) return;
  differences_.add(own - baseline);
  if (own > baseline) ++wins_;
  if (own < baseline) ++losses_;
  is_binary_ = is_binary_ && (own == 0 || own == 1) && (baseline == 0 || baseline == 1);
}

PairedTest PairedSample::test(bool is_rate) const {
  constexpr double unbounded = std::numeric_limits<double>::infinity();
  PairedTest result{differences_.student(-unbounded, unbounded)};
  result.is_mcnemar = is_rate && is_binary_ && result.difference.count > 0;
  result.p = differences_.t_test();
  if (!result.is_mcnemar) return result;
  const boost::math::binomial by_chance(static_cast<double>(wins_ + losses_), 0.5);
  result.p = std::min(2 * cdf(by_chance, static_cast<double>(std::min(wins_, losses_))), 1.0);
  return result;
}

void adjust_by_holm(std::span<PairedTest*> family) {
  const auto end = std::partition(family.begin(), family.end(),
                                  [](const PairedTest* test) { return !std::isnan(test->p); });
  std::sort(family.begin(), end,
            [](const PairedTest* a, const PairedTest* b) { return a->p < b->p; });
  double least = 0;
  for (auto test = family.begin(); test != end; ++test) {
    least = std::max(least, std::min(static_cast<double>(end - test) * (*test)->p, 1.0));
    (*test)->adjusted_p = least;
  }
}

}  // namespace paddock::tools
