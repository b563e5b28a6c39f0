// One of the worlds that a batch's are copies of, with the engines that those take turns in.
#pragma once

#include <mutex>

#include "worlds/engine.hpp"

namespace paddock::core {

class BatchLayout {
 public:
  /// Its worlds get so many threads each.
  BatchLayout(const LoadedWorld& world, int threads, AgentRows& rows, RecordArrays& arrays);

  bool is_shared() const { return is_shared_; }
  RecordArrays::Sizes record_sizes() const { return record_sizes_; }

  /// An engine for one thread to use, in any state. It is a shared one if the layout is.
  std::unique_ptr<Engine> take();
  /// For a shared engine that fits a record.
  void give_back(std::unique_ptr<Engine> engine);

 private:
  int threads_;
  AgentRows& rows_;
  RecordArrays& arrays_;
  std::unique_ptr<LoadedWorld> pattern_;
  bool is_shared_ = false;
  RecordArrays::Sizes record_sizes_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Engine>> idle_;
};

}  // namespace paddock::core
