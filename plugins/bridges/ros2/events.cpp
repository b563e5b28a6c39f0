#include "events.hpp"

#include <utility>

namespace ros {
namespace {

bool mentions(const dds::UserDataQosPolicy& user_data, std::string_view key) {
  const std::string text(user_data.data_vec().begin(), user_data.data_vec().end());
  return text.find(key) != std::string::npos;
}

}  // namespace

std::set<const dds::DataReader*> Events::take_readers(int milliseconds) {
  std::unique_lock lock(mutex_);
  if (milliseconds > 0)
    has_messages_.wait_for(lock, std::chrono::milliseconds(milliseconds),
                           [&] { return !readers_.empty(); });
  return std::exchange(readers_, {});
}

bool Events::has_subscribers(const dds::DataWriter* writer) const {
  const std::scoped_lock lock(mutex_);
  return subscribed_.contains(writer);
}

void Events::forget(const dds::DataWriter* writer) {
  const std::scoped_lock lock(mutex_);
  subscribed_.erase(writer);
}

std::string Events::newest_type_on(const std::string& topic) const {
  const std::scoped_lock lock(mutex_);
  const auto writers = writers_.find(topic);
  return writers != writers_.end() ? writers->second.back().type : "";
}

void Events::on_data_available(dds::DataReader* reader) {
  const std::scoped_lock lock(mutex_);
  readers_.insert(reader);
  has_messages_.notify_one();
}

void Events::on_publication_matched(dds::DataWriter* writer,
                                    const dds::PublicationMatchedStatus& status) {
  const std::scoped_lock lock(mutex_);
  if (status.current_count > 0) subscribed_.insert(writer);
  else subscribed_.erase(writer);
  if (status.current_count_change > 0) has_new_peers_ = true;
}

void Events::on_participant_discovery(dds::DomainParticipant*,
                                      rtps::ParticipantDiscoveryInfo&& news) {
  const std::scoped_lock lock(mutex_);
  const rtps::GuidPrefix_t& prefix = news.info.m_guid.guidPrefix;
  const bool is_present = news.status == rtps::ParticipantDiscoveryInfo::DISCOVERED_PARTICIPANT ||
                          news.status == rtps::ParticipantDiscoveryInfo::CHANGED_QOS_PARTICIPANT;
  if (is_present && mentions(news.info.m_userData, "enclave=")) ros_participants_.insert(prefix);
  else ros_participants_.erase(prefix);
}

void Events::on_subscriber_discovery(dds::DomainParticipant*, rtps::ReaderDiscoveryInfo&& news) {
  if (news.status != rtps::ReaderDiscoveryInfo::DISCOVERED_READER ||
      news.info.topicName() != graph_topic)
    return;
  // Type hashes and the shorter GID both came with the release after Humble.
  const std::scoped_lock lock(mutex_);
  const bool is_humble = ros_participants_.contains(news.info.guid().guidPrefix) &&
                         !mentions(news.info.m_qos.m_userData, "typehash=");
  gid_size_ = is_humble ? 24 : 16;
}

void Events::on_publisher_discovery(dds::DomainParticipant*, rtps::WriterDiscoveryInfo&& news) {
  if (news.status == rtps::WriterDiscoveryInfo::CHANGED_QOS_WRITER) return;
  const std::scoped_lock lock(mutex_);
  const std::string topic = news.info.topicName().to_string();
  std::vector<RemoteWriter>& writers = writers_[topic];
  std::erase_if(writers,
                [&](const RemoteWriter& writer) { return writer.guid == news.info.guid(); });
  if (news.status == rtps::WriterDiscoveryInfo::DISCOVERED_WRITER)
    writers.push_back({news.info.guid(), news.info.typeName().to_string()});
  if (writers.empty()) writers_.erase(topic);
  has_new_writers_ = true;
}

}  // namespace ros
