// An entry of `robot` or `obstacle`, with its values spread over its objects.
#pragma once

#include "model/blueprint_reader.hpp"
#include "model/shapes.hpp"

namespace paddock::core {

/// A value for each object of an entry. A short list repeats its last item.
template <class T>
struct Spread {
  std::vector<T> items;

  const T& operator[](std::size_t object) const {
    return items[std::min(object, items.size() - 1)];
  }
};

struct Start {
  Pose pose{1, 1, 0};
  std::vector<double> extra;
};

struct Entry {
  Location location, distribution_location;
  Flags role = 0;
  std::size_t number = 0;
  DistributionKeys distribution;  // with the world's defaults filled in
  Spread<std::shared_ptr<const Blueprint>> blueprints;
  Spread<ShapeRecipe> shapes;
  Spread<Start> starts;
  Spread<std::vector<Pose>> goals;
  Spread<const Node*> names;  // null for the default
};

class EntryReader {
 public:
  EntryReader(Reading& reading, BlueprintReader& blueprints, Box extent)
      : reading_(reading), binder_(reading.binder), blueprints_(blueprints), extent_(extent) {}

  /// The entries of `root`'s sections `robot` and `obstacle`. Their groups count up from
  /// `next_group`, which ends past them. After an error that it reports, they must not be used.
  std::vector<Entry> read_sections(const Node& root, int& next_group);

 private:
  Entry read(const Node& node, Flags role, int default_group);
  /// Null unless the key is one of an object's.
  const Param* find_object_key(std::string_view key) const;
  EntryKeys read_own_keys(const Node& mapping);
  void read_blueprints(const Node& mapping, int default_group, Entry& entry);
  void complete_distribution(const Node& node, Entry& entry);
  /// Tells of the values that no object gets.
  void report_surplus(const Node& node, const Entry& entry);
  void report_long_pose(const Node& pose, std::string_view key, std::size_t size);
  Start read_start(const Node& node);
  std::vector<Pose> read_goals(const Node& node);

  Reading& reading_;
  Binder& binder_;
  BlueprintReader& blueprints_;
  Box extent_;
};

}  // namespace paddock::core
