// Which occupied cells of a grid can be seen from anywhere in a box of cells.
#pragma once

#include "geometry/cell_bits.hpp"

namespace paddock::core {

/// Returns a bit for each cell of `window`. It is set for every occupied cell that a ray from a
/// free place in `source` meets first, and for some near them. `rows` and `columns` hold the same
/// cells. Both boxes lie in the grid, and `source` in `window`.
CellBits find_cells_in_sight(const CellBits& rows, const CellBits& columns, CellBox source,
                             CellBox window);

}  // namespace paddock::core
