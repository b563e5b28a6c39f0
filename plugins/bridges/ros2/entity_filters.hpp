// `simulation_interfaces/EntityFilters`.
#pragma once

#include "../ros_messages/cdr.hpp"

namespace ros {

/// Reads the filters, and gives the objects that pass them all. It may throw a `Refusal`.
std::vector<Index> filtered_entities(const World& world, Reader& in);

}  // namespace ros
