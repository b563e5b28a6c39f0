// Makes the objects of entries, and draws what is random about them in IR-SIM's order.
#pragma once

#include "model/entry.hpp"

namespace paddock::core {

/// Reports, before anything is made, the first entry that takes the world past a limit.
void check_totals(std::span<const Entry> entries, std::size_t existing_objects,
                  Diagnostics& diagnostics);

/// Appends the entry's objects. Their ids, default names and random keys are left to the caller.
void make_objects(const Entry& entry, NumpyRandom& random, std::vector<Object>& objects,
                  Diagnostics& diagnostics);

/// The objects of some entries, in order, and the stream that they were drawn from.
struct Drawn {
  std::span<const Entry> entries;
  std::span<Object> objects;
  NumpyRandom& random;
};

/// Redraws the starts and goals of `non_overlapping` entries until they are clear of each other, of
/// the other entries' objects and of `others`. Draws for this come after all the rest, so whatever
/// did not overlap stays where IR-SIM puts it.
void clear_overlaps(std::span<const Drawn> drawn, std::span<const Object> others);

/// The same for `objects` that are those of `entries`, in order, and then any others.
void clear_overlaps(std::span<const Entry> entries, NumpyRandom& random, std::span<Object> objects);

/// Warns where a crowd starts on one spot, unless its role is among those `passing` each other.
void warn_of_shared_starts(const Model& model, Flags passing, Diagnostics& diagnostics);

}  // namespace paddock::core
