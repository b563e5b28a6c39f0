// Picks a GIF frame's colours. Flat areas must keep theirs exactly: a frame holds only the pixels
// that changed, so a background that is slightly off leaves a stain wherever something has passed.
// The quantizers of giflib and Leptonica don't keep them.
#pragma once

#include <cstdint>
#include <vector>

namespace drawing {

/// Colours are 0xRRGGBB.
class Palette {
 public:
  static constexpr std::size_t most_colors = 255;

  void clear();

  void count(std::uint32_t color) {
    Bin& bin = bins_[bin_of(color)];
    if (bin.pixels == 0) used_.push_back(bin_of(color));
    ++bin.pixels;
    // Boyer and Moore's majority vote.
    if (bin.lead == 0) bin.color = color;
    bin.lead += bin.color == color ? 1 : -1;
  }

  /// Takes, again and again, the counted colour that is worst served so far.
  std::vector<std::uint32_t> choose();

  /// Of a counted colour, among those that were chosen.
  std::uint8_t index_of(std::uint32_t color) const { return bins_[bin_of(color)].index; }

 private:
  static constexpr unsigned channel_bits = 6;  // the upper ones, which pick a colour's bin

  struct Bin {
    std::uint32_t pixels = 0, color = 0;
    std::int32_t lead = 0;  // of that colour, in votes
    std::uint8_t index = 0;
  };

  static std::uint32_t bin_of(std::uint32_t color) {
    const auto upper = [&](unsigned shift) {
      return (color >> shift & 0xFF) >> (8 - channel_bits);
    };
    return upper(16) << (2 * channel_bits) | upper(8) << channel_bits | upper(0);
  }

  std::vector<Bin> bins_ = std::vector<Bin>(1 << (3 * channel_bits));
  std::vector<std::uint32_t> used_;
};

}  // namespace drawing
