#include "batch/names.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <set>

#include "run/metrics_collector.hpp"

namespace paddock::tools {
namespace {

/// A value's own words, such as "orca" or "speed 2", and whether each is a plugin's name.
using Words = std::vector<std::pair<std::string, bool>>;

void add_words(const YAML::Node& node, const std::string& key, int depth, Words& words) {
  constexpr int deepest = 4;  // an alias may contain itself
  if (node.IsMap() && depth < deepest) {
    for (const auto& entry : node) add_words(entry.second, entry.first.Scalar(), depth + 1, words);
    return;
  }
  YAML::Emitter flow;
  if (!node.IsScalar()) flow << YAML::Flow << node;
  const std::string text = node.IsScalar() ? node.Scalar() : flow.c_str();
  const bool needs_key = !key.empty() && !(node.IsScalar() && is_self_explanatory(text));
  words.emplace_back(needs_key ? key + ' ' + text : text, depth == 1 && key == "name");
}

Words words_of(const std::string& value) try {
  Words words;
  if (value.starts_with('{')) add_words(YAML::Load(value), "", 0, words);
  return words.empty() ? Words{{value, false}} : words;
} catch (const YAML::Exception&) {
  return {{value, false}};
}

std::string label_of_key(const std::string& key) {
  std::vector<std::string_view> steps = split(key, '.');
  std::erase_if(steps, [](std::string_view step) { return parse_number(step).has_value(); });
  if (steps.size() > 1 && steps.back() == "name") steps.pop_back();
  if (steps.size() == 2 && steps[1] == "number") return as_words(steps[0]) + 's';
  return steps.empty() ? key : as_words(steps.back());
}

}  // namespace

bool is_self_explanatory(std::string_view value) {
  return !parse_number(value) && value != "true" && value != "false";
}

std::vector<std::string> short_names(const std::vector<std::string>& values) {
  std::vector<Words> all;
  std::map<std::string, std::size_t> uses;
  for (const std::string& value : values) {
    const Words& words = all.emplace_back(words_of(value));
    for (const auto& [word, is_name] : std::set(words.begin(), words.end())) ++uses[word];
  }
  const auto without = [&](const auto& is_left_out) {
    std::vector<std::string> names;
    for (const Words& words : all) {
      std::vector<std::string> kept;
      for (const auto& [word, is_name] : words) {
        if (!is_left_out(uses[word], is_name)) kept.push_back(word);
      }
      names.push_back(kept.empty() ? words[0].first : fmt::format("{}", fmt::join(kept, ", ")));
    }
    return names;
  };
  const auto are_distinct = [](const std::vector<std::string>& names) {
    return std::set(names.begin(), names.end()).size() == names.size();
  };
  const auto in_all = [&](std::size_t count, bool) { return count == values.size() && count > 1; };
  const auto shared_name = [&](std::size_t count, bool is_name) {
    return in_all(count, is_name) || (is_name && count > 1);
  };
  if (std::vector<std::string> names = without(shared_name); are_distinct(names)) return names;
  if (std::vector<std::string> names = without(in_all); are_distinct(names)) return names;
  return values;
}

Names::Names(const Summary& summary, std::span<const std::string> labels,
             std::span<const std::string> units)
    : summary_(summary) {
  for (std::size_t k = 0; k < summary.keys.size(); ++k) {
    const std::string label = label_of_key(summary.keys[k]);
    const bool is_shared = std::ranges::count(summary.keys, label, label_of_key) > 1;
    keys_.push_back({summary.keys[k], is_shared ? summary.keys[k] : label});
    std::set<std::string> distinct;
    for (const Summary::Setting& setting : summary.settings) distinct.insert(setting.values[k]);
    const std::vector<std::string> values(distinct.begin(), distinct.end()),
        names = short_names(values);
    std::map<std::string, Name>& own = values_.emplace_back();
    for (std::size_t n = 0; n < values.size(); ++n) own[values[n]] = {names[n], names[n]};
  }
  for (std::size_t k = 0; k < summary.metrics.size(); ++k) {
    Name& name = metrics_.emplace_back(Name{summary.metrics[k], as_words(summary.metrics[k])});
    if (const auto* const known = MetricsCollector::find(summary.metrics[k]))
      name = {summary.metrics[k], std::string(known->label), std::string(known->unit)};
    if (summary.is_rate[k]) name.unit = "%";
  }
  for (const std::string& label : labels) assign("--label", label, &Name::label);
  for (const std::string& unit : units) assign("--unit", unit, &Name::unit);
}

void Names::assign(std::string_view option, const std::string& assignment,
                   std::string Name::*field) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos)
    throw Error(fmt::format("{} {}: error: write it as NAME=TEXT", option, quote(assignment)));
  const std::string wanted = assignment.substr(0, equals);
  std::vector<std::string> known;
  bool is_found = false;
  const auto consider = [&](Name& name, const std::string& text) {
    known.push_back(printable(name.short_name));
    if (wanted != name.short_name && wanted != text) return;
    name.*field = assignment.substr(equals + 1);
    is_found = true;
  };
  for (Name& name : keys_) consider(name, name.short_name);
  for (Name& name : metrics_) consider(name, name.short_name);
  for (std::map<std::string, Name>& values : values_) {
    for (auto& [text, name] : values) {
      if (field == &Name::label) consider(name, text);
    }
  }
  constexpr std::size_t most_listed = 40;
  known.resize(std::min(known.size(), most_listed));
  if (!is_found)
    throw Error(fmt::format("{} {}: error: the report has no such name; it has {}", option,
                            quote(wanted), fmt::join(known, ", ")));
}

std::string Names::key(std::size_t k) const { return keys_[k].with_unit(); }

std::string Names::metric(std::size_t k) const { return metrics_[k].with_unit(); }

std::optional<std::string> Names::find_value(std::size_t key, std::string_view name) const {
  if (values_[key].contains(std::string(name))) return std::string(name);
  for (const auto& [text, own] : values_[key]) {
    if (name == own.short_name || name == own.label) return text;
  }
  return std::nullopt;
}

}  // namespace paddock::tools
