#include <fmt/format.h>

#include <paddock/csv.hpp>
#include <paddock/output_file.hpp>

#include <list>

#include "batch/paper_table.hpp"
#include "batch/plot.hpp"
#include "batch/schema.hpp"
#include "common/characters.hpp"
#include "common/json.hpp"

namespace paddock::tools {
namespace {

/// To the second digit of half the interval's width.
std::string format_estimate(const Estimate& estimate) {
  const auto [mean, low, high, margin, count] = estimate;
  if (count == 0) return "-";
  const double half_width = (high - low) / 2;
  if (!std::isfinite(half_width)) return fmt::format("{:.6g}", mean);
  constexpr double rounding_error = 1e-9;  // relative
  if (half_width <= rounding_error * std::abs(mean)) return fmt::format("{:.6g} ± 0", mean);
  constexpr int most_decimals = 12;
  const int exponent = static_cast<int>(std::floor(std::log10(half_width)));
  const int decimals = std::clamp(1 - exponent, 0, most_decimals);
  if (std::isnan(margin))
    return fmt::format("{1:.{0}f} [{2:.{0}f}, {3:.{0}f}]", decimals, mean, low, high);
  return fmt::format("{1:.{0}f} ± {2:.{0}f}", decimals, mean, margin);
}

std::string aligned(std::vector<std::vector<std::string>> rows) {
  std::vector<std::ptrdiff_t> widths(rows[0].size());
  for (std::vector<std::string>& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      row[k] = printable(row[k]);
      widths[k] = std::max(widths[k], count_characters(row[k]));
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k)
      text += fmt::format("{:>{}}{}", row[k], widths[k], k + 1 < row.size() ? "  " : "\n");
  }
  return text;
}

std::string as_table(const Summary& summary) {
  std::vector<std::vector<std::string>> rows{summary.keys};
  rows[0].insert(rows[0].end(), {"runs", "failed"});
  rows[0].insert(rows[0].end(), summary.metrics.begin(), summary.metrics.end());
  for (const Summary::Setting& setting : summary.settings) {
    std::vector<std::string>& row = rows.emplace_back(setting.values);
    row.insert(row.end(), {std::to_string(setting.runs), std::to_string(setting.failed)});
    for (const Estimate& estimate : setting.estimates) row.push_back(format_estimate(estimate));
  }
  return aligned(std::move(rows));
}

std::string as_table(const Summary& summary, const Names& names, const Comparison& comparison) {
  if (comparison.pairs.empty()) return "";
  std::vector<std::vector<std::string>> rows{summary.keys};
  rows[0].insert(rows[0].end(), summary.metrics.begin(), summary.metrics.end());
  for (const Comparison::Pair& pair : comparison.pairs) {
    std::vector<std::string>& row = rows.emplace_back();
    for (std::size_t k = 0; k < summary.keys.size(); ++k)
      row.push_back(names.value(k, summary.settings[pair.setting].values[k]));
    for (const PairedTest& test : pair.tests) {
      row.push_back(test.difference.count == 0 ? "-"
                                               : fmt::format("{:+.3g}", test.difference.mean));
      if (!std::isnan(test.p)) row.back() += fmt::format(" (p {:.2g})", test.adjusted_p);
    }
  }
  return fmt::format(
      "\nDifferences from {} on the same seeds, with p-values after Holm's correction:\n{}",
      printable(names.value(comparison.key, comparison.baseline)), aligned(std::move(rows)));
}

std::string as_csv(const Summary& summary) {
  std::string text;
  for (const std::string& key : summary.keys) text += csv_text(key) + ',';
  text += "runs,failed";
  for (const std::string& metric : summary.metrics) {
    for (const char* suffix : {"", "_low", "_high", "_n"}) text += ',' + csv_text(metric + suffix);
  }
  for (const Summary::Setting& setting : summary.settings) {
    text += '\n';
    for (const std::string& value : setting.values) text += csv_text(value) + ',';
    text += fmt::format("{},{}", setting.runs, setting.failed);
    for (const Estimate& estimate : setting.estimates) {
      for (const double value : {estimate.mean, estimate.low, estimate.high})
        text += std::isfinite(value) ? fmt::format(",{:.9g}", value) : ",";
      text += fmt::format(",{}", estimate.count);
    }
  }
  return text + '\n';
}

Json setting_as_json(const Summary& summary, const Summary::Setting& setting) {
  Json values = Json::object();
  for (std::size_t k = 0; k < summary.keys.size(); ++k) {
    const std::string& value = setting.values[k];
    values[printable(summary.keys[k])] =
        is_finite_number(value) ? Json(parse_number(value).value_or(0)) : Json(printable(value));
  }
  Json metrics = Json::object();
  for (std::size_t k = 0; k < summary.metrics.size(); ++k) {
    const Estimate& estimate = setting.estimates[k];
    metrics[printable(summary.metrics[k])] = {{"mean", estimate.mean},
                                              {"low", estimate.low},
                                              {"high", estimate.high},
                                              {"margin", estimate.margin},
                                              {"n", estimate.count}};
  }
  return {
      {"values", values}, {"runs", setting.runs}, {"failed", setting.failed}, {"metrics", metrics}};
}

Json pair_as_json(const Summary& summary, const Comparison::Pair& pair) {
  Json metrics = Json::object();
  for (std::size_t k = 0; k < summary.metrics.size(); ++k) {
    const auto& [difference, is_mcnemar, p, adjusted_p] = pair.tests[k];
    metrics[printable(summary.metrics[k])] = {{"difference", difference.mean},
                                              {"low", difference.low},
                                              {"high", difference.high},
                                              {"n", difference.count},
                                              {"test", is_mcnemar ? "mcnemar" : "t"},
                                              {"p", p},
                                              {"adjusted_p", adjusted_p}};
  }
  return {{"setting", pair.setting}, {"baseline", pair.baseline}, {"metrics", metrics}};
}

std::string as_json(const Summary& summary, const Comparison& comparison) {
  Json settings = Json::array(), pairs = Json::array();
  for (const Summary::Setting& setting : summary.settings)
    settings.push_back(setting_as_json(summary, setting));
  for (const Comparison::Pair& pair : comparison.pairs)
    pairs.push_back(pair_as_json(summary, pair));
  return json_line({{"missing", summary.missing},
                    {"settings", std::move(settings)},
                    {"comparisons", std::move(pairs)}});
}

/// The number of the key with this name, or else of the first whose values are all numbers.
std::size_t choose_x(const Summary& summary, const std::string& key) {
  for (std::size_t k = 0; k < summary.keys.size(); ++k) {
    if (key.empty() ? summary.has_only_numbers(k) : summary.keys[k] == key) return k;
  }
  if (!key.empty())
    throw Error(fmt::format("--against {}: error: the sweep varies no such key", quote(key)));
  return 0;
}

}  // namespace

int Summarize::run(Host&) const {
  const std::array outputs{csv, markdown, latex, plot};
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    refuse_overwrite(outputs[k], path);
    for (const std::string& earlier : std::span(outputs).first(k))
      refuse_shared_path(earlier, outputs[k]);
  }
  if (!against.empty() && plot.empty())
    throw Error("--against: error: this chooses a plot's x axis, so it needs --plot");
  if (!size.empty() && plot.empty())
    throw Error("--size: error: this is a plot's size, so it needs --plot");
  const Database database(path);
  database.execute("BEGIN");  // one view of a sweep that may be running
  check_results(database);
  const Summary summary(database, metric, !(markdown + latex + plot).empty());
  const Names names(summary, label, unit);
  const Comparison comparison(database, summary, names, compare, baseline);
  database.execute("COMMIT");

  std::string picture;
  if (!plot.empty()) {
    Chart chart = make_chart(summary, names, choose_x(summary, against));
    chart.inches = parse_chart_size(size, "--size");
    picture = draw_chart(chart, plot);
  }
  std::list<OutputFile> files;
  if (!csv.empty()) files.emplace_back(csv).finish(as_csv(summary));
  if (!markdown.empty())
    files.emplace_back(markdown).finish(as_markdown(summary, names, comparison));
  if (!latex.empty()) files.emplace_back(latex).finish(as_latex(summary, names, comparison));
  if (!plot.empty()) files.emplace_back(plot).finish(picture);
  for (OutputFile& file : files) file.commit();
  if (summary.is_outdated) {
    fmt::print(stderr,
               "{}: notice: these results are from Paddock 1.0, whose metrics go on counting after "
               "a robot's trip has ended; 'sim batch migrate' measures them again\n",
               printable(path));
  }
  if (summary.missing > 0)
    fmt::print(stderr, "the sweep has {} runs still to do\n", summary.missing);
  fmt::print("{}", json ? as_json(summary, comparison)
                        : as_table(summary) + as_table(summary, names, comparison));
  return 0;
}

}  // namespace paddock::tools
