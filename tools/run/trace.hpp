#pragma once

#include <paddock/output_file.hpp>
#include <paddock/sdk.hpp>

namespace paddock::tools {

/// Writes a line of JSON for each step, as docs/commands.md describes.
class Trace {
 public:
  explicit Trace(std::string path) : file_(std::move(path)) {}

  void record(const World& world);
  void finish() { file_.commit(); }

 private:
  void add_object(const World& world, Index i);
  void add_sensors(const World& world, Index i, std::size_t count, bool listed);

  OutputFile file_;
  std::string line_;
  std::vector<double> numbers_;
};

}  // namespace paddock::tools
