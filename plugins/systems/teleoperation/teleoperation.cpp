// The controls of a watched run: what each key, button and click does, and the panel.
#include <fmt/core.h>

#include <paddock/status.hpp>

#include "../painter/plot_keys.hpp"
#include "editor.hpp"
#include "gui_keys.hpp"
#include "hand_driving.hpp"
#include "inspector.hpp"
#include "scrubbing.hpp"

namespace teleoperation {
namespace {

/// A key does what the button of this name does.
std::string_view command_of(std::string_view key) {
  using Binding = std::pair<std::string_view, std::string_view>;
  constexpr auto keys = std::to_array<Binding>({{"space", "pause"},
                                                {"f5", "step"},
                                                {"n", "step"},
                                                {"b", "back"},
                                                {",", "last_event"},
                                                {".", "next_event"},
                                                {"g", "go_on"},
                                                {"u", "undo"},
                                                {"r", "reset"},
                                                {"l", "reload"},
                                                {"-", "slower"},
                                                {"+", "faster"},
                                                {"=", "faster"},
                                                {"x", "drive"},
                                                {"y", "drawing"}});
  const auto* const found = std::ranges::find(keys, key, &Binding::first);
  return found == keys.end() ? key : found->second;
}

class Teleoperation {
 public:
  void build(Setup& setup) {
    const GuiKeys gui = setup.world().keys<GuiSection>().gui;
    pacer_ = {gui.speed, gui.paused};
    timeline_ = setup.world().service<Timeline>();
    driving_.build(setup.world());
  }

  void reset(World& world) {
    objects_changed(world);
    driving_.reset();
  }

  void objects_changed(World& world) {
    if (revision_ == world.revision()) return;
    revision_ = world.revision();
    accent_ = world.keys<painting::WorldLooks>().plot.ink(painting::Ink::accent);
    driving_.follow_keys(world);
  }

  // For clones and the timeline.
  void save(ByteSink sink) const { driving_.save(sink); }
  void load(std::span<const std::byte> bytes) { driving_.load(bytes); }

  void command(const Commands& commands) const { driving_.command(commands); }

  void pace(Pacing& pacing) {
    const bool person_goes_on = driving_.is_on() && !recording_drives_ && pacing.has_had_input;
    pacing.is_over = pacing.is_over && !person_goes_on;
    pacer_.pace(pacing);
  }

  void respond(Response& response) {
    const InputEvent& event = response.event;
    if (event.kind == InputEvent::Kind::hover) return;
    if (event.kind != InputEvent::Kind::key_up) {
      message_.clear();
      confirmation_.clear();
    }
    if (event.kind != InputEvent::Kind::key_up && event.name != "escape") pacer_.forget_question();
    // Whoever watches a replay may select another object, which must not get the recorded clicks.
    is_replay_ = response.is_replay;
    if (is_replay_) selected_ = recorded_selection_;
    try {
      handle(response);
    } catch (const Error& error) {
      message_ = split(error.what(), '\n').front();
    }
    if (is_replay_) recorded_selection_ = selected_;
  }

  void render(const World& world, Frame& frame) const {
    if (!frame.is_live()) return;
    const Index i = inspected(world);
    fill_panel(world, frame);
    View view = frame.view();
    view.help =
        "Click an object to select it, and drag it or its goals to move them. Click elsewhere to "
        "send the selected robot there, or with Shift to add a waypoint. Right click: add an "
        "obstacle. Press Delete to remove the selected object, and x to drive by hand, with w a s "
        "d q e.";
    if (i != nobody) view.selected = world.bodies().id[i];
    frame.set_view(view);
    if (i == nobody) return;
    add_facts(world, i, frame);
    if (selected_ == nobody && !driving_.is_on()) return;
    mark_selection(world, i, frame);
    add_handles(world, i, frame);
  }

 private:
  Scrubbing scrubbing() const { return {*timeline_, selected_}; }

  /// The object that the person has picked, or else the robot that the keys are for.
  Index inspected(const World& world) const {
    const Index picked = world.index_of(selected_);
    return picked != nobody ? picked : robot_in_hand(world);
  }

  Index robot_in_hand(const World& world) const {
    const Bodies& bodies = world.bodies();
    for (const ObjectId id : {selected_, driving_.robot()}) {
      if (const Index i = world.index_of(id); i != nobody && bodies.is(i, flag::robot)) return i;
    }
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
    } else if (event.kind == Kind::click || event.kind == Kind::drag) {
      use_pointer(event, world);
    } else if (event.kind == Kind::select) {
      select(event.object, world);
    } else if (event.kind == Kind::seek) {
      if (!is_replay_) scrubbing().seek(event.position.x, pacer_);
    } else if (event.kind == Kind::enter) {
      if (event.name != "set") return;
      change_setting(world, inspected(world), event.text);
      confirmation_ = fmt::format("Set {}", event.text);
    } else if (event.kind != Kind::key_up) {
      obey(is_key ? command_of(event.name) : event.name, response);
    }
  }

  void obey(std::string_view name, Response& response) {
    constexpr std::string_view with_alt = "alt+";
    World& world = response.world;
    if (!is_replay_) {
      pacer_.obey(name);
      scrubbing().obey(name, pacer_);
      if (name == "save") confirmation_ = "Saved " + save_world(world);
    }
    if (name == "reset") {
      response.restart = Response::Restart::reset;
    } else if (name == "reload") {
      response.restart = Response::Restart::reload;
    } else if (name == "go_on") {
      const Moments moments = timeline_->moments();
      if (moments.shown < moments.present) response.restart = Response::Restart::from_shown_moment;
    } else if (name == "undo") {
      if (timeline_->can_undo()) response.restart = Response::Restart::before_last_edit;
    } else if (name == "delete" && world.index_of(selected_) != nobody) {
      world.post({Request::Kind::remove, selected_});
    } else if (name == "clear" && inspected(world) != nobody) {
      world.set_goals(world.bodies().id[inspected(world)], {});
    } else if (name == "drive") {
      drive(world, !driving_.is_on());
    } else if (name == "z" || name == "c" || name == "Z" || name == "C") {
      driving_.change_top_speed(name[0]);
      if (driving_.is_on()) drive(world, true);
    } else if (name.size() == 1 && name[0] >= '1' && name[0] <= '9') {
      select_nth(name[0] - '1', world);
    } else if (name.size() == with_alt.size() + 1 && name.starts_with(with_alt)) {
      select_nth(name.back() - '0', world);
    }
  }

  void hold_key(char key, bool is_down, const World& world) {
    if (!driving_.hold_key(key, is_down)) return;
    if (driving_.is_on()) drive(world, true);
    else if (driving_.holds_any_key()) message_ = "Press x to drive by hand";
  }

  void select(ObjectId object, const World& world) {
    selected_ = object;
    if (driving_.is_on() && recording_drives_ == is_replay_) drive(world, true);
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
    driving_.drive(world, robot_in_hand(world), by_hand);
    recording_drives_ = is_replay_;
  }

  void use_pointer(const InputEvent& event, World& world) {
    constexpr double furthest = 1e8;  // m; the engine takes no place beyond that
    const Vec2 place = event.position;
    const Index i = inspected(world);
    if (!(length(place) < furthest)) return;
    if (event.kind == InputEvent::Kind::drag) {
      if (i != nobody) drag_handle(world, i, event.name, place);
      return;
    }
    if (event.name == "right") add_obstacle(world, place, event.with_shift);
    if (event.name != "left") return;
    if (const Index hit = object_at(world, place, !event.with_shift); hit != nobody)
      return select(world.bodies().id[hit], world);
    if (i == nobody || !world.bodies().is(i, flag::robot)) return select(nobody, world);
    selected_ = world.bodies().id[i];
    send_robot(world, i, place, event.with_shift);
  }

  void fill_panel(const World& world, Frame& frame) const {
    frame.add_note(pacer_.describe(world.clock().step));
    if (const Index i = world.index_of(driving_.robot()); driving_.is_on() && i != nobody) {
      frame.add_note(fmt::format("{} {}. The keys ask for up to {:.1f} m/s and {:.1f} rad/s.",
                                 recording_drives_ ? "The recording drives" : "You drive",
                                 world.object(i).name, driving_.top_speed(),
                                 driving_.top_turn_rate()));
      const Status status = world.service<Statuses>()->of(i);
      if (status.activity == "crashed" || status.activity == "flat" || status.activity == "fixed")
        frame.add_warning(fmt::format("It can't move: {}.", status.text));
      else if (pacer_.is_paused() && driving_.holds_any_key())
        frame.add_warning("It can't move while the run is paused.");
    }
    if (!pacer_.is_drawing())
      frame.add_warning("Drawing is off, so the picture stands still. Press y to turn it on.");
    if (pacer_.asks_to_quit()) frame.add_warning("Press Esc again to end the run.");
    if (!message_.empty()) frame.add_warning(message_);
    for (const auto& [name, label] : {std::pair("pause", pacer_.is_paused() ? "Resume" : "Pause"),
                                      {"step", "Step"},
                                      {"slower", "Slower"},
                                      {"faster", "Faster"},
                                      {"reset", "Reset"},
                                      {"reload", "Reload"},
                                      {"drive", driving_.is_on() ? "Auto" : "Drive"},
                                      {"clear", "Clear goals"},
                                      {"delete", "Delete"},
                                      {"save", "Save world"},
                                      {"quit", "Quit"}}) {
      frame.add_button(name, label);
    }
    if (world.index_of(selected_) == nobody) frame.disable_button("delete");
    const Index i = inspected(world);
    if (i == nobody || std::isnan(world.bodies().goal_x[i])) frame.disable_button("clear");
    frame.add_field({"set", "Change a setting: KEY=VALUE"});
    scrubbing().fill_panel(world, pacer_.is_paused(), frame);
    if (!confirmation_.empty()) frame.add_note(confirmation_);
  }

  /// A ring round the object, and its way from goal to goal.
  void mark_selection(const World& world, Index i, Frame& frame) const {
    constexpr double ring_in_radii = 1.4, marker_size = 3;  // the latter in pt
    constexpr float below_robots = 2.5F;
    const Bodies& bodies = world.bodies();
    const Shape& shape = world.geometry().shape(i);
    frame.add({Primitive::Form::discs,
               {.line = accent_, .line_width = 1.5F},
               std::array{world.center_of(i)},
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
  HandDriving driving_;
  Timeline* timeline_ = nullptr;
  ObjectId selected_ = nobody, recorded_selection_ = nobody;
  bool is_replay_ = false;  // of the event at hand
  bool recording_drives_ = false;
  Color accent_;
  std::string message_, confirmation_;
};

}  // namespace
}  // namespace teleoperation

PADDOCK_EXPORT(
    paddock::system<teleoperation::Teleoperation>(
        "teleoperation",
        "Handles keys, clicks and run speed; starts automatically with the first live view")
        .also_named(paddock::alias::for_pacing))
