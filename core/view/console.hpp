// The controls of a watched run: pace, pause, selection, and driving by hand. Whatever they do to
// the world, they do by posting requests.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "step/state.hpp"

namespace paddock::core {

class Console {
 public:
  struct Kept {
    InputEvent gesture;  // whose name is `name`
    std::string name;
  };
  /// What only the world itself can do.
  enum class Order : std::uint8_t { none, reset, reload };

  explicit Console(const GuiKeys& gui);

  /// On any thread.
  void send(const InputEvent& gesture);
  std::vector<Kept> take();

  /// The one changes only when steps are taken, and the other only the world.
  void set_pace(const InputEvent& gesture);
  Order respond(const InputEvent& gesture, World& world, const Model& model, const State& state);
  void tell(std::string message) { message_ = std::move(message); }

  Simulation::NextAction action(bool is_over, bool is_held, double dt);
  /// Until the next step is due or a gesture comes, but never for long.
  void wait();

  bool is_drawing() const { return drawing_ || paused_; }
  /// Adds the notes and buttons, and marks the selected robot and its way.
  void render(Frame& frame, const World& world, const Model& model, const State& state) const;
  Index selected(const World& world, const Model& model) const;

 private:
  using Time = std::chrono::steady_clock::time_point;

  Order command(std::string_view name, World& world, const Model& model);
  void select_nth(std::size_t place, World& world, const Model& model);
  void drive(World& world, const Model& model, bool by_hand) const;
  void click(const InputEvent& gesture, World& world, const Model& model, const State& state);

  std::mutex mutex_;
  std::condition_variable arrival_;
  std::vector<Kept> waiting_;

  double speed_, top_speed_, top_turn_rate_;
  bool paused_, drawing_ = true, quitting_ = false, is_over_ = false, is_steered_ = false;
  int single_steps_ = 0;
  Time due_{};
  ObjectId selected_ = nobody;
  std::string held_, message_;  // the driving keys that are down
};

}  // namespace paddock::core
