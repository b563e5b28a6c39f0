// SVG that can be edited: text stays text, and each object is a group with a title.
#pragma once

#include <map>

#include "../common/canvas.hpp"

namespace drawing {

class SvgCanvas final : public Canvas {
 public:
  SvgCanvas(Vec2 pixels, double dpi);

  void path(std::span<const Vec2> points, bool closed, const Pen& pen) override;
  void segments(std::span<const Vec2> ends, const Pen& pen) override;
  void disc(Vec2 center, double radius, const Pen& pen) override;
  void text(const Label& label) override;
  void image(Table<const std::uint32_t> pixels, const Parallelogram& place) override;
  bool sprite(const std::string& file, const Parallelogram& place, double opacity) override;
  void clip(std::optional<Box> box) override;
  void group(std::string_view title) override;

  std::string finish() { return std::move(svg_) + "</svg>\n"; }

 private:
  void add(std::string_view element);

  std::string svg_, title_;
  bool in_group_ = false;
  std::size_t halo_count_ = 0;
  std::map<std::string, std::size_t> sprites_;  // their numbers from 1, or 0 if unreadable
};

}  // namespace drawing
