#include "bag.hpp"

#include <zlib.h>
#include <zstd.h>

#include <bit>
#include <cstring>

#include "../ros_messages/definitions.hpp"

namespace ros {
namespace {

static_assert(std::endian::native == std::endian::little, "as MCAP's numbers are");

constexpr std::string_view magic = "\x89MCAP0\r\n", compression = "zstd";
constexpr std::uint64_t longest_chunk = 10 * Stamp::second;
constexpr int compression_level = 1;  // the fastest
constexpr std::uint32_t no_checksum = 0;

enum class Op : std::uint8_t {
  header = 1,
  footer,
  schema,
  channel,
  message,
  chunk,
  message_index,
  chunk_index,
  statistics = 0x0B,
  summary_offset = 0x0E,
  data_end
};

/// Bytes without their length before them.
struct Raw {
  std::string_view bytes;
};

void put(std::string& out, Raw raw) { out += raw.bytes; }
template <class T>
requires std::is_scalar_v<T>
void put(std::string& out, T number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}
/// Strings, maps and arrays all begin with their length in bytes.
void put(std::string& out, std::string_view text) {
  put(out, static_cast<std::uint32_t>(text.size()));
  out += text;
}

std::string fields(const auto&... values) {
  std::string out;
  (put(out, values), ...);
  return out;
}

void add_record(std::string& out, Op op, const auto&... values) {
  put(out, op);
  std::uint64_t size = 0;
  put(out, size);  // known only afterwards
  const std::size_t start = out.size();
  (put(out, values), ...);
  size = out.size() - start;
  std::memcpy(&out[start - sizeof size], &size, sizeof size);
}

std::uint16_t channel_id(std::size_t handle) { return static_cast<std::uint16_t>(handle + 1); }

std::uint32_t crc_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

/// As rosbag2 keeps a publisher's QoS, so that it plays a latched topic as latched.
std::string offered_qos(const Topic& topic) {
  // As rmw numbers its policies and writes an endless time.
  const std::string keep_last = "1", reliable = "1", automatic = "1";
  const std::string transient_local = "1", is_volatile = "2";
  const std::string endless = "{sec: 9223372036, nsec: 854775807}";
  std::string text = "- history: " + keep_last + '\n';
  const auto add = [&](const std::string& key, const std::string& value) {
    text += "  " + key + ": " + value + '\n';
  };
  add("depth", std::to_string(topic.history_depth()));
  add("reliability", reliable);
  add("durability", topic.is_latched ? transient_local : is_volatile);
  add("liveliness", automatic);
  add("avoid_ros_namespace_conventions", "false");
  for (const char* key : {"deadline", "lifespan", "liveliness_lease_duration"}) add(key, endless);
  return text;
}

}  // namespace

Bag::Bag(OutputFile& file, std::size_t chunk_size)
    : file_(file), chunk_size_(chunk_size), compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {}

void Bag::write(std::string_view bytes) {
  file_.write(bytes);
  offset_ += bytes.size();
}

int Bag::open(const Topic& topic) {
  const auto [place, is_fresh] =
      handles_.try_emplace({topic.name, topic.type}, static_cast<int>(channels_.size()));
  if (!is_fresh) return place->second;
  if (channels_.size() == UINT16_MAX)
    throw Error("a bag holds up to 65535 topics; list fewer robots in 'robots'", "robots");
  const auto schema =
      static_cast<std::uint16_t>(std::ranges::find(types_, topic.type) - types_.begin() + 1);
  const auto describe = [&](std::string& summary, Op op, const auto&... values) {
    add_record(summary, op, values...);
    add_record(chunk_, op, values...);
  };
  using Text = std::string_view;
  if (schema > types_.size()) {
    types_.push_back(topic.type);
    describe(schema_records_, Op::schema, schema, topic.type, Text("ros2msg"),
             schema_of(topic.type));
  }
  describe(channel_records_, Op::channel, channel_id(channels_.size()), schema, topic.name,
           Text("cdr"), fields(Text("offered_qos_profiles"), offered_qos(topic)));
  channels_.emplace_back();
  return place->second;
}

void Bag::set_time(Stamp time) {
  const auto next = static_cast<std::uint64_t>(time.nanoseconds);
  const bool is_full = chunk_.size() >= chunk_size_ || next >= chunk_first_ + longest_chunk;
  if (is_full && messages_ > 0) {
    write_chunk();
    file_.flush_in_place();
  }
  now_ = next;
  if (chunk_.empty() || messages_ == 0) chunk_first_ = now_;
  if (messages_ == 0) first_ = now_;
}

void Bag::publish(int handle, std::string_view message) {
  Channel& channel = channels_[static_cast<std::size_t>(handle)];
  ++channel.count;
  put(channel.index, now_);
  put(channel.index, std::uint64_t{chunk_.size()});
  add_record(chunk_, Op::message, channel_id(static_cast<std::size_t>(handle)),
             static_cast<std::uint32_t>(channel.count), now_, now_, Raw{message});
  ++messages_;
}

void Bag::write_chunk() {
  if (chunk_.empty()) return;
  std::string out;
  if (offset_ == 0) {
    out = magic;
    add_record(out, Op::header, std::string_view("ros2"), std::string_view("paddock"));
  }
  compressed_.resize(ZSTD_compressBound(chunk_.size()));
  const std::uint64_t size = chunk_.size();
  const std::uint64_t packed =
      ZSTD_compressCCtx(compressor_.get(), compressed_.data(), compressed_.size(), chunk_.data(),
                        size, compression_level);
  if (ZSTD_isError(packed) != 0) throw Error(ZSTD_getErrorName(packed));
  const std::uint64_t start = offset_ + out.size();
  add_record(out, Op::chunk, chunk_first_, now_, size, crc_of(chunk_), compression, packed,
             Raw{{compressed_.data(), packed}});
  const std::uint64_t end = offset_ + out.size();
  std::string indexes;
  for (std::size_t handle = 0; handle < channels_.size(); ++handle) {
    Channel& channel = channels_[handle];
    const std::uint16_t id = channel_id(handle);
    if (channel.index.empty()) continue;
    indexes += fields(id, std::uint64_t{offset_ + out.size()});
    add_record(out, Op::message_index, id, channel.index);
    channel.index.clear();
  }
  write(out);
  add_record(chunk_records_, Op::chunk_index, chunk_first_, now_, start, end - start, indexes,
             offset_ - end, compression, packed, size);
  ++chunks_;
  chunk_.clear();
}

void Bag::finish() {
  write_chunk();
  std::string data_end;
  add_record(data_end, Op::data_end, no_checksum);
  write(data_end);

  std::string out, counts, statistics, offsets;
  for (std::size_t handle = 0; handle < channels_.size(); ++handle)
    counts += fields(channel_id(handle), channels_[handle].count);
  constexpr std::uint32_t attachments = 0, metadata_records = 0;
  add_record(statistics, Op::statistics, messages_, static_cast<std::uint16_t>(types_.size()),
             static_cast<std::uint32_t>(channels_.size()), attachments, metadata_records, chunks_,
             first_, now_, counts);
  for (const auto& [op, records] : {std::pair(Op::schema, &schema_records_),
                                    {Op::channel, &channel_records_},
                                    {Op::statistics, &statistics},
                                    {Op::chunk_index, &chunk_records_}}) {
    add_record(offsets, Op::summary_offset, op, std::uint64_t{offset_ + out.size()},
               std::uint64_t{records->size()});
    out += *records;
  }
  const std::uint64_t offsets_start = offset_ + out.size();
  out += offsets;
  add_record(out, Op::footer, offset_, offsets_start, no_checksum);
  // The checksum covers all of the summary that lies before it.
  out.resize(out.size() - sizeof no_checksum);
  put(out, crc_of(out));
  out += magic;
  write(out);
}

}  // namespace ros
