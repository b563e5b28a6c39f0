#include "plugin/rules.hpp"

#include <fmt/format.h>

#include <paddock/text.hpp>
#include <set>

#include "common/reference.hpp"

namespace paddock::tools {
namespace {

constexpr std::size_t longest_summary = 85;  // so that a line of help fits into 100 columns

bool is_word(std::string_view word, std::string_view marks) {
  return !word.empty() && std::ranges::all_of(word, [&](char letter) {
    return (lower(letter) >= 'a' && lower(letter) <= 'z') || (letter >= '0' && letter <= '9') ||
           marks.find(letter) != std::string_view::npos;
  });
}

/// Empty for a row that will do.
std::string key_problem(const Key& key) {
  const Param& param = *key.param;
  if (!is_word(param.name, "_")) return "its name may hold only letters, digits and _";
  if (*param.help == '\0') return "it has no help";
  if (param.min > param.max || param.min_items > param.max_items)
    return "its lower bound is above its upper bound";
  const ParamType* type = param.type;
  while (type->item != nullptr) type = type->item;
  if (type->form == ParamType::Form::choice && *param.choices == '\0')
    return "an enum needs one_of";
  if (type->form != ParamType::Form::number && type->form != ParamType::Form::integer) return {};
  std::string numbers = key.default_value;
  std::erase_if(numbers, [](char letter) { return letter == '[' || letter == ']'; });
  for (const std::string_view text : split(numbers, ',')) {
    const std::optional<double> number = parse_number(trim(text));
    if (!number || (std::isinf(*number) && param.takes_infinity)) continue;
    if (!(*number >= param.min && *number <= param.max) ||
        (param.excludes_min && *number == param.min)) {
      return fmt::format("its default, {}, is not {}", key.default_value,
                         key.range.empty() ? "a finite number" : key.range);
    }
  }
  return {};
}

}  // namespace

std::string_view name_problem(Kind kind, std::string_view name) {
  const std::vector<std::string_view> words = split(name, ' ');
  if (kind == Kind::tool && words.size() != 2) return "a tool's name is \"GROUP TOOL\"";
  const bool plain = std::ranges::all_of(
      words, [](std::string_view word) { return is_word(word, "._-") && lower(word[0]) >= 'a'; });
  if (!plain || (kind != Kind::tool && words.size() != 1))
    return "begin with a letter, and use only letters, digits, '.', '_' and '-'";
  for (const std::string_view reserved : {"null", "static", "default", "true", "false"}) {
    if (equal_ignoring_case(name, reserved)) return "that word is reserved in world files";
  }
  return {};
}

void check_descriptor(Host& host, const Descriptor& plugin) {
  std::vector<std::string> problems;
  if (const std::string_view problem = name_problem(plugin.kind, plugin.name); !problem.empty())
    problems.push_back(fmt::format("its name is not valid: {}", problem));
  if (plugin.summary.empty() || plugin.summary.size() > longest_summary ||
      plugin.summary.find('\n') != std::string_view::npos) {
    problems.push_back(
        fmt::format("its summary must be one line of 1 to {} characters", longest_summary));
  }
  if ((plugin.save == nullptr) != (plugin.load == nullptr))
    problems.emplace_back("it needs both of the hooks save and load, or neither");
  std::set<std::string> seen;
  for (const Key& key : keys_of(host, plugin)) {
    std::string problem = key_problem(key);
    const bool is_new = seen.insert(lower_case(key.name)).second;
    if (!is_new) problem = "it is declared twice";
    if (plugin.kind == Kind::tool ? key.name == "help" || key.name == "plugin_path"
                                  : key.name == "name" || key.name == "enabled")
      problem = "that name is reserved by Paddock";
    if (!problem.empty())
      problems.push_back(fmt::format("parameter {}: {}", quote(key.name), problem));
  }
  if (!problems.empty()) throw Error(fmt::format("{}", fmt::join(problems, "\n")));
}

}  // namespace paddock::tools
