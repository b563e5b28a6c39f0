// An MCAP file in the `ros2` profile, with Zstandard chunks and all indexes.
#pragma once

#include <memory>
#include <paddock/output_file.hpp>

#include "../ros_messages/reporter.hpp"

struct ZSTD_CCtx_s;

namespace ros {

/// It writes in place, so that a killed run leaves its finished chunks. Each failure throws.
class Bag final : public MessageSink {
 public:
  Bag(OutputFile& file, std::size_t chunk_size);

  int open(const Topic& topic) override;
  void close(int) override {}
  void publish(int handle, std::string_view message) override;

  /// The time of the messages from now on, which may not go back.
  void set_time(Stamp time);
  /// Writes the last chunk and the summary. The file is then ready to be committed.
  void finish();

 private:
  struct Channel {
    std::uint64_t count = 0;
    std::string index;  // of the open chunk
  };

  void write_chunk();
  void write(std::string_view bytes);

  OutputFile& file_;
  std::size_t chunk_size_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> compressor_;
  std::vector<std::string_view> types_;
  std::map<std::pair<std::string, std::string_view>, int> handles_;
  std::vector<Channel> channels_;
  std::string chunk_, compressed_;
  std::string schema_records_, channel_records_, chunk_records_;  // for the summary
  std::uint64_t offset_ = 0;                                      // bytes written
  std::uint64_t now_ = 0, first_ = 0, chunk_first_ = 0;           // ns
  std::uint64_t messages_ = 0;
  std::uint32_t chunks_ = 0;
};

}  // namespace ros
