// The engine's record of a world's output files. Plugins normally use it through `OutputFile`.
#pragma once

#include "paddock/basics.hpp"
#include "paddock/error.hpp"

namespace paddock {

/// The service that tracks output files. All paths must be canonical. Use it only on the stepping
/// thread.
class Outputs {
 public:
  static constexpr std::string_view service_name = "paddock.outputs";

  /// A complete file that still has its temporary name.
  struct Finished {
    std::string_view temporary, path;
    /// If true, an existing file at `path` is kept under a numbered name.
    bool keeps_earlier = false;
    bool waits_for_shutdown = false;
  };

  /// Returns whether this file is an input of the world, at load or through a later request. Inputs
  /// include the world file, the files that it extends, and maps.
  virtual bool has_input(std::string_view path) const noexcept = 0;
  /// Reserves a path until `release`. Returns the reason if it can't, or else an empty string.
  virtual std::string_view claim(std::string_view path) noexcept = 0;
  virtual void release(std::string_view path) noexcept = 0;
  /// Returns whether the file at `path` is from an earlier episode or part of this run.
  virtual bool has_earlier_part(std::string_view path) const noexcept = 0;
  /// Records that a write has failed. If the run then fails, none of its files gets its final name.
  virtual void report_failed_write() noexcept = 0;

  /// Gives the file its final name. During a load, this waits until the run has begun. During
  /// shutdown, it waits until all of the run's files are complete.
  void deliver(const Finished& file) {
    detail::checked([&](Faults& faults) { try_deliver(file, faults); });
  }
  /// Protects an extra input file of a tool from being overwritten. Throws if the file is already
  /// an output, and refuses any later output at that path.
  void protect(std::string_view input) {
    detail::checked([&](Faults& faults) { try_protect(input, faults); });
  }

 protected:
  ~Outputs() = default;

  virtual void try_deliver(const Finished& file, Faults& faults) noexcept = 0;
  virtual void try_protect(std::string_view input, Faults& faults) noexcept = 0;
};

}  // namespace paddock
