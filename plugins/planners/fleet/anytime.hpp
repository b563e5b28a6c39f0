// Improving a first plan for as long as a budget lasts.
#pragma once

#include "lacam.hpp"

namespace mapf {

/// `search` has found its first plan, and goes on until it has tried `most_moves`.
///
/// No one method is best. Where there is room, prioritized planning is nearly optimal. In a crowd,
/// new searches along guides are far cheaper than the first plan. So it tries those two, and then
/// mends the best plan by large-neighbourhood search.
Plan improve(const Problem& problem, const Distances& distances, Lacam& search,
             std::int64_t most_moves, Budget& budget, std::uint64_t seed);

}  // namespace mapf
