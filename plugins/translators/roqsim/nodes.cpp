#include "nodes.hpp"

#include <paddock/number_hints.hpp>

namespace roqsim {
namespace {

/// These only name things for ROS and MuJoCo, or choose looks that Paddock has its own of.
const std::set<std::string_view> idle_keys{"action_name",
                                           "base_body",
                                           "base_joint",
                                           "compressed",
                                           "confidence",
                                           "controllable",
                                           "controller_name",
                                           "dedup_assets",
                                           "depth_codec",
                                           "depth_frame_id",
                                           "dwell",
                                           "emit_static_tf",
                                           "exclude_body",
                                           "fov_alpha",
                                           "fov_near",
                                           "fov_range",
                                           "fov_rays",
                                           "frame_id",
                                           "ft",
                                           "goal_endpoint",
                                           "gripper_controller_name",
                                           "jpeg_quality",
                                           "motion",
                                           "name",
                                           "namespace",
                                           "outfit",
                                           "prefix",
                                           "publish_static_tf",
                                           "publish_tf",
                                           "show_fov",
                                           "skin",
                                           "stream_commands",
                                           "sync",
                                           "tf_rate",
                                           "topics",
                                           "velocity_commands",
                                           "walker"};

bool is_split_number(const Node& mapping, std::size_t k) {
  return k > 0 && mapping.key(k).number() && mapping.value(k).is_null() &&
         mapping.value(k - 1).number();
}

void report_keys(const Node& given, const Entry& entry, bool only_misspelt, Messages& messages) {
  constexpr std::size_t most_slips = 2;  // letters
  const std::vector<std::string_view> asked(entry.asked.begin(), entry.asked.end());
  for (std::size_t k = 0; given.is_mapping() && k < given.size(); ++k) {
    const Node& key = given.key(k);
    const std::string text = lower_case(key.text);
    if (entry.asked.contains(text) || idle_keys.contains(text)) continue;
    if (is_split_number(given, k)) continue;  // an error already
    const std::string_view nearest = nearest_word(text, asked);
    if (only_misspelt && (nearest.empty() || detail::edit_distance(text, nearest) > most_slips))
      continue;
    messages.warning(
        key.location,
        fmt::format("Paddock does not use the key {} of {}{}", quote(key.text), quote(entry.type),
                    nearest.empty() ? "" : fmt::format("; did you mean '{}'?", nearest)));
  }
}

}  // namespace

void refuse_split_numbers(const Node& node, Messages& messages) {
  for (std::size_t k = 0; node.is_mapping() && k < node.size(); ++k) {
    if (is_split_number(node, k))
      messages.error(
          node.key(k).location,
          "this number has no key; write a decimal point in place of the comma before it");
  }
  for (const Node* item : node.items) refuse_split_numbers(*item, messages);
}

std::vector<Entry> read_entries(std::span<const Node* const> items, Messages& messages) {
  std::vector<Entry> entries;
  for (const Node* item : items) {
    if (item->is_scalar()) entries.push_back({item->text, item->location});
    else if (!item->is_mapping())
      messages.error(
          item->location,
          "in roqsim's format, each item of 'plugins' must be written as 'TYPE: {keys}'");
    refuse_split_numbers(*item, messages);
    const std::size_t first = entries.size();
    for (std::size_t k = 0; item->is_mapping() && k < item->size(); ++k) {
      const Node &type = item->key(k), &keys = item->value(k);
      if (type.text == "name") continue;
      if (keys.is_mapping() || keys.is_null())
        entries.push_back({type.text, item->location, {&keys}, item->find("name")});
      else if (entries.size() > first)
        messages.error(
            type.location,
            fmt::format("{} is read as a plugin; indent it further to make it a key of {}",
                        quote(type.text), quote(entries[first].type)));
      else messages.error(keys.location, "the keys of " + quote(type.text) + " must be a mapping");
    }
  }
  return entries;
}

std::vector<Entry> read_manifest(const Node& manifest, Messages& messages) {
  const std::set<std::string> known{"plugins", "assets", "fov"};
  for (std::size_t k = 0; k < manifest.size(); ++k) {
    const Node& key = manifest.key(k);
    if (!known.contains(lower_case(key.text)))
      messages.warning(key.location, fmt::format("Paddock does not use the key {}, because a "
                                                 "manifest with 'plugins' is in roqsim's format",
                                                 quote(key.text)));
  }
  const Node* const plugins = manifest.find("plugins");
  return read_entries(as_list(plugins), messages);
}

const Node& Writer::numbers(std::span<const double> values) {
  Items items;
  for (const double value : values) items.push_back(&number(value));
  return list(items);
}

void Writer::put(Items& items, std::string_view key, const Node& value) {
  const Node& changed = with_key(tree, mapping(items), tree.scalar(key, value.location), value);
  items.assign(changed.items.begin(), changed.items.end());
}

double Writer::number_of(const Node* value, std::string_view key, double usual) {
  if (value == nullptr) return usual;
  if (const std::optional<double> read = value->number(); read && std::isfinite(*read))
    return *read;
  messages.error(value->location,
                 fmt::format("'{}' takes a number{}", key, why_not_a_number(*value)));
  return usual;
}

bool Writer::flag_of(const Entry& entry, std::string_view key, bool usual) {
  const Node* const value = entry.find(key);
  if (value != nullptr && !value->boolean())
    messages.error(value->location, fmt::format("'{}' takes true or false", key));
  return value != nullptr ? value->boolean().value_or(usual) : usual;
}

std::string_view Writer::choice_of(const Entry& entry, std::string_view key, std::string_view usual,
                                   std::string_view other) {
  const std::string given = entry.text(key, usual);
  if (equal_ignoring_case(given, other)) return other;
  if (!equal_ignoring_case(given, usual))
    messages.error(entry.find(key)->location,
                   fmt::format("'{}' takes {} or {}, not {}", key, usual, other, quote(given)));
  return usual;
}

std::vector<double> Writer::numbers_of(const Node* value, std::string_view key, std::size_t least,
                                       std::size_t most) {
  std::vector<double> read;
  if (value == nullptr) return read;
  report_decimal_commas(*value, key, least);
  if (value->is_list_of_numbers() && value->size() >= least && value->size() <= most) {
    for (const Node* item : value->items) read.push_back(number_of(item, key, 0));
    return read;
  }
  messages.error(
      value->location,
      fmt::format("'{}' takes a list of {} numbers", key,
                  least == most ? std::to_string(least) : fmt::format("{} to {}", least, most)));
  read.resize(least);
  return read;
}

std::array<double, 3> Writer::triple_of(const Node* value, std::string_view key) {
  std::array<double, 3> triple{};
  std::ranges::copy(numbers_of(value, key, 2, 3), triple.begin());
  return triple;
}

bool Writer::require(const Entry& entry, std::string_view key) {
  if (entry.find(key) != nullptr) return true;
  messages.error(entry.location, fmt::format("{} needs '{}'", quote(entry.type), key));
  return false;
}

void Writer::report_decimal_commas(const Node& given, std::string_view key, std::size_t least) {
  const std::optional<DecimalCommas> commas = find_decimal_commas(given);
  if (!commas || commas->count < least) return;
  messages.warning(given.location, fmt::format("'{}' is read as {} numbers; {}", key, given.size(),
                                               commas->advice));
}

void Writer::report_unread(const Entry& entry) {
  if (!entry.layers.empty()) report_keys(*entry.layers[0], entry, false, messages);
}

void Writer::report_misspelt(const Entry& entry) {
  for (const Node* layer : entry.layers) report_keys(*layer, entry, true, messages);
}

}  // namespace roqsim
