// A JSON Schema (draft 7) of world files. It is for editors, so it allows the partial entries of a
// file that extends another; `sim world check` has the last word.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <paddock/text.hpp>

#include "common/builtin.hpp"
#include "common/reference.hpp"

namespace paddock::tools {
namespace {

using Json = nlohmann::json;
using Form = ParamType::Form;

Json link(std::string_view name) { return {{"$ref", fmt::format("#/definitions/{}", name)}}; }
Json typed(const char* type) { return {{"type", type}}; }
Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}}; }
Json any_of(std::vector<Json> choices) { return {{"anyOf", std::move(choices)}}; }
Json one_or_list(const Json& item) { return any_of({item, list_of(item)}); }
Json mapping(Json properties) {
  const bool takes_any_key = properties.contains("*");
  properties.erase("*");
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", takes_any_key}};
}

Json number_schema(const Param& param, bool whole) {
  Json schema = typed(whole ? "integer" : "number");
  if (param.min != Param{}.min)
    schema[param.excludes_min ? "exclusiveMinimum" : "minimum"] = param.min;
  if (param.max != Param{}.max) schema["maximum"] = param.max;
  // YAML 1.1 parsers hand on 1e-2 and inf as text.
  const Json spelt{
      {"type", "string"},
      {"pattern", param.takes_infinity ? R"(^[-+]?(\.?[iI][nN][fF]|[\d.]+[eE][-+]?\d+)$)"
                                       : R"(^[-+]?[\d.]+[eE][-+]?\d+$)"}};
  return any_of({schema, spelt});
}

Json properties_of(const Keys& keys, const std::string& prefix = {});

Json value_schema(const Keys& keys, const Key& key, const ParamType& type, bool outermost) {
  const Param& param = *key.param;
  switch (type.form) {
    case Form::boolean: return {{"enum", {true, false, 0, 1}}};
    case Form::integer:
    case Form::number: return number_schema(param, type.form == Form::integer);
    case Form::choice: return {{"enum", split(param.choices, ' ')}};
    case Form::text: return {{"type", {"string", "number", "boolean"}}};
    case Form::file: return typed("string");
    case Form::color: return {{"type", {"string", "number", "array"}}};
    case Form::setting: return key.name == "planner" ? link("planner") : Json::object();
    case Form::optional: return value_schema(keys, key, *type.item, outermost);
    case Form::table: return mapping(properties_of(keys, key.name + "."));
    case Form::list: break;
  }
  Json list = list_of(value_schema(keys, key, *type.item, /*outermost=*/false));
  std::size_t least = outermost ? param.min_items : param.min_inner;
  std::size_t most = outermost ? param.max_items : param.max_inner;
  if (type.size != 0) {
    least = type.size;
    most = type.size;
  }
  if (least != 0) list["minItems"] = least;
  if (most != Param{}.max_items) list["maxItems"] = most;
  return list;
}

/// Each key's schema is `anyOf` its own type, which comes first, and null.
Json properties_of(const Keys& keys, const std::string& prefix) {
  Json properties = Json::object();
  for (const Key& key : keys) {
    if (!key.name.starts_with(prefix) || key.name.find('.', prefix.size()) != std::string::npos)
      continue;
    Json schema =
        any_of({value_schema(keys, key, *key.param->type, /*outermost=*/true), typed("null")});
    schema["description"] = fmt::format("{} ({})", key.param->help, key.takes());
    if (!key.default_value.empty()) {
      schema["default"] = Json::accept(key.default_value) ? Json::parse(key.default_value)
                                                          : Json(key.default_value);
    }
    properties[key.param->name] = schema;
  }
  return properties;
}

Json& type_of(Json& properties, const char* key) { return properties[key]["anyOf"][0]; }

/// `NAME`, or a mapping whose name decides its other keys.
Json kind_schema(Host& host, Kind kind, std::span<const Installed> plugins,
                 const Keys& common_keys) {
  Json names = Json::array(), cases = Json::array();
  if (kind == Kind::kinematics) names.push_back("static");
  for (const auto& [plugin, library] : plugins) {
    if (plugin->kind != kind) continue;
    Json own_names = Json::array({plugin->name});
    for (const std::string_view alias : split(plugin->aliases, ',')) {
      if (!trim(alias).empty()) own_names.push_back(trim(alias));
    }
    names.insert(names.end(), own_names.begin(), own_names.end());
    Json properties = properties_of(common_keys);
    properties.update(properties_of(keys_of(host, *plugin)));
    properties["name"] = {{"description", plugin->summary}};
    const auto named_by = [&](const char* key) {
      return Json{{"properties", {{key, {{"enum", own_names}}}}}, {"required", {key}}};
    };
    cases.push_back({{"if", kind == Kind::sensor ? any_of({named_by("name"), named_by("type")})
                                                 : named_by("name")},
                     {"then", mapping(properties)}});
  }
  const Json name = names.empty() ? Json(false) : Json{{"enum", names}};
  Json with_keys{{"type", "object"}, {"properties", properties_of(common_keys)}};
  with_keys["properties"]["name"] = any_of({name, typed("null")});
  if (!cases.empty()) with_keys["allOf"] = cases;
  return any_of({name, with_keys});
}

Json entry_schema(const Keys& keys) {
  Json entry = properties_of(keys);
  const Json numbers = list_of(number_schema({}, /*whole=*/false));
  type_of(entry, "name") = {{"type", {"string", "number"}}};
  type_of(entry, "shape") = link("shape");
  type_of(entry, "state") = numbers;
  type_of(entry, "goal") = one_or_list(numbers);
  type_of(entry, "kinematics") = link("kinematics");
  type_of(entry, "behavior") = link("behavior");
  type_of(entry, "group_behavior") = link("behavior");
  type_of(entry, "sensors") = one_or_list(link("sensor"));
  type_of(entry, "controllers") = one_or_list(link("controller"));
  for (const auto& item : entry.items()) {
    if (item.key() == "number" || item.key() == "distribution" || item.key() == "enabled") continue;
    Json& choices = item.value()["anyOf"];
    choices.push_back(list_of({{"anyOf", choices}}));  // one for each object
  }
  return mapping(entry);
}

Json file_schema(Host& host) {
  auto tables = engine_keys(host);
  Json file = properties_of(tables["file"]);
  type_of(file, "extends") = one_or_list(typed("string"));
  type_of(file, "robot") = one_or_list(link("entry"));
  type_of(file, "obstacle") = one_or_list(link("entry"));
  type_of(file, "plugins") = one_or_list(link("system"));
  type_of(file, "world") = mapping(properties_of(tables["file"], "world."));
  Json& world = type_of(file, "world")["properties"];
  type_of(world, "collision_mode") = link("physics");
  type_of(world, "obstacle_map") = any_of({typed("string"), link("map")});
  type_of(world, "renderers") = one_or_list(link("renderer"));

  Json shape = properties_of(tables["shape"]);
  type_of(shape, "parts")["items"] = link("shape");
  Json definitions{{"entry", entry_schema(tables["entry"])}, {"shape", mapping(shape)}};
  const std::vector<Installed> plugins = load_all(host);
  for (std::uint8_t kind = 0; Kind{kind} != Kind::keys; ++kind) {
    const std::string name(name_of(Kind{kind}));
    definitions[name] = kind_schema(host, Kind{kind}, plugins, tables[name]);
  }
  // Other top-level keys are allowed, as files keep their anchors there.
  return {{"$schema", "http://json-schema.org/draft-07/schema#"},
          {"title", "Paddock world"},
          {"type", "object"},
          {"properties", file},
          {"definitions", definitions}};
}

void print_reference(Host& host) {
  auto tables = engine_keys(host);
  fmt::print(
      "# Key reference\n\n`sim world schema --markdown` writes this page from the parameter "
      "tables.\n");
  for (const auto& [table, title] : {std::pair("file", "The file"),
                                     {"entry", "An entry of `robot` or `obstacle`"},
                                     {"shape", "A shape"},
                                     {"kinematics", "Beside a kinematics model's parameters"},
                                     {"behavior", "Beside a behavior's"},
                                     {"controller", "Beside a controller's"},
                                     {"sensor", "Beside a sensor's"},
                                     {"system", "Beside a system's"},
                                     {"renderer", "Beside a renderer's"}}) {
    fmt::print("\n## {}\n\n{}", title, markdown_table(tables[table]));
  }
}

struct Schema {
  bool markdown = false;

  static constexpr std::array params{param<&Schema::markdown>(
      "markdown", "Print a reference page of the world file's keys instead")};

  int run(Host& host) const {
    if (markdown) print_reference(host);
    else fmt::print("{}\n", file_schema(host).dump(1, ' ', false, Json::error_handler_t::replace));
    return 0;
  }
};

}  // namespace

constexpr Descriptor world_schema_tool =
    tool<Schema>("world schema",
                 "Print a JSON Schema for editors, covering world files and the installed plugins");

}  // namespace paddock::tools
