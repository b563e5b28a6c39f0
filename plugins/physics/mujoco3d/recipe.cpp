#include "recipe.hpp"

#include <fmt/ranges.h>

#include <paddock/rotation.hpp>

namespace mujoco3d {
namespace {

std::string summary_of(const Home& home) {
  return fmt::format("{} {} {}", home.keyframe, home.in_order, home.by_name);
}

}  // namespace

Home::Home(Setting setting, std::string own_key) : key(std::move(own_key)) {
  const Node* const node = node_of(setting);
  if (node == nullptr || node->is_null()) return;
  const auto number = [&](const Node& item) {
    const std::optional<double> value = item.number();
    if (!value || !std::isfinite(*value))
      throw Error(
          "'home' takes a keyframe's name, a list of numbers, or a mapping from joints' "
          "names to numbers",
          key);
    return *value;
  };
  if (node->is_scalar()) keyframe = node->text;
  for (std::size_t k = 0; k < node->size(); ++k) {
    if (node->is_list()) in_order.push_back(number(*node->items[k]));
    else by_name[std::string(node->key(k).text)] = number(node->value(k));
  }
}

Recipe::Recipe(const BodyKeys& body, const BodyKeys3d& body_3d, const ModelKeys& model,
               Role own_role, std::vector<std::string> folders)
    : file(body.model_file),
      rail(model.rail),
      door(body_3d.door),
      home(model.home, "home"),
      base(model.base),
      role(own_role),
      scale(model.scale),
      has_motors(model.motors),
      friction(body.friction),
      model_path(std::move(folders)),
      digest(model.model_digest) {
  constexpr double usual_door_height = 2;  // m
  if (door) door_height = body_3d.height.value_or(usual_door_height);
  if (door && !file.empty()) throw Error("a door takes no 'model_file'", "door");
  if (body.mass.value_or(infinity) < infinity) mass = body.mass;
  for (const AttachKeys& keys : model.attach) {
    attachments.push_back({keys.model_file,
                           keys.site,
                           {{keys.pos[0], keys.pos[1], keys.pos[2]}, from_rpy(keys.rpy)},
                           Home(keys.home, fmt::format("attach.{}.home", attachments.size()))});
  }
}

std::string Recipe::summary() const {
  std::string text = fmt::format("{} {} {} {} {}", file, summary_of(home), scale, mass.value_or(-1),
                                 friction.value_or(-1));
  if (has_motors) text += " motors";
  if (rail) text += fmt::format(" rail {} {}", rail->axis, rail->range);
  if (door) {
    text += fmt::format(" door {} {} {} {} {} {} {}", door->width, door_height, door->max_angle,
                        door->kp, door->kd, static_cast<int>(door->hinge_side),
                        static_cast<int>(door->swing));
  }
  for (const Attachment& part : attachments) {
    text += fmt::format(" with {} {} {} {}", part.file, part.site, to_numbers(part.offset),
                        summary_of(part.home));
  }
  return text;
}

}  // namespace mujoco3d
