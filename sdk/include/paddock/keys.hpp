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

/// A parameter of a plugin, and the key of the same section that gives its value.
struct Forwarded {
  std::string_view parameter, key;
};

/// What a `keys` plugin can learn and change while its section is read. A call that doesn't suit
/// the section does nothing.
class KeyReading {
 public:
  /// The section as the world gives it. It is an empty mapping if the world has none.
  virtual const Node& source() const noexcept = 0;
  virtual Messages& messages() noexcept = 0;

  /// As `World::keys`, for the file or the world.
  template <class T>
  T keys() {
    T values;
    read(T::section, T::params, &values);
    return values;
  }
  /// Reads a value that its table has left as a `Setting`. Gives false after reporting an error.
  template <class T>
  bool read_value(const Node& node, const Param& rule, T& value) {
    return read(node, rule, detail::type_of<T>, &value);
  }

  /// Gives the object a sensor, or the world a system unless it lists that one itself. `key` is the
  /// one that asks for it.
  virtual void add_plugin(Kind kind, std::string_view name, std::string_view key,
                          std::span<const Forwarded> parameters = {}) noexcept = 0;
  /// The colours that an entry's objects take in turn; for the world, the map's.
  virtual void set_colors(std::span<const Color> colors) noexcept = 0;

  // For an object, its kinematics and its behavior.

  virtual Flags flags() const noexcept = 0;
  virtual void add_flags(Flags flags) noexcept = 0;
  /// In `finish`; null without kinematics.
  virtual const Layout* layout() const noexcept = 0;
  /// In `apply`: an object without kinematics gets the default model, so that it can be moved.
  virtual void make_movable(std::string_view key) noexcept = 0;
  /// Its goals are this plugin's affair: they don't loop, and it has no last one.
  virtual void take_over_goals() noexcept = 0;

  // For a shape.

  /// Moves a circle or a rectangle within the body frame.
  virtual void shift_shape(Vec2 shift) noexcept = 0;

  // For the file and the world.

  /// In `finish`: visits the objects in the order of their ids.
  virtual void objects(FunctionRef<void(std::string_view name, Flags)> visit) const noexcept = 0;

 protected:
  ~KeyReading() = default;
  virtual void read(Section, std::span<const Param>, void* keys) noexcept = 0;
  virtual bool read(const Node&, const Param&, const ParamType&, void* value) noexcept = 0;
};

/// For `place`.
struct Placement {
  /// Draws from the stream that lays out the world, which is NumPy's.
  FunctionRef<double(double low, double high)> uniform;
  FunctionRef<void(std::span<const Pose>)> set_goals;
};

/// The keys of some objects, kept for quick reading. Objects of one entry share theirs.
template <class T>
class KeyRows {
 public:
  /// Call it from `reset` and `objects_changed`. It costs nothing if the world is the same.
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
