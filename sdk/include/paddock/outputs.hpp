// The engine's record of a world's output files. `OutputFile` is the way to use it.
#pragma once

#include "paddock/basics.hpp"
#include "paddock/error.hpp"

namespace paddock {

/// Paths are canonical here. Only the stepping thread may use it.
class Outputs {
 public:
  static constexpr std::string_view service_name = "paddock.outputs";

  /// A file that is whole, and still has its temporary name.
  struct Finished {
    std::string_view temporary, path;
    bool keeps_earlier = false;  ///< The file that is at `path` gets a number, and stays.
    bool waits_for_shutdown = false;
  };

  /// Whether the world was made from this file: its own, one that it extends, a map and the like,
  /// be it at the load or by a later request.
  virtual bool has_input(std::string_view path) const noexcept = 0;
  /// Reserves a path until `release`. Gives why that can't be, or else nothing.
  virtual std::string_view claim(std::string_view path) noexcept = 0;
  virtual void release(std::string_view path) noexcept = 0;
  /// Whether the file at `path` is from an earlier episode or leg of this run.
  virtual bool has_earlier_part(std::string_view path) const noexcept = 0;
  /// If the run then fails, none of its files gets its name.
  virtual void report_failed_write() noexcept = 0;

  /// Gives the file its name. While the world is loaded or shut down, that waits until the run has
  /// begun or all its files are whole.
  void deliver(const Finished& file) {
    detail::checked([&](Faults& faults) { try_deliver(file, faults); });
  }
  /// For a file that a tool reads beside the world. Throws if it is an output, and refuses any
  /// later one there.
  void protect(std::string_view input) {
    detail::checked([&](Faults& faults) { try_protect(input, faults); });
  }

 protected:
  ~Outputs() = default;

  virtual void try_deliver(const Finished& file, Faults& faults) noexcept = 0;
  virtual void try_protect(std::string_view input, Faults& faults) noexcept = 0;
};

}  // namespace paddock
