#pragma once

#include <paddock/output_file.hpp>
#include <paddock/sdk.hpp>

namespace paddock::tools {

/// Writes a line of JSON for each step, as docs/reference/commands.md describes.
class Trace {
 public:
  /// Records the start, or else goes on from an earlier leg's trace that ends there.
  Trace(const std::string& path, const World& world);

  void record(const World& world);
  void finish() { file_.commit_at_shutdown(); }

 private:
  /// Makes the step's line, and hands it over in pieces, as it may be very long.
  void make_line(const World& world, FunctionRef<void(std::string_view)> write);
  void add_object(const World& world, Index i);
  void add_sensors(const World& world, Index i, std::size_t count, bool listed);
  /// The readings of 3D physics, such as the pose, and those of the object's controllers.
  void add_body(const World& world, Index i);
  void add_reading(const ChannelData& channel, std::size_t row);

  OutputFile file_;
  bool is_3d_ = false;
  std::string line_;
  std::vector<double> numbers_;
};

}  // namespace paddock::tools
