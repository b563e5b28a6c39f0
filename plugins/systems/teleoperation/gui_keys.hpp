// The keys of a world file that say how a person steers a run.
#pragma once

#include <paddock/keys.hpp>

namespace teleoperation {

using namespace paddock;

struct KeyboardKeys {
  enum class Backend { pynput, mpl };

  double key_lv_max = 3, key_ang_max = 1, key_lv = 0, key_ang = 0, key_rot = 0;
  int key_id = 0;
  Backend backend = Backend::pynput;
  bool global_hook = false;

  using K = KeyboardKeys;
  static constexpr std::array params{
      param<&K::key_lv_max>("key_lv_max", "Speed while a driving key is held")
          .in("m/s")
          .at_least(0),
      param<&K::key_ang_max>("key_ang_max", "Turn rate while a turning key is held")
          .in("rad/s")
          .at_least(0),
      param<&K::key_id>("key_id", "Which robot the keys drive, counted from 0").at_least(0),
      param<&K::key_lv>("key_lv", "Speed before any key is pressed").in("m/s"),
      param<&K::key_ang>(
          "key_ang",
          "Second value of the command, such as the turn rate, before any key is pressed"),
      param<&K::key_rot>("key_rot", "Third value of the command before any key is pressed"),
      param<&K::backend>("backend", "IR-SIM's source of key presses; accepted, but has no effect")
          .one_of("pynput mpl"),
      param<&K::global_hook>(
          "global_hook",
          "IR-SIM's option to capture all key presses; accepted, but has no effect")};
};

struct MouseKeys {
  double zoom_factor = 1.1;

  static constexpr std::array params{
      param<&MouseKeys::zoom_factor>("zoom_factor", "Zoom factor for one notch of the mouse wheel")
          .above(0)};
};

struct GuiKeys {
  KeyboardKeys keyboard;
  MouseKeys mouse;
  double speed = 1;
  bool paused = false;

  static constexpr std::array params{
      param<&GuiKeys::keyboard>("keyboard", "Settings for driving a robot with the keyboard"),
      param<&GuiKeys::mouse>("mouse", "Mouse settings"),
      param<&GuiKeys::speed>("speed", "Speed of a run in a live view; 1 is real time")
          .at_least(0.001)
          .or_infinite(),
      param<&GuiKeys::paused>("paused", "Start a run in a live view paused")};
};

struct ControlModeKey {
  enum class Mode { automatic, keyboard };

  static constexpr Section section = Section::world;
  Mode control_mode = Mode::automatic;

  static constexpr std::array params{
      param<&ControlModeKey::control_mode>("control_mode",
                                           "With keyboard, you drive one robot with the keys")
          .one_of("auto keyboard")};

  bool is_by_hand() const { return control_mode == Mode::keyboard; }

  void apply(KeyReading& reading) const {
    if (is_by_hand()) reading.add_plugin(Kind::system, "teleoperation", "control_mode");
  }
};

struct GuiSection {
  static constexpr Section section = Section::file;
  GuiKeys gui;

  static constexpr std::array params{
      param<&GuiSection::gui>("gui", "Keyboard, mouse and speed settings for live views")};

  void finish(KeyReading& reading) const {
    if (!reading.keys<ControlModeKey>().is_by_hand()) return;
    int id = 0;
    std::optional<std::string> robot;
    reading.objects([&](std::string_view name, Flags flags) {
      if (id == gui.keyboard.key_id && (flags & flag::robot) != 0) robot = printable(name);
      ++id;
    });
    const Node& file = reading.source();
    if (robot) {
      reading.messages().notice(
          file.locate("world.control_mode"),
          std::string("'").append(*robot).append(
              "' obeys only the keyboard; --set world.control_mode=auto frees it"));
    } else if (gui.keyboard.key_id > 0) {
      reading.messages().error(file.locate("gui.keyboard.key_id"),
                               "there is no robot " + std::to_string(gui.keyboard.key_id) +
                                   " for the keyboard to drive");
    }
  }
};

}  // namespace teleoperation
