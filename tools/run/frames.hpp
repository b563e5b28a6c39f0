#pragma once

#include <map>
#include <paddock/output_file.hpp>
#include <paddock/sdk.hpp>

namespace paddock::tools {

enum class CloudFormat { ply, pcd };

/// Writes each frame of each camera and 3D lidar into a folder, as docs/guides/cameras.md
/// describes.
class FrameWriter {
 public:
  /// Writes the frames that the world starts with.
  FrameWriter(const std::string& folder, CloudFormat format, const World& world);

  void record(const World& world);
  void finish() { index_->commit_at_shutdown(); }

 private:
  void write_frame(const World& world, Index object, std::size_t slot);

  std::filesystem::path folder_;
  CloudFormat format_;
  std::optional<OutputFile> index_;
  std::map<std::pair<ObjectId, std::size_t>, double> stamps_;  // of the last frames written
};

}  // namespace paddock::tools
