#include "counts.hpp"

#include <paddock/overlay.hpp>
#include <paddock/text.hpp>

namespace coverage {

Target Target::parse(std::string_view text) {
  Target target;
  for (const std::string_view part : split(text, ',')) {
    const std::string key = lower_case(trim(part.substr(0, part.find('='))));
    const double value = parse_number(trim(part.substr(part.find('=') + 1))).value_or(-1);
    if (key == "k" && value >= 1 && value <= 1e6 && value == std::floor(value))
      target.k = static_cast<std::uint32_t>(value);
    else if (key == "frac" && value >= 0 && value <= 1) target.fraction = value;
    else
      throw Error("the target " + quote(text) +
                      " must be like k=2,frac=0.9, with a whole k from 1 and frac from 0 to 1",
                  "target");
  }
  return target;
}

void Counts::add(const Eye& eye, std::vector<std::uint32_t> points) {
  for (const std::uint32_t point : points) ++counts[point];
  eyes.push_back(eye);
  seen.push_back(std::move(points));
}

double Counts::share(std::size_t first, std::size_t last, std::uint32_t k) const {
  const auto covered = std::ranges::count_if(std::span(counts).subspan(first, last - first),
                                             [k](std::uint32_t count) { return count >= k; });
  return first == last ? 1 : static_cast<double>(covered) / static_cast<double>(last - first);
}

void Counts::draw(Frame& frame, Palette palette) const {
  const double top =
      palette == Palette::coverage ? target.k + 2 : std::max(std::ranges::max(counts), 1U);
  const auto color_of = [&](std::uint32_t count) {
    if (palette == Palette::density) return mix(rgb(0xF3F7FC), rgb(0x08306B), count / top);
    return count < target.k
               ? mix(rgb(0xE8604C), rgb(0xF7E27A), static_cast<double>(count) / target.k)
               : mix(rgb(0xB5E2A0), rgb(0x1A8A4A),
                     std::min((count - target.k) / (top - target.k), 1.0));
  };
  std::vector<std::uint32_t> pixels(survey.columns * survey.rows);
  for (std::size_t k = 0; k < survey.cells.size(); ++k)
    pixels[survey.cells[k]] = to_pixel(color_of(counts[k]));
  frame.add({.form = Primitive::Form::image,
             .style = {.layer = -1},
             .points = std::array{survey.extent.low, survey.extent.high},
             .pixels = {pixels.data(), survey.rows, survey.columns, survey.columns}});
  for (std::size_t k = survey.cells.size(); k < counts.size(); ++k)
    overlay::points(frame, {&survey.points[k], 1}, color_of(counts[k]), 1.5);
  for (std::size_t k = 0; k < eyes.size(); ++k) {
    const Eye& eye = eyes[k];
    const double size = length(survey.extent.size()) / 60;
    if (eye.angle < 2 * pi - 0.01)
      overlay::arrow(frame, eye.position, eye.position + 2 * size * direction(eye.theta),
                     rgb(0x0072B2));
    frame.add({Primitive::Form::markers,
               {.fill = rgb(0x0072B2), .line = rgb(0xFFFFFF)},
               {&eye.position, 1},
               5});
    overlay::text(frame, eye.position + Vec2{size / 2, size / 2}, std::to_string(k));
  }
}

}  // namespace coverage
