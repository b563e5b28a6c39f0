// The files that one world reads and writes, and the rules by which no run loses any of them.
#pragma once

#include <set>
#include <vector>

#include "paddock/outputs.hpp"

namespace paddock::core {

struct Model;

/// The files that a model's keys name, or that its map has read.
std::set<std::string> inputs_of(const Model& model);

class WorldFiles final : public Outputs {
 public:
  WorldFiles() = default;
  ~WorldFiles();
  WorldFiles(const WorldFiles&) = delete;
  WorldFiles& operator=(const WorldFiles&) = delete;

  void add_inputs(std::set<std::string> paths) { inputs_.merge(paths); }
  const std::set<std::string>& inputs() const { return inputs_; }
  bool has_input(std::string_view path) const noexcept override;

  /// Files that are delivered from now on wait, until the first step or `end`.
  void hold() { is_holding_ = true; }
  void stop_holding() { is_holding_ = false; }
  /// The world has taken on a saved state. Before its first step, that makes it a further leg.
  void note_restore() { is_resumed_ = is_resumed_ || !has_stepped_; }
  void note_step() {
    if (!has_stepped_) [[unlikely]]
      begin_run();
  }
  /// Gives the waiting files their names. Those of a run that has failed replace nothing.
  void end(bool has_failed);

  std::string_view claim(std::string_view path) noexcept override;
  void release(std::string_view path) noexcept override { claims_.erase(std::string(path)); }
  bool has_earlier_part(std::string_view path) const noexcept override;
  void report_failed_write() noexcept override { has_failed_write_ = true; }

 private:
  struct Waiting {
    std::string temporary, path;
    bool keeps_earlier;
  };

  void try_deliver(const Finished& file, Faults& faults) noexcept override;
  void try_protect(std::string_view input, Faults& faults) noexcept override;

  void begin_run();
  bool is_protected(const std::string& path) const;
  void publish(const Waiting& file);
  static void publish_beside_earlier(const Waiting& file);

  std::set<std::string> inputs_;
  std::set<std::string> tool_inputs_;  // which are no part of the world
  std::set<std::string> claims_, published_;
  std::vector<Waiting> waiting_;
  bool is_holding_ = false, has_stepped_ = false, is_resumed_ = false, has_failed_write_ = false;
};

}  // namespace paddock::core
