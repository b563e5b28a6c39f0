#include "plot_keys.hpp"

#include <filesystem>
#include <fstream>

namespace painting {
namespace {

std::string in_quotes(std::string_view text) {
  return std::string("'").append(printable(text)).append("'");
}

bool is_driven_robot(Flags flags, const Layout* layout) {
  return layout != nullptr && layout->driven && (flags & flag::robot) != 0;
}

bool is_car(Flags flags, const Layout* layout) {
  return is_driven_robot(flags, layout) && layout->command[1] == Axis::steer;
}

bool is_png(const std::string& path) {
  constexpr std::string_view signature = "\x89PNG";
  std::string start(signature.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == signature;
}

/// A picture that is missing must not keep a world from running.
Sprite described_sprite(const std::string& description) {
  // The engine gives the full path of a file that it has found.
  if (std::error_code absent;
      description.starts_with('/') && std::filesystem::is_regular_file(description, absent)) {
    if (is_png(description)) return {.form = Sprite::Form::file, .path = description};
    return {.problem = in_quotes(description) + " is not a PNG file, so the shape is drawn"};
  }
  const std::array<std::pair<std::string_view, Sprite>, 5> built_in{
      {{"car_green.png", {Sprite::Form::car, rgb(0x117733)}},
       {"car_blue.png", {Sprite::Form::car, rgb(0x0072B2)}},
       {"car_red.png", {Sprite::Form::car, rgb(0xCC3311)}},
       {"diff_robot0.png", {Sprite::Form::rover}},
       {"diff_robot1.png", {Sprite::Form::vacuum}}}};
  std::vector<std::string_view> names;
  for (const auto& [name, sprite] : built_in) {
    if (equal_ignoring_case(name, description)) return sprite;
    names.push_back(name);
  }
  const std::string_view nearest = nearest_word(description, names);
  return {.problem = "cannot find the sprite " + in_quotes(description) +
                     ", so the shape is drawn" +
                     (nearest.empty() ? "" : "; did you mean " + in_quotes(nearest) + "?")};
}

Color default_color(const WorldLooks& world, Flags flags, const Layout* layout) {
  if (is_car(flags, layout)) return world.plot.ink(Ink::car);
  if (is_driven_robot(flags, layout)) return world.plot.ink(Ink::robot);
  if (layout != nullptr && !layout->driven) return world.plot.ink(Ink::pushable);
  return world.obstacle_color();
}

/// Only `dpi` has an effect on the painter. IR-SIM's scripts hand the others to Matplotlib.
void report_unknown_save_options(const Node& options, Messages& messages) {
  constexpr std::array<std::string_view, 13> known{
      "backend",    "bbox_extra_artists", "bbox_inches", "dpi",        "edgecolor", "facecolor",
      "format",     "metadata",           "orientation", "pad_inches", "papertype", "pil_kwargs",
      "transparent"};
  for (std::size_t k = 0; options.is_mapping() && k < options.size(); ++k) {
    const Node& key = options.key(k);
    if (std::ranges::count(known, lower_case(key.text)) > 0) continue;
    const std::string meant(nearest_word(key.text, known));
    messages.warning(key.location, "'saved_figure' has no option " + in_quotes(key.text) +
                                       (meant.empty() ? "" : "; did you mean '" + meant + "'?"));
  }
}

}  // namespace

Sprite choose_sprite(const std::string& description, Flags flags, const Layout* layout) {
  if (!description.empty()) return described_sprite(description);
  return {is_car(flags, layout) ? Sprite::Form::car : Sprite::Form::none};
}

void WorldLooks::apply(KeyReading& reading) const {
  reading.set_colors(std::array{obstacle_color()});
  if (const Node* const viewpoint = node_of(plot.viewpoint);
      viewpoint != nullptr && !viewpoint->is_scalar()) {
    std::array<double, 2> center{};
    reading.read_value(*viewpoint, {.name = "viewpoint"}, center);
  }
  const Node* const saved = node_of(plot.saved_figure);
  if (saved == nullptr) return;
  if (!saved->is_mapping())
    reading.messages().error(saved->location, "'saved_figure' must be a mapping");
  report_unknown_save_options(*saved, reading.messages());
  if (const Node* const given = saved->find("dpi")) {
    double dpi = 0;
    reading.read_value(*given, Param{.name = "dpi"}.between(1, 10'000), dpi);
  }
}

void WorldLooks::finish(KeyReading& reading) const {
  const auto exists = [&](std::string_view wanted) {
    bool is_found = false;
    reading.objects([&](std::string_view name, Flags) { is_found = is_found || name == wanted; });
    return is_found;
  };
  const Node* const viewpoint = node_of(plot.viewpoint);
  const bool follows = viewpoint != nullptr && viewpoint->is_scalar();
  if (follows && !exists(viewpoint->text)) {
    reading.messages().warning(
        viewpoint->location,
        "no object is named " + in_quotes(viewpoint->text) + ", so there is none to follow");
  }
  if (plot.camera.chase && !follows) {
    reading.messages().warning(reading.source().locate("plot.camera.chase"),
                               "'chase' has no effect, as 'viewpoint' names no object");
  }
  if (!plot.camera.through.empty() && !exists(plot.camera.through)) {
    reading.messages().error(reading.source().locate("plot.camera.through"),
                             "no object is named " + in_quotes(plot.camera.through));
  }
}

void ObjectLooks::finish(KeyReading& reading) const {
  const auto world = reading.keys<WorldLooks>();
  const Node* const given = node_of(color);
  if (given != nullptr && equal_ignoring_case(given->text, "cycle")) {
    reading.set_colors(world.plot.palette);
  } else {
    Color own = default_color(world, reading.flags(), reading.layout());
    if (given != nullptr) reading.read_value(*given, {.name = "color"}, own);
    reading.set_colors(std::array{own});
  }
  const Sprite sprite = choose_sprite(description, reading.flags(), reading.layout());
  if (!sprite.problem.empty())
    reading.messages().warning(reading.source().locate("description"), sprite.problem);
  if (plot.history.is_on()) reading.add_plugin(Kind::system, "trails", "plot");
}

}  // namespace painting
