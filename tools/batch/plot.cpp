#include "batch/plot.hpp"

#include <fmt/format.h>

namespace paddock::tools {
namespace {

constexpr std::size_t most_panels = 24;

/// Adds `name` if it is not there yet.
std::size_t index_in(std::vector<std::string>& names, const std::string& name) {
  const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (index == names.size()) names.push_back(name);
  return index;
}

/// The setting's values of all keys but the one along x.
std::string legend_entry(const Summary& summary, const Names& names,
                         const Summary::Setting& setting, std::size_t x_key) {
  std::vector<std::string> parts;
  for (std::size_t k = 0; k < summary.keys.size(); ++k) {
    if (k == x_key) continue;
    const std::string& value = names.value(k, setting.values[k]);
    parts.push_back(is_self_explanatory(value) ? value : names.key(k) + ": " + value);
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

Chart make_chart(const Summary& summary, const Names& names, std::size_t x_key) {
  if (summary.metrics.empty() || summary.metrics.size() > most_panels) {
    throw Error(fmt::format("--plot: error: a plot takes from 1 to {} metrics, and there are {}",
                            most_panels, summary.metrics.size()));
  }
  Chart chart{.x_label = summary.keys.empty() ? "" : names.key(x_key)};
  for (std::size_t k = 0; k < summary.metrics.size(); ++k)
    chart.panels.push_back({names.metric(k)});

  const bool is_numeric = !summary.keys.empty() && summary.has_only_numbers(x_key);
  for (const Summary::Setting& setting : summary.settings) {
    const std::string x_text = summary.keys.empty() ? "" : setting.values[x_key];
    const double x =
        is_numeric ? parse_number(x_text).value_or(0)
                   : static_cast<double>(index_in(
                         chart.categories, summary.keys.empty() ? "" : names.value(x_key, x_text)));
    const std::size_t series = index_in(chart.legend, legend_entry(summary, names, setting, x_key));
    if (series == Chart::most_series) {
      throw Error(fmt::format("--plot: error: a plot holds up to {} lines; write a --csv instead",
                              Chart::most_series));
    }
    for (std::size_t k = 0; k < chart.panels.size(); ++k) {
      const Estimate& estimate = setting.estimates[k];
      chart.panels[k].series.resize(chart.legend.size());
      const double scale = names.scale(k);
      chart.panels[k].series[series].push_back(
          {x, scale * estimate.mean, scale * estimate.low, scale * estimate.high});
    }
  }
  for (Chart::Panel& panel : chart.panels) {
    for (Chart::Series& series : panel.series) std::ranges::sort(series, {}, &Chart::Point::x);
  }
  return chart;
}

}  // namespace paddock::tools
