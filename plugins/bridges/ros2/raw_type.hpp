// A Cyclone DDS type whose samples are their encoded bytes, so that no code is generated for any
// message.
#pragma once

#include <string>

struct ddsi_sertype;
struct ddsi_serdata;

namespace ros {

/// For `dds_create_topic_sertype`, which takes it over. `dds_write` then takes a
/// `std::string_view`.
ddsi_sertype* make_raw_type(const std::string& name);
void free_raw_type(ddsi_sertype* type);

/// The bytes of a sample from `dds_takecdr`, which this releases.
std::string take_bytes(ddsi_serdata* sample);

}  // namespace ros
