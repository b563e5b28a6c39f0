// Gathers changes to a model, and makes the next one.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "model/entry.hpp"
#include "paddock/bodies.hpp"

namespace paddock::core {

/// Each change is checked as it comes. One that is refused throws, and leaves no trace. Copies
/// share what has been looked up in the base model, so only one thread at a time may use them.
class Editor {
 public:
  /// What is random about new objects follows from the seed, `episode` and their ids.
  Editor(std::shared_ptr<const Model> base, std::uint64_t episode);

  /// An object as it is after the changes so far, or null.
  const Object* find(ObjectId id) const;

  /// Gives the first new id, or `nobody` if the entries make no object.
  ObjectId spawn(std::string_view text, bool with_free_names = true);
  void remove(ObjectId id) { change(id, std::nullopt); }
  void set(ObjectId id, std::string_view text);

  /// What the text of the last `spawn` or `set` has brought to light.
  struct Findings {
    std::set<std::string> files;  // that it names, or that its map has read
    std::vector<std::string> warnings;
  };
  const Findings& findings() const { return findings_; }

  // For a state file, which holds the outcome of changes and not their history.
  void put(Object object);
  std::shared_ptr<const Blueprint> read_blueprint(std::string_view keys,
                                                  std::string_view group_behavior, Flags role,
                                                  int group);
  static std::shared_ptr<const ShapeExtras> read_shape_extras(std::string_view text);
  void read_settings(std::string_view text);
  void set_counts(std::uint32_t next_id, int next_group);
  /// The map as it is after the changes so far, or null.
  const Object* map() const;

  /// `bodies` are the base model's as they stand now, for `non_overlapping` to keep clear of.
  std::shared_ptr<const Model> finish(const Bodies& bodies);

 private:
  struct ChangeReader;
  struct BaseIndex;
  /// New objects that still have to find room.
  struct Unplaced {
    std::vector<Entry> entries;
    std::vector<Object> objects;
    NumpyRandom random;
  };

  template <class Visitor>
  void for_each_object(const Visitor& visit) const;
  void change(ObjectId id, std::optional<Object> object);
  PluginSpecPtr find_spec(std::string_view key) const;
  bool is_name_taken(const std::string& name) const;
  /// Null if the group is empty.
  const Object* first_member(int group) const;
  void check_names(std::span<const Object> objects, bool with_free_names, Location location) const;
  void set_object(ChangeReader& reading, const Object& object, const Node& changes);
  void set_world(ChangeReader& reading, const Node& changes);
  /// With `keeps_systems`, `root` lacks the section `plugins`, and the present one stays.
  void set_settings(ChangeReader& reading, const Node& root, bool keeps_systems = false);
  void keep_systems(Document& document, Settings& settings) const;
  /// The new map takes the id and the group of the old one, if there is one.
  void replace_map(Settings& settings, Diagnostics& diagnostics);
  void find_room(const Bodies& bodies);

  std::shared_ptr<const Model> base_;
  std::shared_ptr<BaseIndex> base_index_;
  std::uint64_t episode_;
  std::shared_ptr<const Settings> settings_;
  std::uint32_t next_id_;
  int next_group_;
  std::map<ObjectId, std::optional<Object>> changes_;  // nothing for one that is removed
  std::size_t object_count_;
  // Of the objects that have been put. One may have gone again since.
  std::unordered_map<std::string, ObjectId> new_names_;
  std::set<std::pair<int, ObjectId>> new_members_;                 // of groups
  std::map<std::string_view, PluginSpecPtr, KeyOrder> new_specs_;  // by key
  std::vector<Unplaced> unplaced_;
  Findings findings_;
};

}  // namespace paddock::core
