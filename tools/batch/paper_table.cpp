#include "batch/paper_table.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

namespace paddock::tools {
namespace {

constexpr double significance_level = 0.05;

/// How one markup language writes the parts of a table.
struct Markup {
  std::string (*escaped)(std::string_view text);
  std::string_view star, star_in_cell, plus_minus, minus, less_than;
};

/// To the second digit of the narrowest interval in the column, and to three digits of its values.
int decimals_of(const Summary& summary, std::size_t metric, double scale) {
  constexpr int most_decimals = 9;
  if (scale != 1) return 1;
  double largest = 0, narrowest = infinity;
  for (const Summary::Setting& setting : summary.settings) {
    const Estimate& estimate = setting.estimates[metric];
    largest = std::fmax(largest, std::abs(estimate.mean));
    if (estimate.high > estimate.low)
      narrowest = std::min(narrowest, (estimate.high - estimate.low) / 2);
  }
  const double digit = std::max(std::min(narrowest / 10, largest / 100), largest / 1000);
  return digit > 0 && digit < infinity
             ? std::clamp(-static_cast<int>(std::floor(std::log10(digit))), 0, most_decimals)
             : 0;
}

std::string cell_of(const Estimate& estimate, double scale, int decimals, const Markup& markup) {
  if (estimate.count == 0) return "n/a";
  const auto number = [&](double value) {
    const std::string text = fmt::format("{:.{}f}", scale * value, decimals);
    return text.starts_with('-') ? std::string(markup.minus) + text.substr(1) : text;
  };
  if (std::isnan(estimate.low)) return number(estimate.mean);
  if (std::isnan(estimate.margin))
    return fmt::format("{} [{}, {}]", number(estimate.mean), number(estimate.low),
                       number(estimate.high));
  return fmt::format("{} {} {}", number(estimate.mean), markup.plus_minus, number(estimate.margin));
}

struct PaperTable {
  std::vector<std::vector<std::string>> rows;  // the headings first
  std::vector<bool> begins_group;              // of settings that are compared with each other
  std::string caption;

  PaperTable(const Summary& summary, const Names& names, const Comparison& comparison,
             const Markup& markup) {
    // The methods come last, so that those which are compared stand together.
    std::vector<std::size_t> keys;
    for (std::size_t k = 0; k < summary.keys.size(); ++k) {
      if (comparison.pairs.empty() || k != comparison.key) keys.push_back(k);
    }
    const std::size_t grouping_keys = comparison.pairs.empty() ? 0 : keys.size();
    if (!comparison.pairs.empty()) keys.push_back(comparison.key);
    std::map<std::vector<std::string>, std::size_t> group_of;
    std::set<std::pair<std::size_t, std::size_t>> in_order;
    for (std::size_t k = 0; k < summary.settings.size(); ++k) {
      std::vector<std::string> group;
      for (const std::size_t key : std::span(keys).first(grouping_keys))
        group.push_back(summary.settings[k].values[key]);
      in_order.emplace(group_of.try_emplace(group, k).first->second, k);
    }

    add_row(true);
    for (const std::size_t key : keys) rows.back().push_back(markup.escaped(names.key(key)));
    std::vector<int> decimals;
    for (std::size_t metric = 0; metric < summary.metrics.size(); ++metric) {
      rows.back().push_back(markup.escaped(names.metric(metric)));
      decimals.push_back(decimals_of(summary, metric, names.scale(metric)));
    }
    for (const auto& [group, k] : in_order) {
      add_row(group == k);
      const Summary::Setting& setting = summary.settings[k];
      for (const std::size_t key : keys)
        rows.back().push_back(markup.escaped(names.value(key, setting.values[key])));
      const Comparison::Pair* const pair = comparison.find(k);
      for (std::size_t metric = 0; metric < summary.metrics.size(); ++metric) {
        rows.back().push_back(
            cell_of(setting.estimates[metric], names.scale(metric), decimals[metric], markup));
        if (pair != nullptr && pair->tests[metric].adjusted_p < significance_level)
          rows.back().back() += markup.star_in_cell;
      }
    }
    write_caption(summary, names, comparison, markup);
  }

  void add_row(bool is_first_of_group) {
    rows.emplace_back();
    begins_group.push_back(is_first_of_group);
  }

  void write_caption(const Summary& summary, const Names& names, const Comparison& comparison,
                     const Markup& markup) {
    std::set<std::int64_t> runs;
    std::int64_t failed = 0;
    for (const Summary::Setting& setting : summary.settings) {
      runs.insert(setting.runs - setting.failed);
      failed += setting.failed;
    }
    if (runs.empty()) runs.insert(0);
    std::string text =
        fmt::format("Means over {}{} seeds, with 95% intervals.",
                    runs.size() > 1 ? fmt::format("{} to ", *runs.begin()) : "", *runs.rbegin());
    if (std::ranges::count(summary.metrics, "success_time") +
            std::ranges::count(summary.metrics, "success_path") >
        0)
      text += " Times and paths are those of the robots that succeeded.";
    if (failed > 0) text += fmt::format(" {} runs that failed with an error are left out.", failed);
    caption = markup.escaped(text);
    if (comparison.pairs.empty()) return;
    caption += fmt::format(
        " {} Differs from {} on the same seeds (p {} {}, by a paired t-test or an exact McNemar "
        "test, with Holm's correction in each column).",
        markup.star, markup.escaped(names.value(comparison.key, comparison.baseline)),
        markup.less_than, significance_level);
  }
};

std::string escaped_for_markdown(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("\\`*_[]<>|&~$#!").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string escaped_for_latex(std::string_view text) {
  const std::map<char, std::string_view> words{{'\\', "\\textbackslash{}"},
                                               {'~', "\\textasciitilde{}"},
                                               {'^', "\\textasciicircum{}"},
                                               {'<', "\\textless{}"},
                                               {'>', "\\textgreater{}"},
                                               {'|', "\\textbar{}"},
                                               {'[', "{[}"},
                                               {'*', "{*}"}};
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("#$%&_{}").find(letter) != std::string_view::npos) escaped += '\\';
    if (const auto word = words.find(letter); word != words.end()) escaped += word->second;
    else escaped += letter;
  }
  return escaped;
}

}  // namespace

std::string as_markdown(const Summary& summary, const Names& names, const Comparison& comparison) {
  const PaperTable table(summary, names, comparison,
                         {escaped_for_markdown, "\\*", "\\*", "±", "−", "<"});
  std::string text;
  for (const std::vector<std::string>& row : table.rows) {
    const bool is_heading = text.empty();
    text += fmt::format("| {} |\n", fmt::join(row, " | "));
    for (std::size_t k = 0; is_heading && k < row.size(); ++k)
      text += k < summary.keys.size() ? "|---" : "|---:";
    if (is_heading) text += "|\n";
  }
  return text + '\n' + table.caption + '\n';
}

std::string as_latex(const Summary& summary, const Names& names, const Comparison& comparison) {
  const PaperTable table(summary, names, comparison,
                         {escaped_for_latex, "$^{*}$", "\\rlap{$^{*}$}", "$\\pm$", "$-$", "$<$"});
  constexpr std::size_t most_in_one_column = 3;  // of a page that has two
  const std::string_view environment =
      table.rows[0].size() > most_in_one_column ? "table*" : "table";
  std::string text = fmt::format(
      "% Needs "
      "\\usepackage{{booktabs}}\n\\begin{{{}}}\n\\centering\\footnotesize\\setlength{{\\tabcolsep}}"
      "{{4pt}}\n\\caption{{{}}}"
      "\n\\begin{{tabular}}{{{}{}}}\n",
      environment, table.caption, std::string(summary.keys.size(), 'l'),
      std::string(summary.metrics.size(), 'r'));
  for (std::size_t k = 0; k < table.rows.size(); ++k) {
    if (table.begins_group[k]) text += k == 0 ? "\\toprule\n" : "\\midrule\n";
    text += fmt::format("{} \\\\\n", fmt::join(table.rows[k], " & "));
  }
  return text + fmt::format("\\bottomrule\n\\end{{tabular}}\n\\end{{{}}}\n", environment);
}

}  // namespace paddock::tools
