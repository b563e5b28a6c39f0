// What a paper calls a sweep's keys, values and metrics.
#pragma once

#include <map>

#include "batch/summary.hpp"

namespace paddock::tools {

/// The shortest words that tell a key's values apart, in their order. Of `{name: navigate, avoid:
/// orca}` and `{name: navigate, avoid: sfm}` they are "orca" and "sfm".
std::vector<std::string> short_names(const std::vector<std::string>& values);

/// Whether a value can be shown without its key: "orca" can, and "2" or "true" can't.
bool is_self_explanatory(std::string_view value);

class Names {
 public:
  /// Each of `labels` and `units` is NAME=TEXT. It throws for a name that the summary lacks.
  Names(const Summary& summary, std::span<const std::string> labels,
        std::span<const std::string> units);

  /// Both have the unit in brackets, if there is one.
  std::string key(std::size_t k) const;
  std::string metric(std::size_t k) const;
  const std::string& value(std::size_t key, const std::string& text) const {
    return values_[key].at(text).label;
  }
  /// The value of that key which has this text, short name or label.
  std::optional<std::string> find_value(std::size_t key, std::string_view name) const;
  /// What a metric's numbers are multiplied by: a rate is shown in percent.
  double scale(std::size_t metric) const {
    return metrics_[metric].unit == "%" && summary_.is_rate[metric] ? 100 : 1;
  }

 private:
  struct Name {
    std::string short_name, label, unit;

    std::string with_unit() const { return unit.empty() ? label : label + " (" + unit + ")"; }
  };

  void assign(std::string_view option, const std::string& assignment, std::string Name::*field);

  const Summary& summary_;
  std::vector<Name> keys_, metrics_;
  std::vector<std::map<std::string, Name>> values_;  // of each key
};

}  // namespace paddock::tools
