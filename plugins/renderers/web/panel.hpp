// What the page's panel shows, as it goes into a frame's header.
#pragma once

#include <nlohmann/json.hpp>

#include "../common/viewer.hpp"

namespace drawing {

/// It lists the first robots whose name or status has `search` in it, in any letter case.
nlohmann::ordered_json panel_as_json(const Picture& picture, const Camera& camera,
                                     std::string_view search);

}  // namespace drawing
