#include "panel.hpp"

#include "frame_encoder.hpp"

namespace drawing {
namespace {

nlohmann::ordered_json scrubber_as_json(const std::optional<Scrubber>& scrubber) {
  if (!scrubber) return nullptr;
  nlohmann::ordered_json ticks = nlohmann::ordered_json::array();
  for (const auto& [moment, is_trouble] : scrubber->ticks) ticks.push_back({moment, is_trouble});
  const auto [first, shown, present, last] = scrubber->moments;
  return {
      {"first", first}, {"shown", shown}, {"present", present}, {"last", last}, {"ticks", ticks}};
}

}  // namespace

nlohmann::ordered_json panel_as_json(const Picture& picture, const Camera& camera,
                                     std::string_view search) {
  using Json = nlohmann::ordered_json;
  constexpr std::size_t most_robots = 200;
  Json buttons = Json::array(), robots = Json::array(), facts = Json::array(),
       handles = Json::array();
  for (const Picture::Button& button : buttons_of(picture, camera))
    buttons.push_back(
        {{"name", button.name}, {"label", button.label}, {"isEnabled", button.is_enabled}});
  for (const Fact& fact : picture.facts)
    facts.push_back({{"name", fact.name},
                     {"text", fact.text},
                     {"unit", fact.unit},
                     {"value", fact.value.value_or(infinity)}});
  for (const auto& [name, position, radius] : picture.handles)
    handles.push_back({{"name", name}, {"position", {position.x, position.y}}, {"radius", radius}});

  Json fields = Json::array();
  for (const auto& [name, hint] : picture.fields)
    fields.push_back({{"name", name}, {"hint", hint}});

  const std::vector<const ListedObject*> found = search_robots(picture, search);
  for (std::size_t k = 0; k < found.size(); ++k) {
    const ListedObject& object = *found[k];
    if (k >= most_robots && object.id != picture.selected) continue;
    robots.push_back({{"id", object.id},
                      {"name", object.name},
                      {"color", css_color(object.color)},
                      {"status", object.status},
                      {"inTrouble", object.is_in_trouble},
                      {"selected", object.id == picture.selected}});
  }
  const ListedObject* const selected = find_object(picture, picture.selected);
  const std::optional<std::size_t> next = next_camera(picture, camera.seen_through);
  return {{"name", picture.name},
          {"time", picture.time},
          {"notes", picture.notes},
          {"warnings", picture.warnings},
          {"buttons", buttons},
          {"fields", fields},
          {"scrubber", scrubber_as_json(picture.scrubber)},
          {"robots", robots},
          {"unlisted", found.size() - robots.size()},
          {"selected", picture.selected},
          {"selectedName", selected != nullptr ? selected->name : ""},
          {"facts", facts},
          {"handles", handles},
          {"help", controls_help(picture)},
          {"withContacts", camera.with_contacts},
          {"nextCamera", next ? Json(*next) : Json(-1)}};
}

}  // namespace drawing
