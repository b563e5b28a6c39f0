#include "hand_driving.hpp"

#include <algorithm>
#include <cstring>

#include "gui_keys.hpp"

namespace teleoperation {

char driving_key(std::string_view key) {
  for (const auto& [arrow, letter] :
       {std::pair("up", 'w'), {"down", 's'}, {"left", 'a'}, {"right", 'd'}}) {
    if (key == arrow) return letter;
  }
  return key.size() == 1 && std::string_view("wsadqe").find(lower(key[0])) != std::string_view::npos
             ? lower(key[0])
             : '\0';
}

HandDriving::Choice HandDriving::choice_by_keys(const World& world) {
  const KeyboardKeys keys = world.keys<GuiSection>().gui.keyboard;
  return {world.keys<ControlModeKey>().is_by_hand() ? 1U : 0U,
          static_cast<ObjectId>(keys.key_id),
          {keys.key_lv, keys.key_ang, keys.key_rot},
          keys.key_lv_max,
          keys.key_ang_max};
}

void HandDriving::follow_keys(const World& world) {
  const Choice by_keys = choice_by_keys(world);
  if (by_keys.is_on != by_keys_.is_on) choice_.is_on = by_keys.is_on;
  if (by_keys.robot != by_keys_.robot) choice_.robot = by_keys.robot;
  for (std::size_t k = 0; k < choice_.command.size(); ++k) {
    if (by_keys.command[k] != by_keys_.command[k]) choice_.command[k] = by_keys.command[k];
  }
  by_keys_ = by_keys;
}

void HandDriving::reset() {
  choice_.is_on = by_keys_.is_on;
  choice_.robot = by_keys_.robot;
  choice_.command = by_keys_.command;
}

void HandDriving::load(std::span<const std::byte> bytes) {
  if (bytes.size() == sizeof choice_) std::memcpy(&choice_, bytes.data(), sizeof choice_);
}

bool HandDriving::hold_key(char key, bool is_down) {
  if (is_held(key) == is_down) return false;
  if (is_down) held_keys_ += key;
  else std::erase(held_keys_, key);
  return true;
}

void HandDriving::change_top_speed(char key) {
  constexpr double notch = 0.2;  // m/s or rad/s
  double& top = key == lower(key) ? choice_.top_turn_rate : choice_.top_speed;
  top = std::max(top + (lower(key) == 'c' ? notch : -notch), 0.0);
}

void HandDriving::drive(const World& world, Index robot, bool by_hand) {
  if (robot >= world.bodies().moving) throw Error("There is no robot here that can be driven");
  const auto axis = [&](char more, char less) {
    return (is_held(more) ? 1 : 0) - (is_held(less) ? 1 : 0);
  };
  const bool slides = world.object(robot).layout->command[1] == Axis::leftward;
  choice_.is_on = by_hand ? 1 : 0;
  choice_.robot = world.bodies().id[robot];
  choice_.command = {axis('w', 's') * top_speed(),
                     axis('a', 'd') * (slides ? top_speed() : top_turn_rate()),
                     axis('q', 'e') * top_turn_rate()};
}

void HandDriving::command(const Commands& commands) const {
  if (!is_on()) return;
  const World& world = commands.world;
  const Index i = world.index_of(choice_.robot);
  if (i >= world.bodies().moving || !world.bodies().is(i, flag::robot)) return;
  for (std::size_t k = 0; k < world.object(i).command_size; ++k)
    commands.command[k][i] = k < choice_.command.size() ? choice_.command[k] : 0;
}

}  // namespace teleoperation
