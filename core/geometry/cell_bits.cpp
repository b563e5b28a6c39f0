#include "geometry/cell_bits.hpp"

namespace paddock::core {

CellBits::CellBits(int length, int lines)
    : length_(length),
      lines_(lines),
      words_per_line_(static_cast<std::size_t>(length + 63) / 64),
      words_(words_per_line_ * static_cast<std::size_t>(lines)) {}

CellBits::CellBits(const Grid& grid)
    : CellBits(static_cast<int>(grid.columns), static_cast<int>(grid.rows)) {
  auto cell = grid.cells.begin();
  for (int row = 0; row < lines_; ++row) {
    for (int column = 0; column < length_; ++column, ++cell) {
      if (*cell != 0) set(row, column);
    }
  }
}

CellBits CellBits::transposed() const {
  CellBits other(lines_, length_);
  other.add_transposed(*this);
  return other;
}

void CellBits::add_transposed(const CellBits& other) {
  for (int line = 0; line < other.lines_; ++line) {
    for (int first = 0; first < other.length_; first += 64) {
      for (std::uint64_t word = other.words_[other.word_of(line, first)]; word != 0;
           word &= word - 1)
        set(first + std::countr_zero(word), line);
    }
  }
}

bool CellBits::any(CellBox box) const {
  const int first = std::max(box.columns.first, 0), last = std::min(box.columns.last, length_ - 1);
  const int low = std::max(box.rows.first, 0), high = std::min(box.rows.last, lines_ - 1);
  for (int cell = first; cell <= last; cell = (cell | 63) + 1) {
    std::uint64_t word = 0;
    for (int row = low; row <= high; ++row) word |= words_[word_of(row, cell)];
    word >>= cell & 63;
    if (word != 0) return cell + std::countr_zero(word) <= last;
  }
  return false;
}

}  // namespace paddock::core
