// Each method against a baseline, on the same seeds.
#pragma once

#include "batch/names.hpp"

namespace paddock::tools {

struct Comparison {
  struct Pair {
    std::size_t setting, baseline;  // places in the summary's settings
    std::vector<PairedTest> tests;  // one for each metric
  };

  /// The methods are the values of `key`, or else of the first key that isn't all numbers. The
  /// baseline is that key's first value by default. It has no pairs if there is no such key.
  Comparison(const Database& database, const Summary& summary, const Names& names,
             const std::string& key_name, const std::string& baseline_name);

  /// Null for a baseline, or a setting that has none.
  const Pair* find(std::size_t setting) const;

  std::size_t key = 0;
  std::string baseline;  // its value
  std::vector<Pair> pairs;
};

}  // namespace paddock::tools
