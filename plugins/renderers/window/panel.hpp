// The window's side panel, in Dear ImGui on SDL's renderer.
#pragma once

#include <SDL.h>

#include <map>

#include "../common/viewer.hpp"
#include "inspector.hpp"

struct ImGuiContext;

namespace drawing {

class Panel {
 public:
  static constexpr int width = 310;

  explicit Panel(SDL_Renderer* renderer);
  ~Panel();
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;

  /// ImGui sees only the last state of a button or a key in a frame, so draw after each press.
  void handle(const SDL_Event& event);
  /// Whether the keys are for one of its text boxes.
  static bool is_typing();
  void draw(Viewer& viewer, int window_width, int window_height);

 private:
  using Text = std::array<char, 256>;

  void show_fields(Viewer& viewer, const Picture& picture);
  void submit() const;

  SDL_Renderer* renderer_;
  ImGuiContext* context_;
  Inspector inspector_;
  Text search_{};
  std::map<std::string, Text> fields_;  // by their names
};

}  // namespace drawing
