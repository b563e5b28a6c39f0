#include "batch/plan.hpp"

#include <fmt/core.h>

#include <paddock/text.hpp>
#include <set>

#include "common/limits.hpp"

namespace paddock::tools {
namespace {

constexpr std::int64_t most_settings = 100'000, most_runs = 1'000'000'000;
constexpr std::size_t most_factors = 64;

[[noreturn]] void refuse(std::string_view option, std::string_view given, std::string_view why) {
  constexpr std::size_t most_bytes_shown = 200;
  throw Error(
      fmt::format("{} {}: error: {}", option, quote(given.substr(0, most_bytes_shown)), why));
}

std::optional<std::int64_t> parse_whole(std::string_view text) {
  text = trim(text);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value > largest_seed ||
      value < -largest_seed)
    return std::nullopt;
  return value;
}

/// "A..B", or a lone "A".
std::optional<std::pair<std::int64_t, std::int64_t>> parse_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  const auto first = parse_whole(text.substr(0, dots));
  const auto last = dots == std::string_view::npos ? first : parse_whole(text.substr(dots + 2));
  if (!first || !last || *first > *last) return std::nullopt;
  return std::pair(*first, *last);
}

/// Cuts at the commas that stand outside brackets and quotes.
std::vector<std::string_view> split_values(std::string_view list) {
  std::vector<std::string_view> values;
  std::size_t start = 0;
  int depth = 0;
  char open_quote = 0;
  for (std::size_t at = 0; at < list.size(); ++at) {
    const char letter = list[at];
    if (open_quote != 0) {
      if (letter == '\\' && open_quote == '"') ++at;
      else if (letter == open_quote) open_quote = 0;
    } else if (letter == '"' || letter == '\'') {
      if (depth > 0 || trim(list.substr(start, at - start)).empty()) open_quote = letter;
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if (letter == ',' && depth == 0) {
      values.push_back(trim(list.substr(start, at - start)));
      start = at + 1;
    }
  }
  values.push_back(trim(list.substr(start)));
  return values;
}

bool looks_like_range(std::string_view value) {
  return value.find("..") != std::string_view::npos &&
         value.find_first_not_of("0123456789.+- ") == std::string_view::npos;
}

}  // namespace

Plan::Plan(const std::string& seeds, std::span<const std::string> vary) {
  read_seeds(seeds);
  for (const std::string& text : vary) read_factor(text);
  if (runs() > most_runs)
    refuse("--seeds", seeds, fmt::format("a sweep may have up to {} runs", most_runs));
}

void Plan::read_seeds(const std::string& list) {
  std::vector<std::pair<std::int64_t, std::int64_t>> ranges;
  for (const std::string_view item : split(list, ',')) {
    const auto range = parse_range(item);
    if (!range || range->first < 0) {
      refuse("--seeds", list,
             "give whole numbers from 0 to 2^53 - 1, or ascending ranges of them, as in 1..1000");
    }
    ranges.push_back(*range);
  }
  std::ranges::sort(ranges);
  for (const auto& [first, last] : ranges) {
    if (!seeds_.empty() && first <= seeds_.back().last)
      refuse("--seeds", list, fmt::format("the seed {} is given twice", first));
    if (!seeds_.empty() && first == seeds_.back().last + 1) seeds_.back().last = last;
    else seeds_.push_back({first, last, seed_count_});
    seed_count_ = std::min(seed_count_ + last - first + 1, most_runs + 1);
  }
}

void Plan::read_factor(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    refuse("--vary", text, "write it as KEY=VALUE,VALUE, as in robot.0.number=10,50,100");
  Factor factor{std::string(trim(std::string_view(text).substr(0, equals)))};
  for (const Factor& other : factors_) {
    if (equal_ignoring_case(other.key, factor.key))
      refuse("--vary", text, "this key is varied twice");
  }
  if (factors_.size() == most_factors)
    refuse("--vary", text, fmt::format("a sweep may vary up to {} keys", most_factors));

  std::set<std::string> seen;
  const auto add = [&](const std::string& value) {
    const std::optional<double> number = parse_number(value);
    const bool is_new = seen.insert(number ? fmt::format("{}", *number) : value).second;
    if (!is_new) refuse("--vary", text, fmt::format("the value {} is given twice", quote(value)));
    factor.values.push_back(value);
    if (settings_ * std::ssize(factor.values) > most_settings)
      refuse("--vary", text, fmt::format("a sweep may have up to {} settings", most_settings));
  };
  for (const std::string_view value : split_values(std::string_view(text).substr(equals + 1))) {
    if (value.empty()) refuse("--vary", text, "a value is missing; write null for none");
    if (!looks_like_range(value)) {
      add(std::string(value));
    } else if (const auto range = parse_range(value)) {
      for (std::int64_t k = range->first; k <= range->second; ++k) add(std::to_string(k));
    } else {
      refuse("--vary", text, "a range takes two whole numbers, the lower one first, as in 1..5");
    }
  }
  settings_ *= std::ssize(factor.values);
  factors_.push_back(std::move(factor));
}

std::int64_t Plan::seed_of(std::int64_t run) const {
  const std::int64_t place = (run - 1) % seed_count_;
  const Range& range = *std::prev(std::ranges::upper_bound(seeds_, place, {}, &Range::before));
  return range.first + place - range.before;
}

std::vector<std::string> Plan::values_of(std::int64_t setting) const {
  std::vector<std::string> values(factors_.size());
  auto rest = static_cast<std::size_t>(setting - 1);
  for (std::size_t k = factors_.size(); k > 0; --k) {
    const std::vector<std::string>& choices = factors_[k - 1].values;
    values[k - 1] = choices[rest % choices.size()];
    rest /= choices.size();
  }
  return values;
}

void Plan::refuse_idle_factors(std::span<const std::size_t> worlds) const {
  std::size_t stride = worlds.size();  // from one value of a factor to the next
  for (const Factor& factor : factors_) {
    const std::size_t count = factor.values.size();
    stride /= count;
    bool has_effect = count == 1;
    for (std::size_t setting = 0; setting < worlds.size(); ++setting) {
      const bool has_first_value = setting / stride % count == 0;
      if (!has_first_value && worlds[setting] != worlds[setting - stride]) has_effect = true;
    }
    if (!has_effect) {
      refuse("--vary", factor.key,
             "all its values give the same world; another --vary replaces this key, or its entry "
             "is disabled");
    }
  }
}

std::string Plan::seeds() const {
  std::string text;
  for (const Range& range : seeds_) {
    text += fmt::format("{}{}", text.empty() ? "" : ",", range.first);
    if (range.last > range.first) text += fmt::format("..{}", range.last);
  }
  return text;
}

}  // namespace paddock::tools
