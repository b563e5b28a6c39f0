#include "raw_type.hpp"

#include <cstring>

namespace ros {
namespace {

using eprosima::fastrtps::rtps::InstanceHandle_t;
using eprosima::fastrtps::rtps::SerializedPayload_t;

/// RTPS sends whole words of four bytes.
std::uint32_t padded_size(const void* sample) {
  const std::size_t size = static_cast<const std::string_view*>(sample)->size();
  return static_cast<std::uint32_t>((size + 3) / 4 * 4);
}

struct RawType final : eprosima::fastdds::dds::TopicDataType {
  explicit RawType(const std::string& name) {
    setName(name.c_str());
    m_typeSize = 256;  // bytes that a buffer starts with
    m_isGetKeyDefined = false;
    auto_fill_type_object(false);
    auto_fill_type_information(false);
  }

  std::function<std::uint32_t()> getSerializedSizeProvider(void* sample) override {
    return [sample] { return padded_size(sample); };
  }

  bool serialize(void* sample, SerializedPayload_t* payload) override {
    const std::string_view bytes = *static_cast<std::string_view*>(sample);
    if (padded_size(sample) > payload->max_size) return false;
    payload->length = padded_size(sample);
    std::memcpy(payload->data, bytes.data(), bytes.size());
    std::memset(payload->data + bytes.size(), 0, payload->length - bytes.size());
    return true;
  }

  bool deserialize(SerializedPayload_t* payload, void* sample) override {
    static_cast<std::string*>(sample)->assign(reinterpret_cast<const char*>(payload->data),
                                              payload->length);
    return true;
  }

  void* createData() override { return new std::string; }
  void deleteData(void* sample) override { delete static_cast<std::string*>(sample); }
  bool getKey(void*, InstanceHandle_t*, bool) override { return false; }
};

}  // namespace

eprosima::fastdds::dds::TypeSupport make_raw_type(const std::string& name) {
  return eprosima::fastdds::dds::TypeSupport(new RawType(name));
}

}  // namespace ros
