// What Fast DDS's threads have noticed, kept until the stepping thread asks.
#pragma once

#include <atomic>
#include <condition_variable>
#include <fastdds/dds/domain/DomainParticipantListener.hpp>
#include <mutex>
#include <set>

namespace ros {

namespace dds = eprosima::fastdds::dds;
namespace rtps = eprosima::fastrtps::rtps;

/// The topic on which each participant lists its nodes.
inline constexpr const char* graph_topic = "ros_discovery_info";

class Events final : public dds::DomainParticipantListener {
 public:
  /// The readers that have had messages since the last call. It waits up to so long for one.
  std::set<const dds::DataReader*> take_readers(int milliseconds);
  bool take_new_peers() { return has_new_peers_.exchange(false); }
  bool has_subscribers(const dds::DataWriter* writer) const;
  /// For a writer of ours that has been deleted, as another may get its address.
  void forget(const dds::DataWriter* writer);
  /// Whether a writer has come or gone since the last call.
  bool take_new_writers() { return has_new_writers_.exchange(false); }
  /// The type of the newest writer on this topic, or nothing. Both names are those on the wire.
  std::string newest_type_on(const std::string& topic) const;
  /// The bytes of a GID for those who read the graph: 24 up to Humble, then 16. It is 0 while
  /// nobody does.
  std::size_t gid_size() const { return gid_size_; }

 private:
  struct RemoteWriter {
    rtps::GUID_t guid;
    std::string type;
  };

  void on_data_available(dds::DataReader* reader) override;
  void on_publication_matched(dds::DataWriter*, const dds::PublicationMatchedStatus&) override;
  void on_participant_discovery(dds::DomainParticipant*, rtps::ParticipantDiscoveryInfo&&) override;
  void on_subscriber_discovery(dds::DomainParticipant*, rtps::ReaderDiscoveryInfo&&) override;
  void on_publisher_discovery(dds::DomainParticipant*, rtps::WriterDiscoveryInfo&&) override;

  mutable std::mutex mutex_;
  std::condition_variable has_messages_;
  std::set<const dds::DataReader*> readers_;
  std::set<const dds::DataWriter*> subscribed_;               // ours
  std::map<std::string, std::vector<RemoteWriter>> writers_;  // by topic, the oldest first
  std::set<rtps::GuidPrefix_t> ros_participants_;
  std::atomic<bool> has_new_peers_ = false, has_new_writers_ = false;
  std::atomic<std::size_t> gid_size_ = 0;
};

}  // namespace ros
