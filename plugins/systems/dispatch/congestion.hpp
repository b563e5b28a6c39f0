// A map of where robots have stood while they had somewhere to go.
#pragma once

#include <paddock/overlay.hpp>
#include <paddock/sdk.hpp>

namespace dispatch {

using namespace paddock;

class CongestionMap {
 public:
  /// `cell` is in m. A vast world gets larger ones.
  void build(Setup& setup, double cell) {
    constexpr double most_cells_along = 1000;
    const Box extent = setup.world().extent();
    cell_ =
        std::max({cell, extent.size().x / most_cells_along, extent.size().y / most_cells_along});
    const Vec2 cells{std::ceil(extent.size().x / cell_), std::ceil(extent.size().y / cell_)};
    area_ = {extent.low, extent.low + cell_ * cells};
    columns_ = static_cast<std::size_t>(cells.x);
    rows_ = static_cast<std::size_t>(cells.y);
    seconds_ = setup.shared<double>("congestion", std::vector<double>(columns_ * rows_));
  }

  void add(Vec2 position, double seconds) const {
    const Vec2 cells = 1 / cell_ * (position - area_.low);
    if (!(cells.x >= 0 && cells.x < static_cast<double>(columns_) && cells.y >= 0 &&
          cells.y < static_cast<double>(rows_)))
      return;
    seconds_[0][static_cast<std::size_t>(cells.y) * columns_ + static_cast<std::size_t>(cells.x)] +=
        seconds;
  }

  /// Each cell is as strong a red as its share of the worst one's time.
  void draw(Frame& frame) const {
    constexpr double least_that_is_red = 30;  // s, so that a short stop doesn't look like a jam
    const double worst = std::max(std::ranges::max(seconds_[0]), least_that_is_red);
    std::vector<std::uint32_t> pixels;
    for (const double seconds : seconds_[0]) {
      const double share = std::fmax(seconds / worst, 0);
      pixels.push_back(
          to_pixel(with_opacity(mix(rgb(0xF0B429), rgb(0xB3261E), share), 0.9 * std::sqrt(share))));
    }
    frame.add({.form = Primitive::Form::image,
               .style = {.layer = -1},
               .points = std::array{area_.low, area_.high},
               .pixels = {pixels.data(), rows_, columns_, columns_}});
  }

 private:
  Box area_;
  double cell_ = 1;
  std::size_t columns_ = 0, rows_ = 0;
  Channel<double> seconds_;
};

}  // namespace dispatch
