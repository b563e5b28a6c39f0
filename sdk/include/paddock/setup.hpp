// The argument of a plugin's `build` hook, through which it declares state and asks for services.
#pragma once

#include <vector>

#include "paddock/kinds.hpp"
#include "paddock/planning.hpp"

namespace paddock {

/// A behavior that another behavior calls, for example with goals that the caller has chosen.
class Delegate {
 public:
  /// Runs the behavior's `decide` hook. `agents` must be the whole batch.
  void decide(const Agents& agents) const {
    detail::checked([&](Faults& faults) { try_decide(agents, faults); });
  }

 protected:
  ~Delegate() = default;
  virtual void try_decide(const Agents& agents, Faults& faults) const noexcept = 0;
};

/// A handle on another plugin's service, from `Setup::service`. Use it only after `build`.
template <class T>
class Service {
 public:
  Service() = default;
  explicit Service(void* const* slot) : slot_(slot) {}
  explicit operator bool() const { return slot_ != nullptr && *slot_ != nullptr; }
  T* operator->() const { return static_cast<T*>(*slot_); }

 private:
  void* const* slot_ = nullptr;
};

/// The shared channel of doubles in which a sensor describes its field of view.
namespace view {
inline constexpr std::string_view channel = "view";
enum Item : std::uint8_t { angle, range_min, range_max, mount_x, mount_y, mount_theta, size };
}  // namespace view

/// The name of a physics plugin's shared channel that holds one int32_t: the flags of the roles
/// whose members pass through each other. Sensors don't let such objects see each other.
inline constexpr std::string_view passing_channel = "passing";

/// Lets a plugin declare its channels and get services. The `Setup` is valid only during `build`,
/// but everything that it returns lasts as long as the plugin.
class Setup {
 public:
  enum class Need : std::uint8_t { required, optional };

  virtual World& world() noexcept = 0;
  /// Returns the plugin's objects, one for each row of its channels. The engine keeps this span up
  /// to date. For physics, systems and renderers, it holds all objects.
  virtual const std::span<const Index>& members() const noexcept = 0;
  /// Returns the layout of the objects' kinematics model. Only for behaviors.
  virtual const Layout& layout() const noexcept = 0;
  /// Returns whether `Agents::steer` works with the objects' kinematics model. Only for behaviors.
  virtual bool can_steer() const noexcept = 0;
  /// Returns the number of the group if this behavior is its `group_behavior`, or else -1.
  virtual int group() const noexcept = 0;
  /// Registers a file that affects the world but that no key names. See `MapCanvas::add_input`.
  virtual void add_input(std::string_view path) noexcept = 0;
  /// Shows a warning. It points at the line of the parameter `key`, if the world has that key.
  virtual void warn(std::string_view message, std::string_view key) noexcept = 0;

  /// Declares state of `width` values per object. They are set to `initial` at load and on reset.
  template <class T>
  Channel<T> state(std::string_view name, std::size_t width = 1, T initial = {}) {
    return declare<T>(name, ChannelData::Role::state, width, {&initial, 1});
  }

  /// Declares state with up to three axes per object, such as an image. Programs get it in that
  /// shape.
  template <class T>
  Channel<T> array(std::string_view name, std::array<std::size_t, 3> shape) {
    const T zero{};
    std::size_t width = 1;
    for (const std::size_t side : shape) width *= side > 0 ? side : 1;
    return declare<T>(name, ChannelData::Role::state, width, {&zero, 1}, shape);
  }

  /// Declares a sensor's output. It is state that is also written to traces.
  template <class T>
  Channel<T> reading(std::string_view name, std::size_t width = 1) {
    const T zero{};
    return declare<T>(name, ChannelData::Role::reading, width, {&zero, 1});
  }

  /// Declares state that programs and other plugins may set with `World::write`.
  template <class T>
  Channel<T> target(std::string_view name, std::size_t width = 1, T initial = {}) {
    return declare<T>(name, ChannelData::Role::target, width, {&initial, 1});
  }
  /// Declares a channel with a single row, `channel[0]`, for the whole batch.
  template <class T>
  Channel<T> shared(std::string_view name, std::span<const T> initial) {
    return declare<T>(name, ChannelData::Role::shared, initial.size(), initial);
  }

  /// Gives read access to another plugin's channel. For each object, the engine takes the first
  /// channel of this name among its sensors, its controllers, its kinematics, its behavior, the
  /// physics and the systems. If an object lacks a required input, the load fails. For physics,
  /// systems and renderers, it fails only if every object lacks the input.
  template <class T>
  Input<T> input(std::string_view name, Need need = Need::required) {
    return Input<T>(
        detail::checked([&](Faults& f) { return try_input(name, scalar_of<T>(), need, f); }));
  }

  /// Makes a fan of `count` rays, each `range` m long, from -angle/2 to +angle/2 rad with both ends
  /// included. A single ray points straight ahead.
  const Fan& fan(std::size_t count, double angle, double range) {
    return *detail::checked([&](Faults& faults) { return try_fan(count, angle, range, faults); });
  }

  /// Creates the planner that a parameter names, as `NAME` or `{name: NAME, ...}`. An empty setting
  /// gives the default planner.
  const Planner& planner(Setting setting) {
    return *detail::checked([&](Faults& faults) { return try_planner(setting, faults); });
  }

  /// Creates the behavior that a parameter names, so that this behavior can delegate to it.
  const Delegate& behavior(Setting setting) {
    return *detail::checked([&](Faults& faults) { return try_behavior(setting, faults); });
  }

  /// Adds a sensor to the objects of a behavior or a sensor. It runs after the sensors that the
  /// objects list themselves. Its channels count as this plugin's own, and `input` finds them.
  void sensor(Setting setting) {
    detail::checked([&](Faults& faults) { try_sensor(setting, faults); });
  }

  /// Parses YAML into a `Setting`, for example as a default for `planner` or `sensor`.
  Setting parse(std::string_view yaml) {
    return detail::checked([&](Faults& faults) { return try_parse(yaml, faults); });
  }

  /// Runs a map plugin over the world's extent and returns its grid. The grid is not an obstacle.
  const Grid& map(Setting setting) {
    return *detail::checked([&](Faults& faults) { return try_map(setting, faults); });
  }

  /// Returns the objects' kinematics model, with which a behavior can try out commands.
  const KinematicsModel& kinematics() {
    return *detail::checked([&](Faults& faults) { return try_kinematics(faults); });
  }
  /// Returns the YAML text of a `Setting` parameter.
  virtual std::string_view text_of(Setting setting) noexcept = 0;
  /// Returns a `Setting` parameter as JSON. Non-finite numbers are written as `Infinity` and `NaN`.
  virtual std::string_view json_of(Setting setting) noexcept = 0;

  /// Returns a handle on a service, which any plugin of the world may offer, even a later one. If
  /// none offers a required service, the engine starts the system that has the service's name as an
  /// alias. If there is no such system, the load fails.
  template <class T>
  Service<T> service(Need need = Need::required) {
    return Service<T>(need_service(T::service_name, need));
  }

  /// Lets other plugins and programs find `service` through `World::service<T>()`. `T` is an
  /// abstract interface with a `static constexpr std::string_view service_name`.
  template <class T>
  void offer(T& service) {
    detail::checked([&](Faults& faults) { try_offer(T::service_name, &service, faults); });
  }

 protected:
  ~Setup() = default;

  /// `initial` holds `initial_count` values, which repeat to fill the channel.
  virtual const ChannelData* try_declare(const ChannelData& channel, const void* initial,
                                         std::size_t initial_count, Faults& faults) noexcept = 0;
  virtual const InputData* try_input(std::string_view name, Scalar scalar, Need need,
                                     Faults& faults) noexcept = 0;
  virtual const Fan* try_fan(std::size_t count, double angle, double range,
                             Faults& faults) noexcept = 0;
  virtual const Planner* try_planner(Setting setting, Faults& faults) noexcept = 0;
  virtual const Delegate* try_behavior(Setting setting, Faults& faults) noexcept = 0;
  virtual const Grid* try_map(Setting setting, Faults& faults) noexcept = 0;
  virtual const KinematicsModel* try_kinematics(Faults& faults) noexcept = 0;
  virtual void* const* need_service(std::string_view name, Need need) noexcept = 0;
  virtual void try_offer(std::string_view name, void* service, Faults& faults) noexcept = 0;
  virtual void try_sensor(Setting setting, Faults& faults) noexcept = 0;
  virtual Setting try_parse(std::string_view yaml, Faults& faults) noexcept = 0;

 private:
  template <class T>
  Channel<T> declare(std::string_view name, ChannelData::Role role, std::size_t width,
                     std::span<const T> initial, std::array<std::size_t, 3> shape = {}) {
    return Channel<T>(detail::checked([&](Faults& faults) {
      return try_declare({name, role, scalar_of<T>(), width, 0, nullptr, shape}, initial.data(),
                         initial.size(), faults);
    }));
  }
};

}  // namespace paddock
