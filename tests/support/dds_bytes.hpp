// Fast DDS topics for the tests' peers, which share no code with the bridge.
#pragma once

#include <fastdds/dds/domain/DomainParticipant.hpp>

namespace test {

/// Samples are strings of encoded bytes.
struct DdsBytes final : eprosima::fastdds::dds::TopicDataType {
  explicit DdsBytes(const std::string& name) {
    setName(name.c_str());
    m_typeSize = 4096;
    m_isGetKeyDefined = false;
    auto_fill_type_object(false);
    auto_fill_type_information(false);
  }

  static std::string& of(void* sample) { return *static_cast<std::string*>(sample); }
  bool serialize(void* sample, eprosima::fastrtps::rtps::SerializedPayload_t* payload) override {
    payload->length = static_cast<std::uint32_t>(
        of(sample).copy(reinterpret_cast<char*>(payload->data), payload->max_size));
    return true;
  }
  bool deserialize(eprosima::fastrtps::rtps::SerializedPayload_t* payload, void* sample) override {
    of(sample).assign(reinterpret_cast<const char*>(payload->data), payload->length);
    return true;
  }
  std::function<std::uint32_t()> getSerializedSizeProvider(void* sample) override {
    return [sample] { return static_cast<std::uint32_t>(of(sample).size()); };
  }
  void* createData() override { return new std::string; }
  void deleteData(void* sample) override { delete &of(sample); }
  bool getKey(void*, eprosima::fastrtps::rtps::InstanceHandle_t*, bool) override { return false; }
};

inline eprosima::fastdds::dds::Topic* make_bytes_topic(
    eprosima::fastdds::dds::DomainParticipant& participant, const std::string& name,
    const std::string& type) {
  if (participant.find_type(type).empty())
    participant.register_type(eprosima::fastdds::dds::TypeSupport(new DdsBytes(type)));
  return participant.create_topic(name, type, eprosima::fastdds::dds::TOPIC_QOS_DEFAULT);
}

}  // namespace test
