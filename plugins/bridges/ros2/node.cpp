#include "node.hpp"

#include <chrono>
#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>
#include <list>
#include <paddock/text.hpp>

#include "events.hpp"
#include "raw_type.hpp"
#include "type_hash.hpp"

namespace ros {
namespace {

using Steady = std::chrono::steady_clock;
using GuidBytes = std::array<std::uint8_t, 16>;
using eprosima::fastrtps::types::ReturnCode_t;

constexpr std::size_t encapsulation_size = 4;  // bytes before a message's first field
constexpr int waiting_calls = 1000;

/// A reader or a writer, as DDS sees it.
struct Endpoint {
  std::string topic, type;  // as "rt/scan" and "sensor_msgs/msg/LaserScan"
  int depth;
  bool is_latched = false;
};

template <class Entity>
Entity* checked(Entity* entity, const std::string& what) {
  if (entity == nullptr) throw Error("Fast DDS cannot " + what, "name");
  return entity;
}

/// "nav_msgs/msg/Odometry" is "nav_msgs::msg::dds_::Odometry_".
std::string wire_type(std::string_view type) {
  const std::vector<std::string_view> parts = split(type, '/');
  return std::string(parts[0]).append("::").append(parts[1]).append("::dds_::").append(parts[2]) +
         '_';
}

std::vector<rtps::octet> as_octets(std::string_view text) { return {text.begin(), text.end()}; }

GuidBytes bytes_of_guid(const rtps::GUID_t& guid) {
  GuidBytes bytes{};
  std::ranges::copy(guid.entityId.value,
                    std::ranges::copy(guid.guidPrefix.value, bytes.begin()).out);
  return bytes;
}

rtps::GUID_t guid_from(const GuidBytes& bytes) {
  rtps::GUID_t guid;
  std::copy_n(bytes.begin(), sizeof guid.guidPrefix.value, guid.guidPrefix.value);
  std::copy(bytes.begin() + sizeof guid.guidPrefix.value, bytes.end(), guid.entityId.value);
  return guid;
}

/// Reliable suits every subscriber, and with a bounded history a slow one never holds a step up.
template <class Qos>
Qos qos_for(const Endpoint& endpoint, const std::string& hash) {
  Qos qos;
  qos.reliability().kind = dds::RELIABLE_RELIABILITY_QOS;
  qos.history().depth = endpoint.depth;
  qos.resource_limits().max_samples_per_instance = endpoint.depth;
  qos.resource_limits().allocated_samples = 1;
  qos.durability().kind =
      endpoint.is_latched ? dds::TRANSIENT_LOCAL_DURABILITY_QOS : dds::VOLATILE_DURABILITY_QOS;
  qos.endpoint().history_memory_policy = rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
  qos.data_sharing().off();
  qos.user_data().setValue(as_octets("typehash=" + hash + ';'));
  return qos;
}

/// Moves what names the caller out of a request. False if nothing does, so that it can't be
/// answered.
bool take_framing(Message& request, const dds::SampleInfo& info) {
  Caller& caller = request.caller;
  const rtps::GUID_t& reader = info.related_sample_identity.writer_guid();
  if (reader != rtps::GUID_t::unknown()) {
    caller = {Caller::Framing::beside, bytes_of_guid(reader),
              info.sample_identity.sequence_number().to64long()};
    return true;
  }
  if (request.bytes.size() < encapsulation_size + caller.identity.size()) return false;
  caller.framing = Caller::Framing::within;
  std::copy_n(&request.bytes[encapsulation_size], caller.identity.size(), caller.identity.begin());
  request.bytes.erase(encapsulation_size, caller.identity.size());
  return true;
}

void put_gid(Writer& out, const rtps::GUID_t& guid, std::size_t size) {
  out.append(bytes_of_guid(guid));
  for (std::size_t k = sizeof(GuidBytes); k < size; ++k) out.append(std::uint8_t{0});
}

}  // namespace

struct Node::Parts {
  ~Parts() {
    if (participant == nullptr) return;
    participant->delete_contained_entities();
    dds::DomainParticipantFactory::get_instance()->delete_participant(participant);
  }

  dds::Topic* make_topic(const Endpoint& endpoint) const {
    const std::string type = wire_type(endpoint.type);
    if (participant->find_type(type).empty()) participant->register_type(make_raw_type(type));
    if (auto* const known = participant->lookup_topicdescription(endpoint.topic)) {
      if (known->get_type_name() == type) return dynamic_cast<dds::Topic*>(known);
      throw Error(quote(endpoint.topic.substr(2)) + " would have two types", "topics");
    }
    return checked(participant->create_topic(endpoint.topic, type, dds::TOPIC_QOS_DEFAULT),
                   "make the topic " + endpoint.topic);
  }

  const std::string& hash_of(const std::string& type) {
    std::string& hash = hashes[type];
    if (hash.empty()) hash = type_hash(type);
    return hash;
  }

  dds::DataWriter* make_writer(const Endpoint& endpoint) {
    auto qos = qos_for<dds::DataWriterQos>(endpoint, hash_of(endpoint.type));
    qos.reliable_writer_qos().times.heartbeatPeriod = {0, 100'000'000};  // so a loss is soon mended
    return checked(publisher->create_datawriter(make_topic(endpoint), qos),
                   "open " + endpoint.topic);
  }

  int add_writer(const Endpoint& endpoint) {
    dds::DataWriter* const writer = make_writer(endpoint);
    ++last_handle;
    writers[last_handle] = writer;
    announced_gid_size = 0;
    return last_handle;
  }

  int add_reader(const Endpoint& endpoint) {
    const auto qos = qos_for<dds::DataReaderQos>(endpoint, hash_of(endpoint.type));
    dds::DataReader* const reader =
        checked(subscriber->create_datareader(make_topic(endpoint), qos), "open " + endpoint.topic);
    ++last_handle;
    readers[last_handle] = reader;
    handles[reader] = last_handle;
    announced_gid_size = 0;
    return last_handle;
  }

  Events events;
  dds::DomainParticipant* participant = nullptr;
  dds::Publisher* publisher = nullptr;
  dds::Subscriber* subscriber = nullptr;
  dds::DataWriter* graph = nullptr;
  std::map<int, dds::DataWriter*> writers;
  std::map<int, dds::DataReader*> readers;
  std::map<const dds::DataReader*, int> handles;
  std::map<int, int> services;  // the handles of their replies, by those of their requests
  std::list<std::pair<Message, Steady::time_point>> requests;  // with when each came
  std::map<std::string, std::string> hashes;  // by type, as a fleet's topics share a few
  int last_handle = 0;
  std::size_t announced_gid_size = 0;  // 0 once the announcement is out of date
};

Node::Node(int domain, const Network& network) : parts_(std::make_unique<Parts>()) {
  dds::DomainParticipantFactory& factory = *dds::DomainParticipantFactory::get_instance();
  dds::DomainParticipantQos qos;
  if (network.range == Range::system_default) {
    factory.load_profiles();
    qos = factory.get_default_participant_qos();
  }
  network.configure(qos);
  qos.name("/");
  qos.user_data().setValue(as_octets("enclave=/;"));
  const auto wanted = dds::StatusMask::data_available() << dds::StatusMask::publication_matched();
  Parts& parts = *parts_;
  parts.participant = checked(
      factory.create_participant(static_cast<dds::DomainId_t>(domain), qos, &parts.events, wanted),
      "join domain " + std::to_string(domain));
  parts.publisher = parts.participant->create_publisher(dds::PUBLISHER_QOS_DEFAULT);
  parts.subscriber = parts.participant->create_subscriber(dds::SUBSCRIBER_QOS_DEFAULT);
  parts.graph =
      parts.make_writer({graph_topic, "rmw_dds_common/msg/ParticipantEntitiesInfo", 1, true});
}

Node::~Node() = default;

int Node::open(const Topic& topic) {
  return parts_->add_writer(
      {"rt" + topic.name, std::string(topic.type), topic.history_depth(), topic.is_latched});
}

int Node::subscribe(const Topic& topic) {
  return parts_->add_reader({"rt" + topic.name, std::string(topic.type), topic.history_depth()});
}

std::pair<int, int> Node::offer(const std::string& name, const std::string& type) {
  const int replies =
      parts_->add_writer({"rr" + name + "Reply", type + "_Response", waiting_calls});
  const int requests =
      parts_->add_reader({"rq" + name + "Request", type + "_Request", waiting_calls});
  parts_->services[requests] = replies;
  return {requests, replies};
}

void Node::close(int handle) {
  Parts& parts = *parts_;
  const dds::TopicDescription* topic = nullptr;
  if (const auto writer = parts.writers.extract(handle)) {
    topic = writer.mapped()->get_topic();
    parts.publisher->delete_datawriter(writer.mapped());
    parts.events.forget(writer.mapped());
  } else {
    const dds::DataReader* const reader = parts.readers.extract(handle).mapped();
    topic = reader->get_topicdescription();
    parts.handles.erase(reader);
    parts.services.erase(handle);
    parts.requests.remove_if([&](const auto& request) { return request.first.handle == handle; });
    parts.subscriber->delete_datareader(reader);
  }
  // This leaves a topic that another reader or writer still uses.
  parts.participant->delete_topic(dynamic_cast<const dds::Topic*>(topic));
  parts.announced_gid_size = 0;
}

void Node::publish(int handle, std::string_view message) {
  dds::DataWriter* const writer = parts_->writers.at(handle);
  const bool is_latched = writer->get_qos().durability().kind != dds::VOLATILE_DURABILITY_QOS;
  // Most of a fleet's topics have no subscriber, and Fast DDS is slow even to drop a message.
  if (is_latched || parts_->events.has_subscribers(writer)) writer->write(&message);
}

void Node::reply(const Message& reply) {
  const Caller& caller = reply.caller;
  std::string bytes = reply.bytes;
  rtps::WriteParams beside;
  if (caller.framing == Caller::Framing::within) {
    bytes.insert(bytes.begin() + encapsulation_size, caller.identity.begin(),
                 caller.identity.end());
  } else {
    beside.related_sample_identity().writer_guid(guid_from(caller.identity));
    beside.related_sample_identity().sequence_number(rtps::SequenceNumber_t(caller.call));
  }
  std::string_view message = bytes;
  parts_->writers.at(reply.handle)->write(&message, beside);
}

/// A new client's request may overtake the news of its reader, and the reply would be lost.
void Node::release_requests(FunctionRef<void(const Message&)> visit) {
  constexpr std::chrono::seconds patience(5);
  Parts& parts = *parts_;
  // The first answer for each service stands, so that its calls keep their order.
  std::map<int, bool> reaches_all;
  const auto can_answer = [&](int handle) {
    dds::SubscriptionMatchedStatus callers;
    dds::PublicationMatchedStatus listeners;
    parts.readers.at(handle)->get_subscription_matched_status(callers);
    parts.writers.at(parts.services.at(handle))->get_publication_matched_status(listeners);
    return reaches_all.try_emplace(handle, listeners.current_count >= callers.current_count)
        .first->second;
  };
  for (auto place = parts.requests.begin(); place != parts.requests.end();) {
    if (can_answer(place->first.handle) || Steady::now() >= place->second + patience) {
      visit(place->first);
      place = parts.requests.erase(place);
    } else {
      ++place;
    }
  }
}

void Node::receive(int milliseconds, FunctionRef<void(const Message&)> visit) {
  Parts& parts = *parts_;
  announce();
  for (const dds::DataReader* ready : parts.events.take_readers(milliseconds)) {
    const auto known = parts.handles.find(ready);
    if (known == parts.handles.end()) continue;  // it has been closed
    Message message{known->second};
    dds::DataReader& reader = *parts.readers.at(message.handle);
    dds::SampleInfo info;
    // The bound keeps a flood from holding up the step.
    for (int count = 0; count < waiting_calls; ++count) {
      if (reader.take_next_sample(&message.bytes, &info) != ReturnCode_t::RETCODE_OK) break;
      if (!info.valid_data) continue;
      if (!parts.services.contains(message.handle)) {
        visit(message);
      } else if (parts.requests.size() < waiting_calls && take_framing(message, info)) {
        parts.requests.emplace_back(message, Steady::now());
      }
    }
  }
  release_requests(visit);
}

/// Tells ROS's tools which readers and writers make up the node /paddock.
void Node::announce() {
  Parts& parts = *parts_;
  const std::size_t gid_size = parts.events.gid_size();
  if (gid_size == parts.announced_gid_size) return;
  parts.announced_gid_size = gid_size;
  Writer out;
  const auto put_all = [&](const auto& endpoints) {
    out.append(static_cast<std::uint32_t>(endpoints.size()));
    for (const auto& [handle, endpoint] : endpoints) put_gid(out, endpoint->guid(), gid_size);
  };
  constexpr std::uint32_t node_count = 1;
  put_gid(out, parts.participant->guid(), gid_size);
  out.append(node_count, "/", "paddock");
  put_all(parts.readers);
  put_all(parts.writers);
  std::string_view message = out.bytes();
  parts.graph->write(&message);
}

bool Node::take_new_peers() { return parts_->events.take_new_peers(); }

bool Node::take_new_publishers() { return parts_->events.take_new_writers(); }

std::optional<bool> Node::is_published_as(const Topic& topic) const {
  const std::string type = parts_->events.newest_type_on("rt" + topic.name);
  if (type.empty()) return std::nullopt;
  return type == wire_type(topic.type);
}

}  // namespace ros
