#include "node.hpp"

#include <dds/dds.h>
#include <netinet/in.h>

#include <filesystem>
#include <mutex>
#include <paddock/text.hpp>

#include "raw_type.hpp"

namespace ros {
namespace {

// Loopback has no multicast, so peers are sought on the ports of the first 120 participants.
constexpr const char* on_loopback = R"(<CycloneDDS><Domain>
<General><Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces><AllowMulticast>false</AllowMulticast></General>
<Discovery><ParticipantIndex>auto</ParticipantIndex><MaxAutoParticipantIndex>119</MaxAutoParticipantIndex>
<SPDPInterval>1s</SPDPInterval><Peers><Peer address="127.0.0.1"/></Peers></Discovery>
</Domain></CycloneDDS>)";

dds_entity_t checked(dds_entity_t result, const std::string& what) {
  if (result < 0) throw Error("Cyclone DDS cannot " + what + ": " + dds_strretcode(result), "name");
  return result;
}

/// Cyclone sends only on the interface that it is given, but listens on all.
void listen_on_loopback_only(int domain) {
  constexpr int port_base = 7400, ports_per_domain = 250;  // by the RTPS standard
  constexpr std::string_view loopback = "lo";
  const int first_port = port_base + ports_per_domain * domain;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    const int socket = std::stoi(entry.path().filename());
    sockaddr_in address{};
    int kind = 0;
    socklen_t size = sizeof address, kind_size = sizeof kind;
    if (getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size) != 0 ||
        address.sin_family != AF_INET ||
        getsockopt(socket, SOL_SOCKET, SO_TYPE, &kind, &kind_size) != 0 || kind != SOCK_DGRAM)
      continue;
    const int port = ntohs(address.sin_port);
    if (port < first_port || port >= first_port + ports_per_domain) continue;
    if (setsockopt(socket, SOL_SOCKET, SO_BINDTODEVICE, loopback.data(), loopback.size()) != 0)
      throw Error("this kernel can't keep a socket on loopback; 'network: any' does without",
                  "network");
  }
}

/// Cyclone has one of each domain for the whole process, so worlds share it.
std::shared_ptr<const int> join_domain(int domain, Network network) {
  static std::mutex mutex;
  static std::map<std::pair<int, Network>, std::weak_ptr<const int>> joined;
  const std::scoped_lock lock(mutex);
  if (auto shared = joined[{domain, network}].lock()) return shared;
  const char* settings = network == Network::loopback ? on_loopback : std::getenv("CYCLONEDDS_URI");
  if (settings == nullptr) settings = "";
  std::shared_ptr<const int> made(
      new int(checked(dds_create_domain(static_cast<dds_domainid_t>(domain), settings),
                      "join domain " + std::to_string(domain))),
      [](const int* entity) {
        dds_delete(*entity);
        delete entity;
      });
  if (network == Network::loopback) listen_on_loopback_only(domain);
  joined[{domain, network}] = made;
  return made;
}

/// "nav_msgs/msg/Odometry" is "nav_msgs::msg::dds_::Odometry_".
std::string wire_type(std::string_view type) {
  const std::vector<std::string_view> parts = split(type, '/');
  return std::string(parts[0]).append("::").append(parts[1]).append("::dds_::").append(parts[2]) +
         '_';
}

}  // namespace

Node::Node(int domain, Network network) : domain_(join_domain(domain, network)) {
  const std::unique_ptr<dds_listener_t, void (*)(dds_listener_t*)> listener(
      dds_create_listener(&has_new_peers_), dds_delete_listener);
  dds_lset_publication_matched(
      listener.get(), [](dds_entity_t, dds_publication_matched_status_t status, void* flag) {
        if (status.current_count_change > 0) *static_cast<std::atomic<bool>*>(flag) = true;
      });
  participant_ =
      checked(dds_create_participant(static_cast<dds_domainid_t>(domain), nullptr, listener.get()),
              "start");
  wait_set_ = dds_create_waitset(participant_);
}

Node::~Node() { dds_delete(participant_); }

int Node::connect(const std::string& name, std::string_view type, Role role, int depth,
                  bool is_latched) {
  ddsi_sertype* raw = make_raw_type(wire_type(type));
  const dds_entity_t topic =
      dds_create_topic_sertype(participant_, name.c_str(), &raw, nullptr, nullptr, nullptr);
  if (topic < 0) free_raw_type(raw);
  checked(topic, "make the topic " + name);
  // Reliable suits every subscriber, and with a bounded history a slow one never holds a step up.
  const std::unique_ptr<dds_qos_t, void (*)(dds_qos_t*)> qos(dds_create_qos(), dds_delete_qos);
  dds_qset_reliability(qos.get(), DDS_RELIABILITY_RELIABLE, 0);
  dds_qset_history(qos.get(), DDS_HISTORY_KEEP_LAST, depth);
  dds_qset_durability(qos.get(),
                      is_latched ? DDS_DURABILITY_TRANSIENT_LOCAL : DDS_DURABILITY_VOLATILE);
  dds_qset_writer_data_lifecycle(qos.get(), false);
  const auto create = role == Role::reader ? dds_create_reader : dds_create_writer;
  const dds_entity_t end = checked(create(participant_, topic, qos.get(), nullptr), "open " + name);
  topics_[end] = topic;
  if (role == Role::reader)
    checked(dds_waitset_attach(wait_set_, dds_create_readcondition(end, DDS_ANY_STATE), end),
            "wait for " + name);
  return end;
}

int Node::open(const Topic& topic) {
  return connect("rt" + topic.name, topic.type, Role::writer, topic.history_depth(),
                 topic.is_latched);
}

int Node::subscribe(const Topic& topic) {
  return connect("rt" + topic.name, topic.type, Role::reader, topic.history_depth(), false);
}

std::pair<int, int> Node::offer(const std::string& name, const std::string& type) {
  constexpr int depth = 1000;  // calls that may wait
  const int replies =
      connect("rr" + name + "Reply", type + "_Response", Role::writer, depth, false);
  return {connect("rq" + name + "Request", type + "_Request", Role::reader, depth, false), replies};
}

void Node::close(int handle) {
  dds_delete(handle);
  dds_delete(topics_.at(handle));
  topics_.erase(handle);
}

void Node::publish(int handle, std::string_view message) {
  const dds_return_t result = dds_write(handle, &message);
  if (result != DDS_RETCODE_TIMEOUT) checked(result, "publish");
}

void Node::receive(int milliseconds, FunctionRef<void(int, std::string_view)> visit) {
  // What is beyond these waits for the next call.
  constexpr std::size_t most_readers = 4096, most_samples = 16;
  std::array<dds_attach_t, most_readers> readers;
  // Even a wait until now would sleep for the timer's slack.
  constexpr dds_time_t long_ago = 1;
  const dds_time_t until = milliseconds > 0 ? dds_time() + DDS_MSECS(milliseconds) : long_ago;
  const dds_return_t count =
      dds_waitset_wait_until(wait_set_, readers.data(), readers.size(), until);
  for (std::size_t k = 0; std::cmp_less(k, count) && k < readers.size(); ++k) {
    const auto reader = static_cast<dds_entity_t>(readers[k]);
    std::array<ddsi_serdata*, most_samples> samples{};
    std::array<dds_sample_info_t, most_samples> infos{};
    const dds_return_t taken =
        dds_takecdr(reader, samples.data(), samples.size(), infos.data(), DDS_ANY_STATE);
    for (std::size_t n = 0; std::cmp_less(n, taken); ++n) {
      const std::string bytes = take_bytes(samples[n]);
      if (infos[n].valid_data) visit(reader, bytes);
    }
  }
}

bool Node::reaches_all(int requests, int replies) {
  return dds_get_matched_subscriptions(replies, nullptr, 0) >=
         dds_get_matched_publications(requests, nullptr, 0);
}

bool Node::take_new_peers() { return has_new_peers_.exchange(false); }

}  // namespace ros
