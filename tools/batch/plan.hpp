// Which runs a sweep has: each setting, with each seed.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace paddock::tools {

class Plan {
 public:
  struct Factor {
    std::string key;
    std::vector<std::string> values;
  };

  /// From `--seeds` and each `--vary`. Throws what is wrong with them.
  Plan(const std::string& seeds, std::span<const std::string> vary);

  const std::vector<Factor>& factors() const { return factors_; }
  std::int64_t settings() const { return settings_; }
  std::int64_t runs() const { return settings_ * seed_count_; }

  /// Runs and settings count from 1. The seed changes fastest, and then the last factor.
  std::int64_t setting_of(std::int64_t run) const { return (run - 1) / seed_count_ + 1; }
  std::int64_t seed_of(std::int64_t run) const;
  /// One for each factor.
  std::vector<std::string> values_of(std::int64_t setting) const;
  /// Throws if a key's values never change the world. `worlds` has a hash for each setting.
  void refuse_idle_factors(std::span<const std::size_t> worlds) const;
  /// The seeds in their shortest form.
  std::string seeds() const;

 private:
  struct Range {
    std::int64_t first, last, before;  // `before` counts the seeds of earlier ranges
  };

  void read_seeds(const std::string& list);
  void read_factor(const std::string& text);

  std::vector<Range> seeds_;
  std::vector<Factor> factors_;
  std::int64_t seed_count_ = 0, settings_ = 1;
};

}  // namespace paddock::tools
