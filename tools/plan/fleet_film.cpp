#include "plan/fleet_film.hpp"

#include <fmt/core.h>

#include <paddock/output_file.hpp>
#include <paddock/overlay.hpp>

#include "common/options.hpp"
#include "map/maps.hpp"

namespace paddock::tools {
namespace {

constexpr double drawn_radius = 0.35;  // m

Color color_of_robot(std::size_t robot) {
  constexpr std::array palette{rgb(0x0072B2), rgb(0xE69F00), rgb(0x009E73),
                               rgb(0xCC79A7), rgb(0x56B4E9), rgb(0xD55E00)};
  return palette[robot % palette.size()];
}

/// `time` is in steps.
void draw_robots(Frame& frame, std::span<const std::vector<Vec2>> paths, double time) {
  const auto step = static_cast<std::size_t>(time);
  for (std::size_t robot = 0; robot < paths.size(); ++robot) {
    const std::vector<Vec2>& path = paths[robot];
    const bool has_arrived = step + 1 >= path.size();
    const Color color = color_of_robot(robot);
    Vec2 position = path.back();
    if (!has_arrived)
      position = path[step] + (time - std::floor(time)) * (path[step + 1] - path[step]);
    frame.add({Primitive::Form::discs,
               {.fill = with_opacity(color, has_arrived ? 0.35 : 1)},
               std::array{position},
               drawn_radius});
  }
}

}  // namespace

void check_film_file(const std::string& file) {
  constexpr std::array<std::string_view, 5> endings{".gif", ".mp4", ".png", ".svg", ".pdf"};
  if (std::ranges::count(endings, ending_of(file)) == 0)
    throw Error(printable(file) + ": error: the name must end in .gif, .mp4, .png, .svg or .pdf");
  const OutputFile trial(file);
}

void draw_fleet_plan(Simulation& map, std::span<const Vec2> positions,
                     std::span<const std::vector<Place>> places, const std::string& file) {
  std::vector<std::vector<Vec2>> paths(places.size());
  for (std::size_t robot = 0; robot < places.size(); ++robot) {
    for (const Place place : places[robot]) paths[robot].push_back(positions[place]);
  }
  const std::string ending = ending_of(file);
  if (ending != ".gif" && ending != ".mp4") {
    map.overlay("plan", [&](Frame& frame) {
      for (std::size_t robot = 0; robot < paths.size(); ++robot)
        overlay::path(frame, paths[robot], with_opacity(color_of_robot(robot), 0.6), 1);
      draw_robots(frame, paths, 0);
    });
    return map.show(image_renderer(file));
  }

  // A short plan is shown smoothly, and a long one with a frame for each step.
  constexpr std::size_t usual_frames = 300, most_frames_per_step = 5;
  std::size_t makespan = 1;
  for (const std::vector<Vec2>& path : paths) makespan = std::max(makespan, path.size() - 1);
  const std::size_t per_step =
      std::clamp<std::size_t>(usual_frames / makespan, 1, most_frames_per_step);
  const std::string renderer = image_renderer(file, ", fps: 20");
  for (std::size_t number = 0; number <= makespan * per_step; ++number) {
    const double time = static_cast<double>(number) / static_cast<double>(per_step);
    map.overlay("plan", [&](Frame& frame) { draw_robots(frame, paths, time); });
    map.show(renderer);
  }
}

}  // namespace paddock::tools
