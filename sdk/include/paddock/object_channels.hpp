// Opt-in: the engine's service that finds an object's channels, whichever plugin has them.
#pragma once

#include "paddock/plugin.hpp"

namespace paddock {

/// An object's row of a channel. It is valid until `World::revision` changes.
struct ChannelRow {
  const ChannelData* channel = nullptr;
  std::size_t row = 0;

  explicit operator bool() const { return channel != nullptr; }
  /// Calls `visitor` with the row, as a span of the channel's value type.
  template <class Visitor>
  void visit(const Visitor& visitor) const {
    channel->visit_row(row, visitor);
  }
  /// Returns the row's values. The span is empty if there is no channel, or if its type is not `T`.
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
  std::size_t row = 0;  ///< The object's row in the channels that are not shared.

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

/// The service that finds the channels of all plugins that serve an object.
class ObjectChannels {
 public:
  static constexpr std::string_view service_name = "paddock.object_channels";

  /// Visits the object's sensors, its controllers, its kinematics, its behavior, the physics and
  /// the systems, in that order. During a plugin's `build`, plugins that are built later are
  /// missing.
  template <class Visitor>
  void owners(Index object, const Visitor& visit) const {
    detail::checked([&](Faults& faults) {
      visit_owners(
          object, [&](const ChannelOwner& owner) { detail::guard(faults, [&] { visit(owner); }); });
    });
  }

  /// Returns the first channel of this name, in the order of `owners`.
  ChannelRow find(Index object, std::string_view name) const {
    ChannelRow found;
    owners(object, [&](const ChannelOwner& owner) {
      if (!found) found = owner.find(name);
    });
    return found;
  }
  /// Returns the plugin whose channel `World::write` would fill. If there is no such plugin, the
  /// result has no channels.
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
