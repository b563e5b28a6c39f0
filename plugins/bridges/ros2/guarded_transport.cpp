#include "guarded_transport.hpp"

#include <fastdds/rtps/transport/ChainingTransport.h>
#include <fastrtps/rtps/network/SenderResource.h>
#include <fastrtps/utils/IPLocator.h>

#include <algorithm>

namespace ros {
namespace {

using eprosima::fastdds::rtps::ChainingTransport;
using eprosima::fastdds::rtps::ChainingTransportDescriptor;
using eprosima::fastdds::rtps::TransportDescriptorInterface;
using eprosima::fastdds::rtps::TransportInterface;
using eprosima::fastdds::rtps::TransportReceiverInterface;
using eprosima::fastrtps::rtps::IPLocator;
using eprosima::fastrtps::rtps::LocatorsIterator;
using eprosima::fastrtps::rtps::octet;
using eprosima::fastrtps::rtps::SenderResource;

struct GuardedPlan final : ChainingTransportDescriptor {
  GuardedPlan(const TransportPlan& udp, std::vector<Locator> others)
      : ChainingTransportDescriptor(udp), admitted(std::move(others)) {}

  TransportInterface* create_transport() const override;

  std::vector<Locator> admitted;
};

class GuardedTransport final : public ChainingTransport {
 public:
  explicit GuardedTransport(const GuardedPlan& plan) : ChainingTransport(plan), plan_(plan) {}

  TransportDescriptorInterface* get_configuration() override { return &plan_; }

  /// Each address that a peer announces passes through here before anything is sent to it.
  bool transform_remote_locator(const Locator& remote, Locator& result) const override {
    return admits(remote) && ChainingTransport::transform_remote_locator(remote, result);
  }

  bool send(SenderResource* sender, const octet* bytes, std::uint32_t size, LocatorsIterator* first,
            LocatorsIterator* last, const std::chrono::steady_clock::time_point& until) override {
    return sender->send(bytes, size, first, last, until);
  }

  void receive(TransportReceiverInterface* receiver, const octet* bytes, std::uint32_t size,
               const Locator& own, const Locator& sender) override {
    if (admits(sender)) receiver->OnDataReceived(bytes, size, own, sender);
  }

 private:
  bool admits(const Locator& locator) const {
    if (!IsLocatorSupported(locator)) return false;
    return is_local_locator(locator) ||
           std::ranges::any_of(plan_.admitted, [&](const Locator& admitted) {
             return IPLocator::compareAddress(admitted, locator);
           });
  }

  GuardedPlan plan_;
};

TransportInterface* GuardedPlan::create_transport() const { return new GuardedTransport(*this); }

}  // namespace

TransportPlan guarded(const TransportPlan& udp, std::vector<Locator> admitted) {
  return std::make_shared<GuardedPlan>(udp, std::move(admitted));
}

}  // namespace ros
