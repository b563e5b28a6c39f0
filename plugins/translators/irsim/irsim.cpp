// The one pass that turns the spellings of IR-SIM's older versions into today's keys.
#include <paddock/sdk.hpp>

#include "colors.hpp"
#include "idle_keys.hpp"
#include "shipped_maps.hpp"

namespace irsim {
namespace {

using namespace paddock;

/// The node of a key itself, or null.
const Node* find_key(const Node& mapping, std::string_view key) {
  for (std::size_t i = 0; mapping.is_mapping() && i < mapping.size(); ++i) {
    if (equal_ignoring_case(mapping.key(i).text, key)) return &mapping.key(i);
  }
  return nullptr;
}

std::string in_quotes(std::string_view text) { return std::string("'").append(text).append("'"); }

/// Each method gives the node that it was given if there is nothing to change.
class Respelling {
 public:
  explicit Respelling(const Translation& translation)
      : tree_(translation.tree),
        messages_(translation.messages),
        find_plugin_(translation.find_plugin) {}

  const Node& file(const Node& given) {
    const Node* root = &move_section(move_section(given, "plot", "world"), "keyboard", "gui");
    root = &change(*root, "world", &Respelling::world);
    root = &change(*root, "gui", &Respelling::gui);
    root = &change(*root, "robot", &Respelling::entry);
    return change(*root, "obstacle", &Respelling::entry);
  }

  const Node& object(const Node& given) {
    const Node* keys = &change(given, "shape", &Respelling::shape);
    keys = &change(*keys, "plot", &Respelling::plot);
    keys = &change(*keys, "behavior", &Respelling::behavior);
    if (is_named(keys->find("kinematics"), "tile_step"))
      keys = &change(*keys, "behavior", &Respelling::vacuum_behavior);
    return change(*keys, "group_behavior", &Respelling::behavior);
  }

 private:
  using Rule = const Node& (Respelling::*)(const Node&);

  const Node& entry(const Node& given) {
    const Node& translated = object(given);
    report_idle_keys(translated, messages_);
    return translated;
  }

  const Node& shape(const Node& given) {
    return change(rename(given, "wheel_base", "wheelbase"), "parts", &Respelling::shape);
  }

  const Node& plot(const Node& given) {
    const Node* keys = &rename(given, "keep_length", "keep_traj_length");
    keys = &rename(*keys, "edgecolor", "trail_edgecolor");
    return rename(*keys, "linewidth", "trail_linewidth");
  }

  static bool is_named(const Node* plugin, std::string_view name) {
    const Node* const own =
        plugin == nullptr || plugin->is_scalar() ? plugin : plugin->find("name");
    return own != nullptr && equal_ignoring_case(own->text, name);
  }

  /// A robot that moves from tile to tile explores those, and not a map's frontiers.
  const Node& vacuum_behavior(const Node& given) {
    if (!is_named(&given, "explore")) return given;
    const Node& name = tree_.scalar("explore_tiles", given.location);
    return given.is_scalar() ? name : with(given, "name", name);
  }

  /// `wander` was once a behavior of its own.
  const Node& behavior(const Node& given) {
    const Node* const name = given.is_scalar() ? &given : given.find("name");
    if (name == nullptr || !equal_ignoring_case(name->text, "wander")) return given;
    const std::string_view successor = find_plugin_(Kind::behavior, "wander");
    if (successor.empty() || successor == "wander") return given;
    messages_.notice(name->location, "'wander' is an old spelling of {name: " +
                                         std::string(successor) + ", wander: true}");
    const Node& keys = given.is_mapping() ? given : empty_mapping(given.location);
    const Node& named = with(keys, "name", tree_.scalar(successor, name->location));
    return with(named, "wander", tree_.scalar("true", name->location));
  }

  const Node& world(const Node& given) {
    return change(control_mode(given), "obstacle_map", &Respelling::map);
  }

  /// It is an image's path, or a mapping that may have one.
  const Node& map(const Node& given) {
    if (!given.is_scalar()) return change(given, "path", &Respelling::map);
    const std::string path = find_shipped_map(given, messages_);
    return path.empty() ? given : tree_.scalar(path, given.location);
  }

  /// As in IR-SIM, a file's unknown `control_mode` means auto.
  const Node& control_mode(const Node& given) {
    const Node* const mode = given.find("control_mode");
    if (mode == nullptr || !mode->is_scalar() || mode->location.line == 0) return given;
    constexpr std::array<std::string_view, 2> modes{"auto", "keyboard"};
    if (std::ranges::count(modes, lower_case(mode->text)) > 0) return given;
    constexpr std::size_t most_shown = 200;  // letters
    const std::string_view nearest = nearest_word(mode->text, modes);
    messages_.warning(mode->location,
                      "'control_mode' takes auto or keyboard, so " +
                          in_quotes(printable(mode->text.substr(0, most_shown))) +
                          " is read as auto" +
                          (nearest.empty() ? "" : "; did you mean " + in_quotes(nearest) + "?"));
    return with(given, "control_mode", tree_.scalar("auto", mode->location));
  }

  const Node& gui(const Node& given) { return change(given, "keyboard", &Respelling::keyboard); }

  const Node& keyboard(const Node& given) {
    const Node* const both = given.find("vel_max");
    if (both == nullptr) return given;
    const Node& rest = without_key(tree_, given, "vel_max");
    if (!both->is_list() || both->size() != 2) {
      messages_.error(
          both->location,
          "the keyboard's 'vel_max' takes a list of 2 numbers: the speed and the turn rate");
      return rest;
    }
    messages_.notice(both->location,
                     "'vel_max' is an old spelling of 'key_lv_max' and 'key_ang_max'");
    return with(with(rest, "key_lv_max", *both->items[0]), "key_ang_max", *both->items[1]);
  }

  /// Moves a top-level section into `parent`. One that the same file has there is used instead, and
  /// one from another file or from the command line is laid over it.
  const Node& move_section(const Node& root, std::string_view key, std::string_view parent) {
    const Node *const old_key = find_key(root, key), *const home = root.find(parent);
    if (old_key == nullptr || (home != nullptr && !home->is_mapping())) return root;
    const Node* section = root.find(key);
    const Node* const own = home != nullptr ? home->find(key) : nullptr;
    const bool is_replaced =
        own != nullptr && std::string_view(own->location.source) == old_key->location.source;
    messages_.notice(
        old_key->location,
        "top-level " + in_quotes(key) + " is an old spelling of " +
            in_quotes(std::string(parent).append(".").append(key)) +
            (is_replaced ? "; the file has both, so the top-level one is not used" : ""));
    const Node& rest = without_key(tree_, root, key);
    if (section == nullptr || is_replaced) return rest;
    if (own != nullptr) section = &laid_over(*section, *own);
    return with(rest, parent,
                with(home != nullptr ? *home : empty_mapping(old_key->location), key, *section));
  }

  const Node& laid_over(const Node& base, const Node& over) {
    if (!base.is_mapping() || !over.is_mapping()) return over;
    const Node* merged = &base;
    for (std::size_t i = 0; i < over.size(); ++i)
      merged = &with_key(tree_, *merged, over.key(i), over.value(i));
    return *merged;
  }

  /// Where a file has both spellings, today's counts. One from the command line or a request always
  /// does.
  const Node& rename(const Node& mapping, std::string_view old_name, std::string_view name) {
    const Node* const old_key = find_key(mapping, old_name);
    if (old_key == nullptr) return mapping;
    messages_.notice(old_key->location,
                     in_quotes(old_key->text) + " is an old spelling of " + in_quotes(name));
    const Node& rest = without_key(tree_, mapping, old_name);
    const Node* const value = mapping.find(old_name);
    const bool is_replaced = mapping.find(name) != nullptr && old_key->location.line != 0;
    if (value == nullptr || is_replaced) return rest;
    return with_key(tree_, rest, tree_.scalar(name, old_key->location), *value);
  }

  /// Applies a rule to a key's value or, if that is a list, to each item.
  const Node& change(const Node& mapping, std::string_view key, Rule rule) {
    const Node* const value = mapping.find(key);
    if (value == nullptr) return mapping;
    const Node* changed = value;
    if (value->is_list()) {
      std::vector<const Node*> items;
      items.reserve(value->size());
      for (const Node* item : value->items) items.push_back(&(this->*rule)(*item));
      if (!std::ranges::equal(items, value->items))
        changed = &tree_.collection(Node::Form::list, items, value->location);
    } else {
      changed = &(this->*rule)(*value);
    }
    return changed == value ? mapping : with_key(tree_, mapping, *find_key(mapping, key), *changed);
  }

  const Node& with(const Node& mapping, std::string_view key, const Node& value) {
    return with_key(tree_, mapping, tree_.scalar(key, value.location), value);
  }
  const Node& empty_mapping(Location location) {
    return tree_.collection(Node::Form::mapping, {}, location);
  }

  TreeBuilder& tree_;
  Messages& messages_;
  FunctionRef<std::string_view(Kind, std::string_view)> find_plugin_;
};

struct Translator {
  static void translate(Translation& translation) {
    Respelling respelling(translation);
    const Node& root = *translation.root;
    translation.root =
        translation.section == Section::file ? &respelling.file(root) : &respelling.object(root);
  }

  static void read_color(ColorName& name) { read_matplotlib_color(name); }
};

}  // namespace
}  // namespace irsim

PADDOCK_EXPORT(paddock::translator<irsim::Translator>(
    "irsim", "Accepts IR-SIM's older spellings of keys, and Matplotlib's colour names"))
