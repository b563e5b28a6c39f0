// The window's side panel, in Dear ImGui on SDL's renderer.
#pragma once

#include <SDL.h>

#include "../common/viewer.hpp"
#include "inspector.hpp"

struct ImGuiContext;

namespace drawing {

class Panel {
 public:
  static constexpr int width = 250;

  explicit Panel(SDL_Renderer* renderer);
  ~Panel();
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;

  /// For events of the pointer. ImGui sees only the last of a frame, so draw after each press.
  void handle(const SDL_Event& event);
  void draw(Viewer& viewer, int window_width, int window_height);

 private:
  void submit() const;

  SDL_Renderer* renderer_;
  ImGuiContext* context_;
  Inspector inspector_;
};

}  // namespace drawing
