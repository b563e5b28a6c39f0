// Pictures, overlays, and what a person does in a window.
#include <paddock/pixel_buffer.hpp>

#include "world.hpp"

namespace paddock::python {
namespace {

struct Still {
  std::shared_ptr<Simulation> world;
  KeptPicture picture;  // after `world`, so that it goes first
};

using Rgba = std::array<float, 4>;
/// Form, points, fill, line, line width, dash, size and text.
using Mark = std::tuple<int, Given<double>, Rgba, Rgba, float, int, double, std::string>;

void overlay(Handle& handle, std::string_view name, const std::vector<Mark>& marks) {
  Simulation& world = handle.world(View::Fresh::any);
  if (marks.empty()) return world.overlay(name);
  world.overlay(name, [&](Frame& frame) {
    const auto color = [](const Rgba& c) { return Color{c[0], c[1], c[2], c[3]}; };
    for (const auto& [form, given, fill, line, width, dash, size, text] : marks) {
      std::vector<Vec2> points;
      for (std::size_t k = 0; k + 1 < given.size(); k += 2)
        points.push_back({given.data()[k], given.data()[k + 1]});
      frame.add({static_cast<Primitive::Form>(form),
                 {.fill = color(fill),
                  .line = color(line),
                  .line_width = width,
                  .dash = static_cast<Style::Dash>(dash)},
                 points,
                 size,
                 text});
    }
  });
}

Array<std::uint8_t> pixels(Handle& handle) {
  std::vector<std::uint8_t> bytes;
  Table<const std::uint32_t> rows;
  handle.run([&](Simulation& world) {
    world.show("memory");
    rows = world.service<PixelBuffer>()->pixels();
    bytes.resize(3 * rows.count * rows.length);
    for (std::size_t y = 0, at = 0; y < rows.count; ++y) {
      for (const std::uint32_t pixel : rows[y]) {
        for (const int shift : {16, 8, 0}) bytes[at++] = static_cast<std::uint8_t>(pixel >> shift);
      }
    }
    world.close("memory");
  });
  return copy_array<std::uint8_t>(bytes, {rows.count, rows.length, 3});
}

/// Gives the action, and the gestures that it kept from the world: all of the pointer's, and those
/// named.
nb::tuple attend(Handle& handle, const std::vector<std::string>& names) {
  std::vector<std::tuple<std::string, double, double>> kept;
  const NextAction action = handle.get([&](Simulation& world) {
    return world.poll_controls(false, [&](const InputEvent& gesture) {
      const bool is_kept = gesture.kind == InputEvent::Kind::click ||
                           gesture.kind == InputEvent::Kind::hover ||
                           (gesture.kind != InputEvent::Kind::key_up &&
                            std::ranges::find(names, gesture.name) != names.end());
      if (is_kept) kept.emplace_back(gesture.name, gesture.position.x, gesture.position.y);
      return is_kept;
    });
  });
  return nb::make_tuple(std::array{"step", "wait", "stop"}.at(static_cast<std::size_t>(action)),
                        kept);
}

}  // namespace

void bind_drawing(nb::module_& module, nb::class_<Handle, View>& world) {
  const nb::class_<Still> still(module, "Picture");
  world.def("overlay", overlay)
      .def("pixels", pixels)
      .def("attend", attend)
      .def("picture",
           [](Handle& self) {
             return Still{self.share(), self.get([](Simulation& w) { return w.picture(); })};
           })
      .def(
          "show",
          [](Handle& self, std::string_view setting, const Still* picture) {
            self.run([&](Simulation& w) {
              w.show(setting, picture != nullptr ? &*picture->picture : nullptr);
            });
          },
          nb::arg("setting"), nb::arg("picture").none())
      .def("close_renderer", [](Handle& self, std::string_view setting) {
        self.run([&](Simulation& w) { w.close(setting); }, View::Fresh::any);
      });
}

}  // namespace paddock::python
