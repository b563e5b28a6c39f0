// The `keys` plugins, through which a world file grows beyond the engine's keys.
#pragma once

#include "model/model.hpp"
#include "paddock/keys.hpp"

namespace paddock::core {

/// What `keys` plugins have asked for.
struct KeyEffects {
  struct AddedPlugin {
    Kind kind;
    const Node* settings;
  };

  std::vector<AddedPlugin> plugins;
  std::vector<Color> colors;
  Flags flags = 0;
  const Node* default_kinematics = nullptr;  // if that is wanted, its empty parameters
  bool has_foreign_goals = false;
  Vec2 shift;
};

/// All that `keys` plugins are given while one file or request is read.
struct KeyReader {
  KeyReader(Registry& registry, Binder& own_binder, Document& own_document);

  /// The row of a key that some plugin adds to the section, or null.
  const Param* find(Section section, std::string_view key) const;
  bool has_key(Section section, std::string_view key) const {
    return find(section, key) != nullptr;
  }

  Binder& binder;
  Document& document;
  std::vector<const Plugin*> plugins;
  // The sections `world`, `plugins` and those that plugins add, and what holds them.
  const Node* settings = nullptr;
  const Document* settings_document = nullptr;
};

/// The `keys` plugins of one section, while that is read in one place.
class SectionKeys final : private KeyReading {
 public:
  /// `mapping` may be null.
  SectionKeys(KeyReader& reader, Section section, const Node* mapping, Location location);

  /// The engine's tables for the section, and then those of the plugins.
  std::vector<Target> targets(std::initializer_list<Target> own) const;

  /// Once the targets have been bound.
  void apply(KeyEffects& effects);
  void finish(KeyEffects& effects, const Layout* layout, std::span<const Object> objects = {});
  /// Hands over those that have a `place` hook.
  void keep_placers(std::vector<std::shared_ptr<const Instance>>& placers);

 private:
  const Node& source() const noexcept override { return source_; }
  Messages& messages() noexcept override { return reader_.binder.diagnostics(); }
  void add_plugin(Kind kind, std::string_view name, std::string_view key,
                  std::span<const Forwarded> parameters) noexcept override;
  void set_colors(std::span<const Color> colors) noexcept override;
  Flags flags() const noexcept override { return effects_->flags; }
  void add_flags(Flags flags) noexcept override;
  const Layout* layout() const noexcept override { return layout_; }
  void make_movable(std::string_view key) noexcept override;
  void take_over_goals() noexcept override { effects_->has_foreign_goals = true; }
  void shift_shape(Vec2 shift) noexcept override { effects_->shift = effects_->shift + shift; }
  void objects(FunctionRef<void(std::string_view, Flags)> visit) const noexcept override;
  void read(Section section, std::span<const Param> params, void* keys) noexcept override;
  bool read(const Node& node, const Param& rule, const ParamType& type,
            void* value) noexcept override;

  KeyReader& reader_;
  const Node& source_;
  std::vector<std::shared_ptr<const Instance>> instances_;
  KeyEffects* effects_ = nullptr;
  const Layout* layout_ = nullptr;
  std::span<const Object> objects_;
};

}  // namespace paddock::core
