// Opt-in: the engine's service that finds an object's channels, whichever plugin has them.
#pragma once

#include "paddock/plugin.hpp"

namespace paddock {

/// An object's row of a channel. It lasts until `World::revision` changes.
struct ChannelRow {
  const ChannelData* channel = nullptr;
  std::size_t row = 0;

  explicit operator bool() const { return channel != nullptr; }
  /// Calls `visitor` with the row, as a span of its own type.
  template <class Visitor>
  void visit(const Visitor& visitor) const {
    channel->visit_row(row, visitor);
  }
  /// None if there is no channel, or it holds another type.
  template <class T>
  std::span<const T> values() const {
    if (channel == nullptr || channel->scalar != scalar_of<T>()) return {};
    return Channel<T>(channel)[row];
  }
};

/// One of the plugins that serve an object.
struct ChannelOwner {
  Kind kind = Kind::system;
  std::string_view name;
  std::span<const ChannelData* const> channels;
  std::size_t row = 0;  ///< The object's, in those that are not shared.

  ChannelRow row_of(const ChannelData& channel) const {
    return {&channel, channel.role == ChannelData::Role::shared ? 0 : row};
  }
  ChannelRow find(std::string_view channel_name) const {
    for (const ChannelData* channel : channels) {
      if (channel->name == channel_name) return row_of(*channel);
    }
    return {};
  }
};

class ObjectChannels {
 public:
  static constexpr std::string_view service_name = "paddock.object_channels";

  /// Visits the object's sensors, its controllers, its kinematics, its behavior, the physics and
  /// the systems, in that order. During a plugin's `build`, those that are built later are missing.
  template <class Visitor>
  void owners(Index object, const Visitor& visit) const {
    detail::checked([&](Faults& faults) {
      visit_owners(
          object, [&](const ChannelOwner& owner) { detail::guard(faults, [&] { visit(owner); }); });
    });
  }

  /// The first of that name.
  ChannelRow find(Index object, std::string_view name) const {
    ChannelRow found;
    owners(object, [&](const ChannelOwner& owner) {
      if (!found) found = owner.find(name);
    });
    return found;
  }
  /// The plugin whose channel `World::write` would fill. It has no channels if there is none.
  ChannelOwner owner_of_target(Index object, std::string_view name) const {
    ChannelOwner found;
    owners(object, [&](const ChannelOwner& owner) {
      const ChannelRow row = owner.find(name);
      if (found.channels.empty() && row && row.channel->role == ChannelData::Role::target)
        found = owner;
    });
    return found;
  }

 protected:
  ~ObjectChannels() = default;
  virtual void visit_owners(Index object,
                            FunctionRef<void(const ChannelOwner&)> visit) const noexcept = 0;
};

}  // namespace paddock
