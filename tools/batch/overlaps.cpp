#include "batch/overlaps.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <paddock/text.hpp>

namespace paddock::tools {
namespace {

using Assignments = std::span<const std::string_view>;

YAML::Node value_of(const YAML::Node& mapping, std::string_view key) {
  for (const auto& pair : mapping) {
    if (equal_ignoring_case(pair.first.Scalar(), key)) return pair.second;
  }
  return {};
}

/// Whether `whole` has every value of `part`. It may have more keys.
bool contains(const YAML::Node& whole, const YAML::Node& part) {
  // A plugin's bare name is short for {name: NAME}.
  if (whole.IsMap() && part.IsScalar()) return contains(value_of(whole, "name"), part);
  if (whole.Type() != part.Type()) return false;
  if (part.IsMap()) {
    return std::all_of(part.begin(), part.end(), [&](const auto& pair) {
      return contains(value_of(whole, pair.first.Scalar()), pair.second);
    });
  }
  if (part.IsSequence())
    return std::equal(whole.begin(), whole.end(), part.begin(), part.end(), contains);
  return whole.Scalar() == part.Scalar();
}

bool keeps_values(const std::string& after, const std::string& before) {
  return after == before || contains(YAML::Load(after), YAML::Load(before));
}

std::string_view key_of(std::string_view assignment) {
  return trim(assignment.substr(0, assignment.find('=')));
}

/// Switching an entry off takes all its keys away, and is meant to.
bool is_switch(std::string_view assignment) {
  return lower_case(key_of(assignment)).ends_with(".enabled");
}

class OverlapSearch {
 public:
  OverlapSearch(Assignments all, const std::string& world, Resolver resolve)
      : all_(all), world_(world), resolve_(resolve) {}

  /// Throws if one of `later` replaces a value of `earlier`, which are given with `option`.
  void check(std::string_view option, Assignments earlier, Assignments later) const {
    if (earlier.empty() || later.empty()) return;
    const std::optional<std::string> restored = ending_with(earlier);
    if (restored && keeps_values(world_, *restored)) return;
    for (const std::string_view first : earlier) {
      for (const std::string_view second : later) {
        if (!replaces(second, first)) continue;
        throw Error(fmt::format(
            "--vary {}: error: this replaces a value that {} {} gives, which would have no effect; "
            "give each key once",
            quote(key_of(second)), option, quote(key_of(first))));
      }
    }
  }

 private:
  /// The world when `last` are made once more, after all others.
  std::optional<std::string> ending_with(Assignments last) const {
    std::vector<std::string_view> assignments(all_.begin(), all_.end());
    assignments.insert(assignments.end(), last.begin(), last.end());
    return resolve_(assignments);
  }

  bool replaces(std::string_view second, std::string_view first) const {
    if (is_switch(second) && !is_switch(first)) return false;
    const std::optional<std::string> before = ending_with(std::array{first});
    const std::optional<std::string> after = ending_with(std::array{first, second});
    return before && after && !keeps_values(*after, *before);
  }

  Assignments all_;
  const std::string& world_;
  Resolver resolve_;
};

}  // namespace

void refuse_overlaps(Assignments assignments, std::size_t set_count, const std::string& world,
                     Resolver resolve) {
  const OverlapSearch search(assignments, world, resolve);
  search.check("--set", assignments.first(set_count), assignments.subspan(set_count));
  for (std::size_t k = set_count; k < assignments.size(); ++k)
    search.check("--vary", assignments.subspan(k, 1), assignments.subspan(k + 1));
}

}  // namespace paddock::tools
