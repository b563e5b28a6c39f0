// Traffic control's part of a saved state. It has the roadmap, so that a clone needn't lay one.
#pragma once

#include "../../common/bytes.hpp"
#include "layout.hpp"

namespace traffic {

void save_fleet(ByteWriter& out, const Fleet& fleet, const RoadmapInputs& laid_for);
void load_fleet(ByteReader& in, Fleet& fleet, RoadmapInputs& laid_for);

}  // namespace traffic
