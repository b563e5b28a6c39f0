// Opt-in: keys that a plugin adds to the world file, beside the engine's own.
//
//   struct CargoKeys {
//     static constexpr paddock::Section section = paddock::Section::object;
//     double cargo = 0;
//     static constexpr std::array params{paddock::param<&CargoKeys::cargo>("cargo", "Its load")};
//   };
//   PADDOCK_EXPORT(paddock::keys<CargoKeys>("acme.cargo_keys", "What objects carry"))
//
// The engine checks such keys with every world and lists them in its schema. Any plugin can then
// read them with `World::keys`. A `keys` plugin may also have these hooks, which run whether or not
// the world gives its keys:
//
//   void apply(KeyReading&)     as soon as the keys are read
//   void finish(KeyReading&)    for an object, once its plugins are known; for the file and the
//                               world, once the objects of the file have been made
//   void place(Placement&)      for each new object; not for the file, the world or a shape
#pragma once

#include "paddock/tree.hpp"

namespace paddock {

/// Passes a key of the current section on to a parameter of the plugin that `add_plugin` adds.
struct Forwarded {
  std::string_view parameter, key;
};

/// The argument of a `keys` plugin's `apply` and `finish` hooks. A call that doesn't apply to the
/// plugin's section does nothing.
class KeyReading {
 public:
  /// Returns the section as written in the world file, or an empty mapping if it is absent.
  virtual const Node& source() const noexcept = 0;
  virtual Messages& messages() noexcept = 0;

  /// Reads keys of the file or of the section `world`, as `World::keys` does.
  template <class T>
  T keys() {
    T values;
    read(T::section, T::params, &values);
    return values;
  }
  /// Reads a value that the parameter table kept as a `Setting`. On failure, it reports an error
  /// and returns false.
  template <class T>
  bool read_value(const Node& node, const Param& rule, T& value) {
    return read(node, rule, detail::type_of<T>, &value);
  }

  /// Adds a sensor to the object, or a system to the world unless the world already lists that
  /// system. `key` is the key that asks for the plugin.
  virtual void add_plugin(Kind kind, std::string_view name, std::string_view key,
                          std::span<const Forwarded> parameters = {}) noexcept = 0;
  /// Sets the colours that an entry's objects take in turn. For the world, it sets the map's
  /// colour.
  virtual void set_colors(std::span<const Color> colors) noexcept = 0;

  // For an object, its kinematics and its behavior.

  virtual Flags flags() const noexcept = 0;
  virtual void add_flags(Flags flags) noexcept = 0;
  /// Returns the kinematics model's layout, or null if there is no model. Call it in `finish`.
  virtual const Layout* layout() const noexcept = 0;
  /// Gives an object without kinematics the default model, so that it can move. Call it in `apply`.
  virtual void make_movable(std::string_view key) noexcept = 0;
  /// Makes this plugin responsible for the object's goals. The goals then don't loop, and the
  /// object has no last goal.
  virtual void take_over_goals() noexcept = 0;

  // For a shape.

  /// Moves a circle or a rectangle within the body frame.
  virtual void shift_shape(Vec2 shift) noexcept = 0;

  // For the file and the world.

  /// Visits the objects in the order of their ids. Call it in `finish`.
  virtual void objects(FunctionRef<void(std::string_view name, Flags)> visit) const noexcept = 0;

 protected:
  ~KeyReading() = default;
  virtual void read(Section, std::span<const Param>, void* keys) noexcept = 0;
  virtual bool read(const Node&, const Param&, const ParamType&, void* value) noexcept = 0;
};

/// The argument of a `keys` plugin's `place` hook, which runs for each new object.
struct Placement {
  /// Draws a random number from the NumPy-compatible stream that lays out the world.
  FunctionRef<double(double low, double high)> uniform;
  FunctionRef<void(std::span<const Pose>)> set_goals;
};

/// A cache of some objects' keys. Objects from the same entry share one copy.
template <class T>
class KeyRows {
 public:
  /// Refreshes the cache if the world has changed. Call it from `reset` and `objects_changed`.
  void update(const World& world, std::span<const Index> objects) {
    if (revision_ == world.revision()) return;
    distinct_.clear();
    places_.clear();
    const void* last_source = nullptr;
    for (const Index i : objects) {
      const void* const source = world.source_of_keys(T::section, i);
      if (distinct_.empty() || source != last_source) distinct_.push_back(world.keys<T>(i));
      last_source = source;
      places_.push_back(static_cast<std::uint32_t>(distinct_.size() - 1));
    }
    revision_ = world.revision();
  }

  const T& operator[](std::size_t row) const { return distinct_[places_[row]]; }

 private:
  std::uint64_t revision_ = 0;
  std::vector<T> distinct_;
  std::vector<std::uint32_t> places_;
};

}  // namespace paddock
