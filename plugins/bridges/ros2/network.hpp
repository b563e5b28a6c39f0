// Which machines take part in a ROS 2 domain with us.
#pragma once

#include <string>
#include <vector>

namespace eprosima::fastdds::dds {
class DomainParticipantQos;
}

namespace ros {

/// ROS_AUTOMATIC_DISCOVERY_RANGE.
enum class Range { off, localhost, subnet, system_default };

struct Network {
  Range range = Range::localhost;
  std::vector<std::string> static_peers;  // each "HOST" or "HOST:PORT"

  /// ROS's variables count where they are set, and `unless_set` is the range otherwise.
  static Network from_environment(Range unless_set);

  /// Sets a participant's transports and the places where it looks for peers.
  void configure(eprosima::fastdds::dds::DomainParticipantQos& qos) const;
};

}  // namespace ros
