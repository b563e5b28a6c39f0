#include "model/looks.hpp"

#include <fstream>

#include "paddock/text.hpp"

namespace paddock::core {
namespace {

Sprite read_sprite(const Node& name, Binder& binder) {
  // A picture that is missing must not keep a world from running.
  if (const std::string path = binder.find_file(name); !path.empty()) {
    std::string start(4, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), 4);
    if (start == "\x89PNG") return {Sprite::Form::file, std::nullopt, path};
    binder.diagnostics().warning(
        name.location,
        fmt::format("{} is not a PNG file, so the shape is drawn", shown(name.text)));
    return {};
  }
  const std::array<std::pair<std::string_view, Sprite>, 5> built_in{
      {{"car_green.png", {Sprite::Form::car, rgb(0x117733)}},
       {"car_blue.png", {Sprite::Form::car, rgb(0x0072B2)}},
       {"car_red.png", {Sprite::Form::car, rgb(0xCC3311)}},
       {"diff_robot0.png", {Sprite::Form::rover}},
       {"diff_robot1.png", {Sprite::Form::vacuum}}}};
  std::vector<std::string_view> names;
  for (const auto& [known, sprite] : built_in) {
    if (equal_ignoring_case(known, name.text)) return sprite;
    names.push_back(known);
  }
  binder.diagnostics().warning(name.location,
                               fmt::format("cannot find the sprite {}, so the shape is drawn{}",
                                           shown(name.text), suggestion(name.text, names)));
  return {};
}

}  // namespace

void read_looks(Blueprint& blueprint, const WorldPlot& plot, Binder& binder) {
  const Layout* const layout =
      blueprint.kinematics ? &blueprint.kinematics->descriptor().layout : nullptr;
  const bool is_robot = layout != nullptr && layout->driven && blueprint.role() == flag::robot;
  const bool is_car = is_robot && layout->command[1] == Axis::steer;
  blueprint.colors = {is_robot ? plot.ink(is_car ? Ink::car : Ink::robot)
                      : layout != nullptr && !layout->driven
                          ? plot.ink(Ink::pushable)
                          : plot.obstacle_color.value_or(plot.foreground())};
  if (const Node* const given = node_of(blueprint.keys.color)) {
    if (equal_ignoring_case(given->text, "cycle")) blueprint.colors = plot.palette;
    else binder.read(*given, {.name = "color"}, blueprint.colors[0]);
  }
  if (!blueprint.keys.description.empty()) {
    blueprint.sprite = read_sprite(*blueprint.source->find("description"), binder);
  } else if (is_car) {
    blueprint.sprite.form = Sprite::Form::car;
  }
}

}  // namespace paddock::core
