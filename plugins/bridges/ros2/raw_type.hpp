// A DDS type whose samples are their encoded bytes, so that no code is generated for any message.
#pragma once

#include <fastdds/dds/topic/TypeSupport.hpp>
#include <string>

namespace ros {

/// A writer of this type takes a `std::string_view`, and a reader fills a `std::string`.
eprosima::fastdds::dds::TypeSupport make_raw_type(const std::string& name);

}  // namespace ros
