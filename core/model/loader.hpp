// From text to a model, in one line: parse, translate, check, build.
#pragma once

#include "model/entry.hpp"
#include "model/settings_reader.hpp"

namespace paddock::core {

/// A world that has been parsed, translated and checked. No time or memory has yet been spent on
/// its objects.
class CheckedWorld {
 public:
  /// It throws every error in the world at once. With `earlier`, it keeps that one's renderers and,
  /// unless it `reads_files`, takes that one's tree in place of parsing.
  CheckedWorld(const std::shared_ptr<Registry>& registry, const LoadOptions& options,
               Diagnostics& diagnostics, const Origin* earlier = nullptr, bool reads_files = true);

  std::span<const Entry> entries() const { return entries_; }
  /// A model that has just the last object of each of these entries, with ids in their order.
  Model sample(std::span<const Entry* const> entries) const;
  /// Makes and places the objects.
  Model build() &&;

 private:
  /// Fills the trees of `origin_`, and gives the translated one with its unknown sections.
  const Node& parse_and_translate(const LoadOptions& options, const Origin* earlier);
  const Node& refuse_unknown_objects(const Node& root);
  void read_renderers(std::span<const std::string_view> asked, const Node* listed);
  void read_map(const Grid& grid);
  void name_objects(std::span<Object> objects) const;

  Origin origin_;
  Reading reading_;
  const Node& root_;
  SettingsReader settings_;
  std::vector<Entry> entries_;
  std::optional<Object> map_;
  int next_group_ = 0;
};

/// Reads a world again, as its files are now, but with the renderers that it has.
Model reload_model(const Origin& origin, std::uint64_t seed, TextSink on_warning);
/// Makes it again from the tree that was read.
Model reseed_model(const Origin& origin, std::uint64_t seed);

}  // namespace paddock::core
