#include "model/plugin_reader.hpp"

#include "config/describe.hpp"
#include "model/keys.hpp"

namespace paddock::core {

const Node* plugin_name(const Node& settings) {
  return settings.is_scalar() ? &settings : settings.find("name");
}

std::optional<PluginReader::Checked> PluginReader::read(Kind kind, const Node& settings,
                                                        std::span<const Target> common) {
  const Node* name = plugin_name(settings);
  const Node* const type = kind == Kind::sensor ? settings.find("type") : nullptr;
  if (name == nullptr) name = type;
  if (type != nullptr && !equal_ignoring_case(type->text, name->text)) {
    const std::string message =
        fmt::format("'type' has no effect, as 'name' makes this a {}", shown(name->text));
    binder_.diagnostics().error_unless_in_file(type->location, message);
  }
  const Location location = name != nullptr ? name->location : settings.location;
  try {
    const bool has_default = kind == Kind::sensor || kind == Kind::map || kind == Kind::physics ||
                             kind == Kind::kinematics || kind == Kind::planner;
    if (settings.is_list() || settings.is_null() ||
        (name != nullptr ? !name->is_scalar() : !has_default)) {
      throw Error(fmt::format("give a {} plugin as NAME or as {{name: NAME, ...}}", name_of(kind)));
    }
    const Instance trial(
        {&registry_.get(kind, name != nullptr ? name->text : alias::for_kind), &settings});
    NameKey name_key;
    // A plugin's own key wins over the engine's of the same name.
    std::vector<Target> targets{name_key, trial.params()};
    targets.insert(targets.end(), common.begin(), common.end());
    if (!binder_.bind(settings, targets, trial.choice().plugin->title())) return std::nullopt;
    return Checked{trial.choice(), format_values(trial.params())};
  } catch (const LocatedError& error) {
    binder_.diagnostics().error(error.location(), error.message);
  } catch (const Error& error) {
    binder_.diagnostics().error(location, error.what());
  }
  return std::nullopt;
}

PluginSpecPtr PluginReader::share(const Checked& checked, std::string_view role,
                                  PluginSpec details) {
  details.choice = checked.choice;
  details.purpose = checked.choice.plugin->title() + details.purpose;
  details.key = fmt::format("{} {} {}", details.purpose, role, checked.values);
  if (const auto known = by_key_.find(details.key); known != by_key_.end()) return known->second;
  if (PluginSpecPtr existing = find_existing ? find_existing(details.key) : nullptr)
    return existing;
  details.document = document_;
  PluginSpecPtr spec = std::make_shared<const PluginSpec>(std::move(details));
  by_key_.emplace(spec->key, spec);
  return spec;
}

}  // namespace paddock::core
