// Lets a plugin in Python be called once for all worlds of a batch. In place of calling it, its
// hook in each world copies out what it reads, or takes the commands that have been worked out from
// that. paddock/_lockstep.py decides which plugins that suits, and makes the call.
#pragma once

#include "view.hpp"

namespace paddock::python {

/// An array that Python owns, with a row for each of a plugin's objects in each world.
using StagedArray = nb::ndarray<nb::c_contig, nb::device::cpu>;

struct Stage {
  /// One call of a `View` that the plugin makes: its method, text and number, and where it goes.
  using Probe = std::tuple<std::string, std::string, double, StagedArray>;

  std::string key;  // the plugin's settings, as JSON
  std::vector<ObjectId> objects;
  std::vector<Probe> probes;
  /// Commands, or else a sensor's channels.
  std::vector<std::tuple<std::string, StagedArray>> results;
  /// For each world: whether its commands are ready, or its readings are due.
  nb::ndarray<std::uint8_t, nb::c_contig, nb::device::cpu> marks;

  /// Each gives false if the world no longer has the objects or the channels.
  bool gather(std::size_t number, const World& world) const;
  /// Also if anything has changed since `gather`.
  bool is_current(std::size_t number, const World& world) const;
  void fill_channels(std::size_t number, const World& world) const;
  std::uint8_t& mark(std::size_t number) const { return marks.data()[number]; }
  std::span<const double> result(std::size_t k, std::size_t number) const;
};

/// The world of a batch that this thread is working on.
struct StagedWorld {
  std::span<const Stage* const> stages;
  std::size_t number = 0;

  /// Null unless the plugin with these settings and objects is staged.
  const Stage* find(std::string_view key, ObjectId first_object, std::size_t count) const;
};
inline thread_local StagedWorld staged_world;

}  // namespace paddock::python
