// A transport that talks only with this machine and with those that the user has named.
#pragma once

#include <fastdds/rtps/transport/TransportInterface.h>

#include <memory>
#include <vector>

namespace ros {

using Locator = eprosima::fastrtps::rtps::Locator_t;
using TransportPlan = std::shared_ptr<eprosima::fastdds::rtps::TransportDescriptorInterface>;

/// Keeping to the loopback interface would be simpler, but stock peers announce themselves on
/// another. So this drops each datagram from elsewhere unread. Linux itself drops those that come
/// from outside and claim one of this machine's addresses. It sends nothing to a multicast group.
TransportPlan guarded(const TransportPlan& udp, std::vector<Locator> admitted);

}  // namespace ros
