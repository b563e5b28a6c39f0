#include "palette.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace drawing {
namespace {

float squared_difference(std::uint32_t a, std::uint32_t b) {
  constexpr int red_weight = 2, green_weight = 3, blue_weight = 1;  // roughly as the eye sees
  const auto square = [&](int shift) {
    const int difference =
        static_cast<int>(a >> shift & 0xFF) - static_cast<int>(b >> shift & 0xFF);
    return difference * difference;
  };
  return static_cast<float>(red_weight * square(16) + green_weight * square(8) +
                            blue_weight * square(0));
}

}  // namespace

void Palette::clear() {
  for (const std::uint32_t bin : used_) bins_[bin] = {};
  used_.clear();
}

std::vector<std::uint32_t> Palette::choose() {
  struct Candidate {
    std::uint32_t color;
    float weight;
    float error = std::numeric_limits<float>::infinity();  // to the nearest chosen colour
    std::uint8_t index = 0;                                // of that
  };
  std::vector<Candidate> candidates;
  // By the root of their counts, so that large areas don't take all the colours.
  for (const std::uint32_t bin : used_)
    candidates.push_back({bins_[bin].color, std::sqrt(static_cast<float>(bins_[bin].pixels))});
  if (candidates.empty()) return {};

  std::vector<std::uint32_t> colors;
  std::uint32_t worst_served = std::ranges::max_element(candidates, {}, &Candidate::weight)->color;
  while (colors.size() < std::min(most_colors, candidates.size())) {
    const auto index = static_cast<std::uint8_t>(colors.size());
    const std::uint32_t chosen = worst_served;
    colors.push_back(chosen);
    float greatest_loss = -1;
    for (Candidate& candidate : candidates) {
      const float error = squared_difference(chosen, candidate.color);
      if (error < candidate.error) {
        candidate.error = error;
        candidate.index = index;
      }
      const float loss = candidate.error * candidate.weight;
      if (loss > greatest_loss) {
        greatest_loss = loss;
        worst_served = candidate.color;
      }
    }
  }
  for (std::size_t k = 0; k < used_.size(); ++k) bins_[used_[k]].index = candidates[k].index;
  return colors;
}

}  // namespace drawing
