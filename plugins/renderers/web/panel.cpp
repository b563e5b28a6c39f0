#include "panel.hpp"

#include <paddock/text.hpp>

#include "frame_encoder.hpp"

namespace drawing {

nlohmann::ordered_json panel_as_json(const Picture& picture, const Camera& camera,
                                     std::string_view search) {
  using Json = nlohmann::ordered_json;
  constexpr std::size_t most_robots = 200;
  Json buttons = Json::array(), robots = Json::array(), facts = Json::array(),
       handles = Json::array();
  for (const Picture::Button& button : buttons_of(picture, camera))
    buttons.push_back({{"name", button.name}, {"label", button.label}});
  for (const Fact& fact : picture.facts)
    facts.push_back({{"name", fact.name},
                     {"text", fact.text},
                     {"unit", fact.unit},
                     {"value", fact.value.value_or(infinity)}});
  for (const auto& [name, position, radius] : picture.handles)
    handles.push_back({{"name", name}, {"position", {position.x, position.y}}, {"radius", radius}});

  const std::string wanted = lower_case(trim(search));
  const auto fits = [&](std::string_view text) {
    return wanted.empty() || lower_case(text).find(wanted) != std::string::npos;
  };
  std::size_t total = 0;
  for (const Picture::Entry& object : picture.objects) {
    if ((object.flags & flag::robot) == 0 || !(fits(object.name) || fits(object.status))) continue;
    ++total;
    if (total > most_robots && object.id != picture.selected) continue;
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
          {"robots", robots},
          {"unlisted", total - robots.size()},
          {"selected", picture.selected},
          {"selectedName", selected != nullptr ? selected->name : ""},
          {"facts", facts},
          {"handles", handles},
          {"help", controls_help(picture)},
          {"withContacts", camera.with_contacts},
          {"nextCamera", next ? Json(*next) : Json(-1)}};
}

}  // namespace drawing
