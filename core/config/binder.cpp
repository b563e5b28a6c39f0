#include "config/binder.hpp"

#include <cstring>
#include <filesystem>

#include "config/describe.hpp"
#include "paddock/number_hints.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

using Form = ParamType::Form;

void resize(const ParamType& type, void* value, std::size_t count) {
  if (!type.resize(value, count)) throw std::bad_alloc();
}

void set_text(const ParamType& type, void* value, std::string_view text) {
  resize(type, value, text.size());
  std::ranges::copy(text, static_cast<char*>(type.at(value, 0)));
}

bool within_bounds(const Param& param, double number) {
  const Param unbounded;
  const double min = param.takes_infinity && param.min == unbounded.min ? -infinity : param.min;
  const double max = param.takes_infinity && param.max == unbounded.max ? infinity : param.max;
  return (param.excludes_min ? number > min : number >= min) && number <= max;
}

/// Spreadsheets and some keyboards write numbers in ways that YAML reads as text.
std::string hint_for(const Node& node) {
  if (const std::optional<DecimalCommas> commas = find_decimal_commas(node))
    return "; " + commas->advice;
  const Node& first = node.is_list() && node.size() > 0 ? *node.items[0] : node;
  if (first.text.find_first_not_of("0123456789+-.,; ") != std::string_view::npos) return {};
  if (first.text.find(';') != std::string_view::npos)
    return "; separate a list's items with commas";
  if (first.text.find(',') != std::string_view::npos)
    return "; write a decimal point, or put a list in brackets";
  return {};
}

/// From `[r, g, b]` or `[r, g, b, opacity]`.
std::optional<Color> parse_channels(const Node& list) {
  if (list.size() < 3 || list.size() > 4) return std::nullopt;
  std::array<float, 4> channels{0, 0, 0, 1};
  for (std::size_t i = 0; i < list.size(); ++i) {
    const double value = list.items[i]->number().value_or(-1);
    if (!(value >= 0 && value <= 1)) return std::nullopt;
    channels[i] = static_cast<float>(value);
  }
  return Color{channels[0], channels[1], channels[2], channels[3]};
}

}  // namespace

void flatten(Target target, std::vector<Slot>& slots) {
  for (const Param& param : target.params) {
    void* const value = param.type != nullptr ? param.member(target.object) : nullptr;
    if (*param.name == '\0' && value != nullptr)
      flatten({{param.type->rows, param.type->size}, value}, slots);
    else slots.push_back({&param, value});
  }
}

const Param* find_param(std::span<const Param> params, std::string_view key) {
  for (const Param& param : params) {
    if (*param.name == '\0') {
      if (const Param* const found = find_param({param.type->rows, param.type->size}, key))
        return found;
    } else if (equal_ignoring_case(param.name, key)) {
      return &param;
    }
  }
  return nullptr;
}

void Binder::fill(Target target, const Node& mapping, const Document* owner,
                  const ReadingContext& context) {
  Diagnostics diagnostics;
  Binder binder(diagnostics, context);
  binder.is_filling_ = true;
  binder.checked_ = owner;
  binder.bind(mapping, {target}, "this section");
  diagnostics.throw_if_failed();
}

bool Binder::bind(const Node& mapping, std::span<const Target> targets, std::string_view owner) {
  const std::size_t errors = diagnostics_.error_count();
  std::vector<Slot> slots;
  for (const Target& target : targets) flatten(target, slots);

  std::vector<const Node*> given(slots.size());
  const auto all_keys =
      std::ranges::find_if(slots, [](const Slot& s) { return *s.param->name == '*'; });
  if (all_keys != slots.end()) *static_cast<Setting*>(all_keys->value) = {&mapping};
  for (std::size_t i = 0; mapping.is_mapping() && i < mapping.size(); ++i) {
    const Node& key = mapping.key(i);
    const auto slot = std::ranges::find_if(
        slots, [&](const Slot& s) { return equal_ignoring_case(key.text, s.param->name); });
    if (slot == slots.end()) {
      if (is_filling_) continue;
      if (i > 0 && key.number() && mapping.value(i).is_null() && mapping.value(i - 1).number())
        diagnostics_.error(
            key.location,
            "this number has no key; write a decimal point in place of the comma before it");
      else if (all_keys == slots.end()) report_unknown(key, slots, owner);
    } else if (slot->param->type == nullptr) {
      diagnostics_.notice(key.location,
                          fmt::format("'{}' is ignored: {}", key.text, slot->param->help));
    } else {
      given[static_cast<std::size_t>(slot - slots.begin())] = &mapping.value(i);
    }
  }

  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Param& param = *slots[i].param;
    if (given[i] != nullptr && !given[i]->is_null()) {
      read(*given[i], param, *param.type, slots[i].value, true);
    } else if (param.is_required) {
      diagnostics_.error(mapping.location,
                         fmt::format("{} needs '{}' ({})", owner, param.name, param.help));
    }
  }
  return diagnostics_.error_count() == errors;
}

bool Binder::bind_section(const Node& node, Target target, std::string_view key) {
  if (node.is_mapping()) return bind(node, {target}, key);
  diagnostics_.error(node.location,
                     fmt::format("'{}' must be a mapping, not {}", key, describe(node)));
  return false;
}

void Binder::report_unknown(const Node& key, std::span<const Slot> slots, std::string_view owner) {
  std::vector<std::string_view> known;
  for (const Slot& slot : slots) {
    if (slot.param->type != nullptr) known.emplace_back(slot.param->name);
  }
  const std::string message =
      fmt::format("unknown key {} in {}{}", shown(key.text), owner, suggestion(key.text, known));
  diagnostics_.error_unless_in_file(key.location, message);
}

bool Binder::mismatch(const Node& node, const Param& param, std::string_view expected) {
  diagnostics_.error(node.location, fmt::format("'{}' takes {}, not {}{}", param.name, expected,
                                                describe(node), hint_for(node)));
  return false;
}

bool Binder::read(const Node& node, const Param& param, const ParamType& type, void* value,
                  bool outermost) {
  switch (type.form) {
    case Form::boolean:
      if (!node.boolean()) return mismatch(node, param, "true or false");
      *static_cast<bool*>(value) = *node.boolean();
      return true;
    case Form::integer:
    case Form::number: return read_number(node, param, type, value);
    case Form::choice: return read_choice(node, param, value);
    case Form::text:
      if (!node.is_scalar()) return mismatch(node, param, "text");
      set_text(type, value, node.text);
      return true;
    case Form::file:
      return node.is_scalar() ? read_file_name(node, param, type, value)
                              : mismatch(node, param, "a file name");
    case Form::color: return read_color(node, param, *static_cast<Color*>(value));
    case Form::setting: *static_cast<Setting*>(value) = {&node}; return true;
    case Form::optional:
      resize(type, value, node.is_null() ? 0 : 1);
      return node.is_null() || read(node, param, *type.item, type.at(value, 0), outermost);
    case Form::list: return read_list(node, param, type, value, outermost);
    case Form::table: return bind_section(node, {{type.rows, type.size}, value}, param.name);
  }
  return false;
}

bool Binder::read_color(const Node& node, const Param& param, Color& color) {
  ColorName name{node};
  if (node.is_list()) name.color = parse_channels(node);
  else context_.read_color(name);
  if (name.color) {
    color = *name.color;
    return true;
  }
  diagnostics_.error(
      node.location,
      fmt::format("'{}' takes a colour (a name, '#rrggbb', or [r, g, b] from 0 to 1), not {}{}",
                  param.name, describe(node), suggestion(node.text, {&name.nearest_name, 1})));
  return false;
}

bool Binder::read_number(const Node& node, const Param& param, const ParamType& type, void* value) {
  const bool whole = type.form == Form::integer;
  const double number = node.number().value_or(std::nan(""));
  const double largest_whole =
      type.size == 4 ? 0x1p31 - 1 : 0x1p53;  // what an int or a double holds
  const bool is_allowed_nan = param.takes_nan && node.number() && std::isnan(number);
  const bool suits_type =
      !whole || (number == std::floor(number) && std::abs(number) <= largest_whole);
  if (!(within_bounds(param, number) || is_allowed_nan) || !suits_type) {
    // The bounds that every number has would only distract, unless this one may be beyond them.
    constexpr double huge = 1e9;
    const std::string bounds = describe_bounds(param, std::abs(number) > huge);
    return mismatch(
        node, param,
        (whole ? "a whole number" : "a number") + std::string(bounds.empty() ? "" : " ") + bounds);
  }
  if (!whole) {
    *static_cast<double*>(value) = number;
  } else if (type.size == 4) {
    *static_cast<std::int32_t*>(value) = static_cast<std::int32_t>(number);
  } else {
    const auto integer = static_cast<std::int64_t>(number);
    std::memcpy(value, &integer, sizeof integer);
  }
  return true;
}

bool Binder::read_choice(const Node& node, const Param& param, void* value) {
  const std::vector<std::string_view> words = split(param.choices, ' ');
  for (int i = 0; const std::string_view word : words) {
    if (equal_ignoring_case(word, node.text)) {
      std::memcpy(value, &i, sizeof i);
      return true;
    }
    ++i;
  }
  diagnostics_.error(node.location,
                     fmt::format("'{}' takes {}, not {}{}", param.name, describe_choices(param),
                                 describe(node), suggestion(node.text, words)));
  return false;
}

// IR-SIM falls back on its own assets, by their file names.
std::string Binder::find_shipped_file(const Node& node) {
  std::error_code ignored;
  const std::filesystem::path shipped =
      context_.shipped_files / std::filesystem::path(node.text).filename();
  if (!std::filesystem::is_regular_file(shipped, ignored)) return {};
  diagnostics_.warning(
      node.location,
      fmt::format(
          "{} was not found, so Paddock's own file of that name is used; it differs from IR-SIM's",
          shown(node.text)));
  return shipped;
}

std::string Binder::find_file(const Node& node) {
  namespace fs = std::filesystem;
  if (checked_ != nullptr) {
    const auto known = checked_->files.find(&node);
    if (known != checked_->files.end()) return known->second;
  }
  std::error_code ignored;
  const fs::path given(node.text);
  const char* const holder =
      node.location.line != 0 ? node.location.source : context_.world_path.c_str();
  const fs::path beside = fs::path(holder).parent_path() / given;
  const bool here = fs::is_regular_file(given, ignored),
             there = fs::is_regular_file(beside, ignored);
  if (!here && !there) return find_shipped_file(node);
  const bool is_another = here && !fs::equivalent(given, beside, ignored);
  if (is_another && there) {
    diagnostics_.warning(node.location,
                         fmt::format("{} is read from the working folder, though there is also {}",
                                     shown(node.text), shown(beside.string())));
  } else if (is_another && !std::string_view(node.location.source).starts_with("--")) {
    // On the command line, the working folder is what is meant.
    diagnostics_.warning(node.location,
                         fmt::format("{} is read from the working folder, as there is no {}",
                                     shown(node.text), shown(beside.string())));
  }
  std::string path = fs::absolute(here ? given : beside).lexically_normal();
  if (document_ != nullptr) document_->files[&node] = path;
  return path;
}

bool Binder::read_file_name(const Node& node, const Param& param, const ParamType& type,
                            void* value) {
  const std::string path = find_file(node);
  if (path.empty() && param.may_be_missing) {
    set_text(type, value, node.text);
    return true;
  }
  if (path.empty()) {
    diagnostics_.error(
        node.location,
        fmt::format(
            "cannot find the file {}{}", shown(node.text),
            node.text.starts_with('/') ? "" : " in the working folder or beside the world file"));
  }
  set_text(type, value, path);
  return !path.empty();
}

bool Binder::read_list(const Node& node, const Param& param, const ParamType& type, void* value,
                       bool outermost) {
  const auto [least, most] = list_length(param, type, outermost);
  if (!node.is_list() || node.size() < least || node.size() > most) {
    return mismatch(node, param, describe_type(param, type, outermost));
  }
  if (const std::optional<DecimalCommas> commas = find_decimal_commas(node);
      commas && commas->count >= least && type.item->form == Form::number) {
    diagnostics_.warning(node.location, fmt::format("'{}' is read as {} numbers; {}", param.name,
                                                    node.size(), commas->advice));
  }
  resize(type, value, node.size());
  bool good = true;
  for (std::size_t i = 0; i < node.size(); ++i) {
    good = read(*node.items[i], param, *type.item, type.at(value, i), false) && good;
  }
  return good;
}

}  // namespace paddock::core
