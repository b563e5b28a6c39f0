// The panel's inks, which are those of the web page.
#pragma once

#include <imgui.h>

namespace drawing {

inline constexpr ImU32 orange = IM_COL32(255, 140, 110, 255), grey = IM_COL32(160, 170, 180, 255),
                       blue = IM_COL32(86, 180, 233, 255);

}  // namespace drawing
