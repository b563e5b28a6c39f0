#include "view/console.hpp"

#include "paddock/text.hpp"

namespace paddock::core {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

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

bool is_by_hand(const Model& model) {
  return model.settings->world.control_mode == WorldKeys::ControlMode::keyboard;
}

}  // namespace

Console::Console(const GuiKeys& gui)
    : speed_(gui.speed),
      top_speed_(gui.keyboard.key_lv_max),
      top_turn_rate_(gui.keyboard.key_ang_max),
      paused_(gui.paused) {}

void Console::send(const InputEvent& gesture) {
  const std::scoped_lock lock(mutex_);
  if (!waiting_.empty() && waiting_.back().gesture.kind == InputEvent::Kind::hover)
    waiting_.pop_back();
  if (waiting_.size() < 4096)
    waiting_.push_back({gesture, std::string(gesture.name)});  // perhaps nobody attends
  arrival_.notify_one();
}

std::vector<Console::Kept> Console::take() {
  const std::scoped_lock lock(mutex_);
  std::vector<Kept> taken = std::exchange(waiting_, {});
  for (Kept& kept : taken) {
    kept.gesture.name = kept.name;
    is_steered_ = is_steered_ || kept.gesture.kind != InputEvent::Kind::hover;
  }
  return taken;
}

Simulation::NextAction Console::action(bool is_over, bool is_held, double dt) {
  using NextAction = Simulation::NextAction;
  is_over_ = is_over;
  if (quitting_ || (is_over && !is_steered_ && !paused_)) return NextAction::stop;
  if (is_held) return NextAction::wait;
  if (single_steps_ > 0) {
    --single_steps_;
    return NextAction::step;
  }
  const Time now = Steady::now();
  if (paused_ || is_over || now < due_) return NextAction::wait;
  // A run that has fallen behind doesn't race to catch up.
  due_ =
      std::max(due_, now - 20ms) + std::chrono::duration_cast<Steady::duration>(
                                       std::chrono::duration<double>(std::min(dt / speed_, 1e6)));
  return NextAction::step;
}

void Console::wait() {
  std::unique_lock lock(mutex_);
  const Time soon = Steady::now() + 15ms;
  arrival_.wait_until(lock, paused_ || is_over_ ? soon : std::min(soon, due_),
                      [&] { return !waiting_.empty(); });
}

Index Console::selected(const World& world, const Model& model) const {
  const Bodies& bodies = world.bodies();
  const ObjectId wanted =
      selected_ != nobody ? selected_ : static_cast<ObjectId>(model.settings->gui.keyboard.key_id);
  if (const Index i = world.index_of(wanted); i != nobody && bodies.is(i, flag::robot)) return i;
  const auto first =
      std::ranges::find_if(model.in_id_order, [&](Index i) { return bodies.is(i, flag::robot); });
  return first == model.in_id_order.end() ? nobody : *first;
}

Console::Order Console::respond(const InputEvent& gesture, World& world, const Model& model,
                                const State& state) {
  using Kind = InputEvent::Kind;
  if (gesture.kind == Kind::hover) return Order::none;
  const std::string_view name = gesture.name;
  const bool is_key = gesture.kind == Kind::key_down || gesture.kind == Kind::key_up;
  if (gesture.kind != Kind::key_up) message_.clear();
  if (const char key = driving_key(name); is_key && key != 0) {
    if ((held_.find(key) != std::string::npos) == (gesture.kind == Kind::key_down))
      return Order::none;
    if (gesture.kind == Kind::key_down) held_ += key;
    else std::erase(held_, key);
    if (is_by_hand(model)) drive(world, model, true);
    else if (!held_.empty()) message_ = "Press x to drive by hand";
  } else if (gesture.kind == Kind::click) {
    click(gesture, world, model, state);
  } else if (gesture.kind == Kind::select) {
    selected_ = gesture.object;
    if (is_by_hand(model)) drive(world, model, true);
  } else if (gesture.kind != Kind::key_up) {
    return command(is_key ? command_of(name) : name, world, model);
  }
  return Order::none;
}

void Console::set_pace(const InputEvent& gesture) {
  constexpr double fastest = 1024;
  if (gesture.kind != InputEvent::Kind::key_down && gesture.kind != InputEvent::Kind::button)
    return;
  const std::string_view name =
      gesture.kind == InputEvent::Kind::key_down ? command_of(gesture.name) : gesture.name;
  if (name == "pause") {
    paused_ = !paused_;
  } else if (name == "step") {
    paused_ = true;
    ++single_steps_;
  } else if (name == "slower" || name == "faster") {
    speed_ = name == "slower"   ? std::clamp(speed_ / 2, 1.0 / 64, fastest)
             : speed_ < fastest ? speed_ * 2
                                : infinity;
    due_ = {};
  } else if (name == "drawing") {
    drawing_ = !drawing_;
  } else if (name == "quit") {
    quitting_ = true;
  }
}

Console::Order Console::command(std::string_view name, World& world, const Model& model) {
  constexpr double notch = 0.2;
  if (name == "reset") return Order::reset;
  if (name == "reload") return Order::reload;
  if (name == "drive") {
    drive(world, model, !is_by_hand(model));
  } else if (name == "z" || name == "c" || name == "Z" || name == "C") {
    double& top = name[0] >= 'a' ? top_turn_rate_ : top_speed_;
    top = std::max(top + (lower(name[0]) == 'c' ? notch : -notch), 0.0);
    if (is_by_hand(model)) drive(world, model, true);
  } else if (name.size() == 1 && name[0] >= '1' && name[0] <= '9') {
    select_nth(static_cast<std::size_t>(name[0] - '1'), world, model);
  } else if (name.size() == 5 && name.starts_with("alt+")) {
    select_nth(static_cast<std::size_t>(name[4] - '0'), world, model);
  }
  return Order::none;
}

void Console::select_nth(std::size_t place, World& world, const Model& model) {
  for (const Index i : model.in_id_order) {
    if (!world.bodies().is(i, flag::robot) || place-- != 0) continue;
    selected_ = world.bodies().id[i];
    if (is_by_hand(model)) drive(world, model, true);
    return;
  }
}

void Console::drive(World& world, const Model& model, bool by_hand) const {
  const Index i = selected(world, model);
  if (i >= world.bodies().moving) throw Error("There is no robot here that can be driven");
  const auto axis = [&](char more, char less) {
    return (held_.find(more) != std::string::npos ? 1 : 0) -
           (held_.find(less) != std::string::npos ? 1 : 0);
  };
  const bool slides =
      model.objects[i].blueprint->kinematics->descriptor().layout.command[1] == Axis::leftward;
  world.post({.kind = Request::Kind::set,
              .text = fmt::format(
                  "{{world.control_mode: {}, gui.keyboard.key_id: {}, gui.keyboard.key_lv: {}, "
                  "gui.keyboard.key_ang: {}, gui.keyboard.key_rot: {}}}",
                  by_hand ? "keyboard" : "auto", world.bodies().id[i], axis('w', 's') * top_speed_,
                  axis('a', 'd') * (slides ? top_speed_ : top_turn_rate_),
                  axis('q', 'e') * top_turn_rate_)});
}

void Console::click(const InputEvent& gesture, World& world, const Model& model,
                    const State& state) {
  const Vec2 place = gesture.position, size = world.extent().size();
  const double scale = std::min({size.x, size.y, 20.0});  // m
  const Bodies& bodies = world.bodies();
  if (!(length(place) < limit::coordinate)) return;
  if (gesture.name == "right") {
    world.post({.kind = Request::Kind::spawn,
                .text = fmt::format("obstacle: {{shape: {{radius: {}}}, state: [{}, {}, 0]}}",
                                    scale / 30, place.x, place.y)});
    return;
  }
  if (gesture.name != "left") return;
  const Index under =
      world.geometry()
          .clearance(point_shape, {place.x, place.y}, scale / 100, {.skip = flag::obstacle})
          .object;
  if (under != nobody) {
    selected_ = bodies.id[under];
    if (is_by_hand(model)) drive(world, model, true);
  } else if (const Index i = selected(world, model); i != nobody) {
    std::vector<double> goals;
    if (!bodies.is(i, flag::arrived) && !std::isnan(bodies.goal_x[i]))
      goals = {bodies.goal_x[i], bodies.goal_y[i], bodies.goal_theta[i]};
    for (auto next = state.waypoints[i].rbegin(); next != state.waypoints[i].rend(); ++next)
      goals.insert(goals.end(), {next->x, next->y, next->theta});
    goals.insert(goals.end(), {place.x, place.y, std::nan("")});
    world.post({Request::Kind::set_goals, selected_ = bodies.id[i], goals});
  }
}

void Console::render(Frame& frame, const World& world, const Model& model,
                     const State& state) const {
  const Index i = selected(world, model);
  frame.add_note(
      fmt::format("{}, step {}, {}",
                  paused_    ? "Paused"
                  : is_over_ ? "Done"
                             : "Running",
                  world.clock().step,
                  speed_ == infinity ? "full speed" : fmt::format("speed {:.3g}x", speed_)));
  if (i != nobody && is_by_hand(model))
    frame.add_note(fmt::format("Driving {}: {:.1f} m/s, {:.1f} rad/s", model.objects[i].name,
                               top_speed_, top_turn_rate_));
  if (!message_.empty()) frame.add_note(message_);
  for (const auto& [name, label] : {std::pair("pause", paused_ ? "Resume" : "Pause"),
                                    {"step", "Step"},
                                    {"slower", "Slower"},
                                    {"faster", "Faster"},
                                    {"reset", "Reset"},
                                    {"reload", "Reload"},
                                    {"drive", is_by_hand(model) ? "Auto" : "Drive"},
                                    {"quit", "Quit"}}) {
    frame.add_button(name, label);
  }
  if (i == nobody || (selected_ == nobody && !is_by_hand(model))) return;

  const Bodies& bodies = world.bodies();
  const Color accent = model.settings->world.plot.ink(Ink::accent);
  const Shape& shape = model.objects[i].figure->shape();
  frame.add({Primitive::Form::discs,
             {.line = accent, .line_width = 1.5F},
             std::array{bodies.position(i) + rotate(shape.center, bodies.heading(i))},
             1.4 * shape.radius});
  std::vector<Vec2> way{bodies.position(i), {bodies.goal_x[i], bodies.goal_y[i]}};
  for (auto next = state.waypoints[i].rbegin(); next != state.waypoints[i].rend(); ++next)
    way.push_back(next->position());
  frame.add({Primitive::Form::polyline,
             {.line = accent, .layer = 2.5F, .dash = Style::Dash::dotted},
             way});
  frame.add(
      {Primitive::Form::markers, {.fill = accent, .layer = 2.5F}, std::span(way).subspan(1), 3});
}

}  // namespace paddock::core
