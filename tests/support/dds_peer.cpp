#include "support/dds_peer.hpp"

#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#include <fastrtps/utils/IPLocator.h>

#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>

#include "support/dds_bytes.hpp"
#include "support/process.hpp"

namespace test {
namespace {

using namespace eprosima::fastdds::dds;
namespace rtps = eprosima::fastrtps::rtps;

}  // namespace

struct DdsPeer::Parts {
  DomainParticipant* participant = nullptr;
  std::map<std::string, DataReader*> readers;
  std::map<std::string, DataWriter*> writers;
};

DdsPeer::DdsPeer(int domain) : parts_(std::make_unique<Parts>()) {
  const auto transport = std::make_shared<eprosima::fastdds::rtps::UDPv4TransportDescriptor>();
  transport->interfaceWhiteList = {"127.0.0.1"};
  rtps::Locator_t loopback;
  rtps::IPLocator::setIPv4(loopback, "127.0.0.1");
  DomainParticipantQos qos;
  qos.transport().use_builtin_transports = false;
  qos.transport().user_transports.push_back(transport);
  qos.wire_protocol().builtin.metatrafficUnicastLocatorList.push_back(
      loopback);  // and so no multicast
  qos.wire_protocol().builtin.initialPeersList.push_back(loopback);
  parts_->participant = DomainParticipantFactory::get_instance()->create_participant(
      static_cast<DomainId_t>(domain), qos);
  if (parts_->participant == nullptr) throw std::runtime_error("Fast DDS can't start");
}

DdsPeer::~DdsPeer() {
  parts_->participant->delete_contained_entities();
  DomainParticipantFactory::get_instance()->delete_participant(parts_->participant);
}

void DdsPeer::subscribe(const std::string& topic, const std::string& type, Qos wanted) {
  DataReaderQos qos;
  qos.reliability().kind =
      wanted == Qos::best_effort ? BEST_EFFORT_RELIABILITY_QOS : RELIABLE_RELIABILITY_QOS;
  qos.durability().kind =
      wanted == Qos::latched ? TRANSIENT_LOCAL_DURABILITY_QOS : VOLATILE_DURABILITY_QOS;
  qos.history().depth = 200;
  qos.endpoint().history_memory_policy = rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
  DataReader* const reader = parts_->readers[topic] =
      parts_->participant->create_subscriber(SUBSCRIBER_QOS_DEFAULT)
          ->create_datareader(make_bytes_topic(*parts_->participant, topic, type), qos);
  SubscriptionMatchedStatus status;
  await([&] { return reader->get_subscription_matched_status(status), status.current_count > 0; },
        "a writer of " + topic);
}

void DdsPeer::advertise(const std::string& topic, const std::string& type,
                        const std::string& probe) {
  DataWriterQos qos;
  qos.history().depth = 10;
  qos.reliable_writer_qos().times.heartbeatPeriod = {0, 50'000'000};
  DataWriter* const writer = parts_->writers[topic] =
      parts_->participant->create_publisher(PUBLISHER_QOS_DEFAULT)
          ->create_datawriter(make_bytes_topic(*parts_->participant, topic, type), qos);
  PublicationMatchedStatus status;
  await([&] { return writer->get_publication_matched_status(status), status.current_count > 0; },
        "a reader of " + topic);
  write(topic, probe);
  await(
      [&] {
        return writer->wait_for_acknowledgments({1, 0}) == ReturnCode_t::RETCODE_OK;
      },
      "its answer");
}

void DdsPeer::write(const std::string& topic, std::string bytes) {
  parts_->writers.at(topic)->write(&bytes);
}

std::optional<std::string> DdsPeer::take(const std::string& topic, double seconds) {
  DataReader& reader = *parts_->readers.at(topic);
  std::string bytes;
  SampleInfo info;
  while (reader.wait_for_unread_message(
      eprosima::fastrtps::Duration_t(static_cast<long double>(seconds)))) {
    if (reader.take_next_sample(&bytes, &info) == ReturnCode_t::RETCODE_OK && info.valid_data)
      return bytes;
  }
  return std::nullopt;
}

}  // namespace test
