#include "config/describe.hpp"

#include <fmt/format.h>

#include <cstring>

#include "config/yaml_writer.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

using Form = ParamType::Form;

template <class T>
T load(const void* value) {
  T copy;
  std::memcpy(&copy, value, sizeof copy);
  return copy;
}

std::string format_color(Color color) {
  const auto byte = [](float channel) { return std::lround(channel * 255); };
  return fmt::format("\"#{:02x}{:02x}{:02x}{}\"", byte(color.r), byte(color.g), byte(color.b),
                     color.a < 1 ? fmt::format("{:02x}", byte(color.a)) : "");
}

std::string format_value(const Param& param, const ParamType& type, void* value) {
  switch (type.form) {
    case Form::boolean: return load<bool>(value) ? "true" : "false";
    case Form::integer:
      return std::to_string(type.size == 4 ? load<std::int32_t>(value) : load<std::int64_t>(value));
    case Form::number: return fmt::format("{}", load<double>(value));
    case Form::choice: return std::string(split(param.choices, ' ').at(load<unsigned>(value)));
    case Form::text:
    case Form::file: return quote({static_cast<const char*>(type.at(value, 0)), type.count(value)});
    case Form::color: return format_color(load<Color>(value));
    case Form::setting:
      return load<Setting>(value) ? format_node(*node_of(load<Setting>(value))) : "null";
    case Form::optional:
      return type.count(value) == 0 ? "null" : format_value(param, *type.item, type.at(value, 0));
    case Form::table: return format_values({{type.rows, type.size}, value});
    case Form::list: break;
  }
  std::string text = "[";
  for (std::size_t i = 0; i < type.count(value); ++i) {
    text += (i > 0 ? ", " : "") + format_value(param, *type.item, type.at(value, i));
  }
  return text + "]";
}

/// What follows "a list of": "2 to 3 numbers".
std::string describe_items(const Param& param, const ParamType& list, bool outermost);

std::string plural(const Param& param, const ParamType& type) {
  switch (type.form) {
    case Form::integer: return "whole numbers";
    case Form::number: return "numbers";
    case Form::table: return "mappings";
    case Form::list: return "lists of " + describe_items(param, type, false);
    case Form::optional: return plural(param, *type.item);
    case Form::text: return "texts";
    default: return "values";
  }
}

std::string describe_items(const Param& param, const ParamType& list, bool outermost) {
  const auto [least, most] = list_length(param, list, outermost);
  std::string count;
  if (least == most) count = fmt::format("{} ", least);
  else if (most != Param{}.max_items) count = fmt::format("{} to {} ", least, most);
  else if (least > 0) count = fmt::format("{} or more ", least);
  return count + plural(param, *list.item);
}

}  // namespace

std::string describe_bounds(const Param& param, bool with_defaults) {
  const Param unbounded;
  const bool all = with_defaults && !param.takes_infinity;
  const bool has_min = all || param.min != unbounded.min,
             has_max = all || param.max != unbounded.max;
  std::string text;
  if (has_min && param.excludes_min) {
    text = fmt::format("above {}", param.min) +
           (has_max ? fmt::format(" and at most {}", param.max) : "");
  } else if (has_min) {
    text = has_max ? fmt::format("from {} to {}", param.min, param.max)
                   : fmt::format("from {} up", param.min);
  } else if (has_max) {
    text = fmt::format("up to {}", param.max);
  }
  if (param.takes_infinity) text += text.empty() ? "or inf" : ", or inf";
  return text;
}

std::string describe_choices(const Param& param) {
  const std::vector<std::string_view> words = split(param.choices, ' ');
  if (words.size() == 1) return std::string(words[0]);
  return fmt::format("{} or {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

std::pair<std::size_t, std::size_t> list_length(const Param& param, const ParamType& type,
                                                bool outermost) {
  if (type.size != 0) return {type.size, type.size};
  if (outermost) return {param.min_items, param.max_items};
  return {param.min_inner, param.max_inner};
}

std::string describe_type(const Param& param, const ParamType& type, bool outermost) {
  switch (type.form) {
    case Form::boolean: return "true or false";
    case Form::integer: return "a whole number";
    case Form::number: return "a number";
    case Form::choice: return describe_choices(param);
    case Form::text: return "text";
    case Form::file: return "a file name";
    case Form::color: return "a colour";
    case Form::setting: return "a name or a mapping";
    case Form::optional: return describe_type(param, *type.item, outermost);
    case Form::table: return "a mapping";
    case Form::list: break;
  }
  return "a list of " + describe_items(param, type, outermost);
}

std::string format_values(Target target) {
  std::vector<Slot> slots;
  flatten(target, slots);
  std::string text;
  for (const auto& [param, value] : slots) {
    if (param->type == nullptr) continue;
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", param->name,
                        format_value(*param, *param->type, value));
  }
  return "{" + text + "}";
}

void describe_params(Target target, FunctionRef<void(const ParamInfo&)> visit,
                     const std::string& prefix) {
  std::vector<Slot> slots;
  flatten(target, slots);
  for (const auto& [param, value] : slots) {
    if (param->type == nullptr) continue;
    const std::string name = prefix + param->name;
    // Step through optionals and lists to a nested table, making one item of each to describe.
    const ParamType* inner = param->type;
    while (inner->item != nullptr) inner = inner->item;
    const bool nested = inner->form == Form::table;
    std::string initial =
        nested || param->is_required ? "" : format_value(*param, *param->type, value);
    if (initial == "null" || initial == "\"\"" || initial == "[]") initial.clear();
    visit({param, name, describe_type(*param, *param->type), initial, describe_bounds(*param)});
    if (!nested) continue;
    void* item = value;
    for (const ParamType* type = param->type; type != inner; type = type->item) {
      if (!type->resize(item, 1)) throw std::bad_alloc();
      item = type->at(item, 0);
    }
    describe_params({{inner->rows, inner->size}, item}, visit, name + ".");
  }
}

}  // namespace paddock::core
