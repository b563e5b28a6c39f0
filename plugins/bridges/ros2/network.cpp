#include "network.hpp"

#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#include <fastrtps/utils/IPLocator.h>

#include <fastdds/dds/domain/qos/DomainParticipantQos.hpp>
#include <paddock/sdk.hpp>
#include <paddock/text.hpp>

#include "guarded_transport.hpp"

namespace ros {
namespace {

using namespace paddock;
using eprosima::fastrtps::rtps::IPLocator;

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? trim(value) : "";
}

Range range_named(std::string_view name) {
  if (name == "OFF") return Range::off;
  if (name == "LOCALHOST") return Range::localhost;
  if (name == "SUBNET") return Range::subnet;
  if (name == "SYSTEM_DEFAULT") return Range::system_default;
  throw Error(
      "ROS_AUTOMATIC_DISCOVERY_RANGE must be OFF, LOCALHOST, SUBNET or SYSTEM_DEFAULT, not " +
          quote(name),
      "network");
}

/// Port 0 stands for the ports of the domain's first participants.
Locator locator_at(const std::string& address, std::uint32_t port = 0) {
  Locator locator(port);
  IPLocator::setIPv4(locator, address);
  return locator;
}

std::vector<Locator> resolve(const std::string& peer) {
  const std::vector<std::string_view> parts = split(peer, ':');
  const double port = parts.size() == 2 ? parse_number(parts[1]).value_or(-1) : 0;
  std::vector<Locator> locators;
  if (parts.size() <= 2 && port >= 0 && port <= UINT16_MAX) {
    for (const std::string& address : IPLocator::resolveNameDNS(std::string(parts[0])).first)
      locators.push_back(locator_at(address, static_cast<std::uint32_t>(port)));
  }
  if (locators.empty())
    throw Error("ROS_STATIC_PEERS names " + quote(peer) + ", which has no IPv4 address", "network");
  return locators;
}

}  // namespace

Network Network::from_environment(Range unless_set) {
  // As in ROS, the older variable overrules both of the newer ones.
  if (variable("ROS_LOCALHOST_ONLY") == "1") return {};
  const std::string_view range = variable("ROS_AUTOMATIC_DISCOVERY_RANGE");
  Network network{range.empty() ? unless_set : range_named(range)};
  if (network.range != Range::localhost && network.range != Range::subnet) return network;
  for (const std::string_view peer : split(variable("ROS_STATIC_PEERS"), ';')) {
    if (!trim(peer).empty()) network.static_peers.emplace_back(trim(peer));
  }
  return network;
}

void Network::configure(eprosima::fastdds::dds::DomainParticipantQos& qos) const {
  if (range == Range::system_default) return;
  auto& builtin = qos.wire_protocol().builtin;
  const auto udp = std::make_shared<eprosima::fastdds::rtps::UDPv4TransportDescriptor>();
  udp->maxInitialPeersRange = 32;  // participants that are called on each machine, as in ROS
  qos.transport().use_builtin_transports = false;
  const Locator loopback = locator_at("127.0.0.1"), discovery_group = locator_at("239.255.0.1");
  if (range == Range::off) {
    udp->interfaceWhiteList = {"127.0.0.1"};
    qos.transport().user_transports = {udp};
    builtin.discovery_config.discoveryProtocol = eprosima::fastrtps::rtps::NONE;
    return;
  }

  std::vector<Locator> admitted;
  for (const std::string& peer : static_peers) {
    for (const Locator& locator : resolve(peer)) admitted.push_back(locator);
  }
  builtin.initialPeersList.push_back(loopback);
  for (const Locator& locator : admitted) builtin.initialPeersList.push_back(locator);
  if (range == Range::subnet) {
    builtin.initialPeersList.push_back(discovery_group);
    qos.transport().user_transports = {udp};
  } else {
    qos.transport().user_transports = {guarded(udp, admitted)};
  }
  // Cyclone DDS takes a random port, so it is found only by what it says to the group.
  builtin.metatrafficMulticastLocatorList.push_back(discovery_group);
  const bool is_alone = range == Range::localhost && admitted.empty();
  const Locator own = is_alone ? loopback : locator_at("0.0.0.0");
  builtin.metatrafficUnicastLocatorList.push_back(own);
  qos.wire_protocol().default_unicast_locator_list.push_back(own);
}

}  // namespace ros
