// The controls of a watched run: key bindings, selection, clicks, and driving by hand.
#include <fmt/core.h>

#include <cstring>

#include "../painter/plot_keys.hpp"
#include "gui_keys.hpp"
#include "pacer.hpp"

namespace teleoperation {
namespace {

/// A key does what the button of this name does.
std::string_view command_of(std::string_view key) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 11> keys{
      {{"space", "pause"},
       {"f5", "step"},
       {"n", "step"},
       {"r", "reset"},
       {"l", "reload"},
       {"-", "slower"},
       {"+", "faster"},
       {"=", "faster"},
       {"x", "drive"},
       {"y", "drawing"},
       {"escape", "quit"}}};
  const auto* const found =
      std::ranges::find(keys, key, &std::pair<std::string_view, std::string_view>::first);
  return found == keys.end() ? key : found->second;
}

/// One of "wsadqe", or 0.
char driving_key(std::string_view key) {
  for (const auto& [arrow, letter] :
       {std::pair("up", 'w'), {"down", 's'}, {"left", 'a'}, {"right", 'd'}}) {
    if (key == arrow) return letter;
  }
  return key.size() == 1 && std::string_view("wsadqe").find(lower(key[0])) != std::string_view::npos
             ? lower(key[0])
             : '\0';
}

/// Which robot is driven by hand, and how.
struct HandDriving {
  bool is_on = false;
  ObjectId robot{};
  std::array<double, 3> command{};
};

HandDriving driving_by_keys(const World& world) {
  const KeyboardKeys keys = world.keys<GuiSection>().gui.keyboard;
  return {world.keys<ControlModeKey>().is_by_hand(),
          static_cast<ObjectId>(keys.key_id),
          {keys.key_lv, keys.key_ang, keys.key_rot}};
}

class Teleoperation {
 public:
  void build(Setup& setup) {
    const GuiKeys gui = setup.world().keys<GuiSection>().gui;
    pacer_ = {gui.speed, gui.paused};
    top_speed_ = gui.keyboard.key_lv_max;
    top_turn_rate_ = gui.keyboard.key_ang_max;
  }

  void reset(World& world) {
    objects_changed(world);
    driving_ = by_keys_;
  }

  /// Each part of the person's choice lasts until the world's key for it says something new.
  void objects_changed(World& world) {
    if (revision_ == world.revision()) return;
    revision_ = world.revision();
    accent_ = world.keys<painting::WorldLooks>().plot.ink(painting::Ink::accent);
    const HandDriving by_keys = driving_by_keys(world);
    if (by_keys.is_on != by_keys_.is_on) driving_.is_on = by_keys.is_on;
    if (by_keys.robot != by_keys_.robot) driving_.robot = by_keys.robot;
    for (std::size_t k = 0; k < driving_.command.size(); ++k) {
      if (by_keys.command[k] != by_keys_.command[k]) driving_.command[k] = by_keys.command[k];
    }
    by_keys_ = by_keys;
  }

  /// For clones.
  void save(ByteSink sink) const { sink(std::as_bytes(std::span(&driving_, 1))); }
  void load(std::span<const std::byte> bytes) {
    if (bytes.size() == sizeof driving_) std::memcpy(&driving_, bytes.data(), sizeof driving_);
  }

  void command(const Commands& commands) const {
    if (!driving_.is_on) return;
    const World& world = commands.world;
    const Index i = world.index_of(driving_.robot);
    if (i >= world.bodies().moving || !world.bodies().is(i, flag::robot)) return;
    for (std::size_t k = 0; k < world.object(i).command_size; ++k)
      commands.command[k][i] = k < driving_.command.size() ? driving_.command[k] : 0;
  }

  void pace(Pacing& pacing) { pacer_.pace(pacing); }

  void respond(Response& response) {
    const InputEvent& event = response.event;
    if (event.kind == InputEvent::Kind::hover) return;
    if (event.kind != InputEvent::Kind::key_up) message_.clear();
    try {
      handle(response);
    } catch (const Error& error) {
      message_ = split(error.what(), '\n').front();
    }
  }

  void render(const World& world, Frame& frame) const {
    if (!frame.is_live()) return;
    const Index i = selected(world);
    fill_panel(world, i, frame);
    if (i == nobody) return;
    View view = frame.view();
    view.selected = world.bodies().id[i];
    frame.set_view(view);
    if (selected_ != nobody || driving_.is_on) mark_selection(world, i, frame);
  }

 private:
  Index selected(const World& world) const {
    const Bodies& bodies = world.bodies();
    const Index wanted = world.index_of(selected_ != nobody ? selected_ : driving_.robot);
    if (wanted != nobody && bodies.is(wanted, flag::robot)) return wanted;
    for (const Index i : world.in_id_order()) {
      if (bodies.is(i, flag::robot)) return i;
    }
    return nobody;
  }

  void handle(Response& response) {
    using Kind = InputEvent::Kind;
    const InputEvent& event = response.event;
    World& world = response.world;
    const bool is_key = event.kind == Kind::key_down || event.kind == Kind::key_up;
    if (const char key = driving_key(event.name); is_key && key != 0) {
      hold_key(key, event.kind == Kind::key_down, world);
    } else if (event.kind == Kind::click) {
      click(event, world);
    } else if (event.kind == Kind::select) {
      select(event.object, world);
    } else if (event.kind != Kind::key_up) {
      obey(is_key ? command_of(event.name) : event.name, response);
    }
  }

  void obey(std::string_view name, Response& response) {
    constexpr double notch = 0.2;  // m/s or rad/s
    constexpr std::string_view with_alt = "alt+";
    const World& world = response.world;
    if (!response.is_replay) pacer_.obey(name);
    if (name == "reset") {
      response.restart = Response::Restart::reset;
    } else if (name == "reload") {
      response.restart = Response::Restart::reload;
    } else if (name == "drive") {
      drive(world, !driving_.is_on);
    } else if (name == "z" || name == "c" || name == "Z" || name == "C") {
      double& top = name == "z" || name == "c" ? top_turn_rate_ : top_speed_;
      top = std::max(top + (lower(name[0]) == 'c' ? notch : -notch), 0.0);
      if (driving_.is_on) drive(world, true);
    } else if (name.size() == 1 && name[0] >= '1' && name[0] <= '9') {
      select_nth(name[0] - '1', world);
    } else if (name.size() == with_alt.size() + 1 && name.starts_with(with_alt)) {
      select_nth(name.back() - '0', world);
    }
  }

  bool is_held(char key) const { return held_keys_.find(key) != std::string::npos; }

  void hold_key(char key, bool is_down, const World& world) {
    if (is_held(key) == is_down) return;
    if (is_down) held_keys_ += key;
    else std::erase(held_keys_, key);
    if (driving_.is_on) drive(world, true);
    else if (!held_keys_.empty()) message_ = "Press x to drive by hand";
  }

  void select(ObjectId robot, const World& world) {
    selected_ = robot;
    if (driving_.is_on) drive(world, true);
  }

  void select_nth(int place, const World& world) {
    int count = 0;
    for (const Index i : world.in_id_order()) {
      if (!world.bodies().is(i, flag::robot)) continue;
      if (count == place) select(world.bodies().id[i], world);
      ++count;
    }
  }

  void drive(const World& world, bool by_hand) {
    const Index i = selected(world);
    if (i >= world.bodies().moving) throw Error("There is no robot here that can be driven");
    const auto axis = [&](char more, char less) {
      return (is_held(more) ? 1 : 0) - (is_held(less) ? 1 : 0);
    };
    const bool slides = world.object(i).layout->command[1] == Axis::leftward;
    driving_ = {
        by_hand,
        world.bodies().id[i],
        {axis('w', 's') * top_speed_, axis('a', 'd') * (slides ? top_speed_ : top_turn_rate_),
         axis('q', 'e') * top_turn_rate_}};
  }

  void click(const InputEvent& event, World& world) {
    constexpr double furthest = 1e8;    // m; the engine takes no place beyond that
    constexpr double widest_view = 20;  // m; in a larger world the person has probably zoomed in
    constexpr double radii_in_view = 30, tolerances_in_view = 100;
    const Vec2 place = event.position, size = world.extent().size();
    const double view_size = std::min({size.x, size.y, widest_view});
    if (!(length(place) < furthest)) return;
    if (event.name == "right") {
      world.post({.kind = Request::Kind::spawn,
                  .text = fmt::format("obstacle: {{shape: {{radius: {}}}, state: [{}, {}, 0]}}",
                                      view_size / radii_in_view, place.x, place.y)});
    }
    if (event.name != "left") return;
    const Clearance nearest = world.geometry().clearance(
        point_shape, {place.x, place.y}, view_size / tolerances_in_view, {.skip = flag::obstacle});
    if (nearest.object != nobody) select(world.bodies().id[nearest.object], world);
    else add_waypoint(place, world);
  }

  void add_waypoint(Vec2 place, World& world) {
    const Index i = selected(world);
    if (i == nobody) return;
    std::vector<Pose> goals = world.goals(i);
    if (!goals.empty() && world.bodies().is(i, flag::arrived)) goals.erase(goals.begin());
    goals.push_back({place.x, place.y, std::nan("")});
    selected_ = world.bodies().id[i];
    world.set_goals(selected_, goals);
  }

  void fill_panel(const World& world, Index robot, Frame& frame) const {
    frame.add_note(pacer_.describe(world.clock().step));
    if (robot != nobody && driving_.is_on)
      frame.add_note(fmt::format("Driving {}: {:.1f} m/s, {:.1f} rad/s", world.object(robot).name,
                                 top_speed_, top_turn_rate_));
    if (!message_.empty()) frame.add_note(message_);
    for (const auto& [name, label] : {std::pair("pause", pacer_.is_paused() ? "Resume" : "Pause"),
                                      {"step", "Step"},
                                      {"slower", "Slower"},
                                      {"faster", "Faster"},
                                      {"reset", "Reset"},
                                      {"reload", "Reload"},
                                      {"drive", driving_.is_on ? "Auto" : "Drive"},
                                      {"quit", "Quit"}}) {
      frame.add_button(name, label);
    }
  }

  /// A ring round the robot, and its way from goal to goal.
  void mark_selection(const World& world, Index i, Frame& frame) const {
    constexpr double ring_in_radii = 1.4, marker_size = 3;  // the latter in pt
    constexpr float below_robots = 2.5F;
    const Bodies& bodies = world.bodies();
    const Shape& shape = world.geometry().shape(i);
    frame.add({Primitive::Form::discs,
               {.line = accent_, .line_width = 1.5F},
               std::array{bodies.position(i) + rotate(shape.center, bodies.heading(i))},
               ring_in_radii * shape.radius});
    std::vector<Vec2> way{bodies.position(i)};
    for (const Pose& goal : world.goals(i)) way.push_back(goal.position());
    frame.add({Primitive::Form::polyline,
               {.line = accent_, .layer = below_robots, .dash = Style::Dash::dotted},
               way});
    frame.add({Primitive::Form::markers,
               {.fill = accent_, .layer = below_robots},
               std::span(way).subspan(1),
               marker_size});
  }

  Pacer pacer_;
  std::uint64_t revision_ = 0;
  HandDriving driving_, by_keys_;
  double top_speed_ = 0, top_turn_rate_ = 0;
  ObjectId selected_ = nobody;
  Color accent_;
  std::string held_keys_, message_;
};

}  // namespace
}  // namespace teleoperation

PADDOCK_EXPORT(paddock::system<teleoperation::Teleoperation>(
                   "teleoperation",
                   "The keys, clicks and pace of a watched run; it starts with the first live view")
                   .also_named(paddock::alias::for_pacing))
