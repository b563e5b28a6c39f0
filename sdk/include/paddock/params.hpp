// Parameter tables. One table drives parsing, errors, `sim plugin show` and a tool's options:
//
//   struct Cruise {
//     double speed = 0.5;  // the member's initial value is the default
//     static constexpr std::array params{
//         paddock::param<&Cruise::speed>("speed", "Speed in the open").in("m/s").between(0, 5)};
//   };
//
// A member may be a bool, an integer, a double, an enum (with `one_of`), a std::string, an
// `InputFile`, a `Color`, a `Setting`, a struct with a table of its own, or a std::optional,
// std::vector or std::array of any of these.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "paddock/basics.hpp"

namespace paddock {

/// The path of an existing file. The engine looks for it in the working folder, and then in the
/// folder of the world file.
struct InputFile : std::string {};

/// A part of the world file that the engine does not interpret. Pass it to a function such as
/// `Setup::planner`, or read it with paddock/tree.hpp.
struct Setting {
  const void* node = nullptr;

  explicit operator bool() const { return node != nullptr; }
};

struct Param;

/// Describes a C++ type, so that the engine can read and write a parameter of that type.
struct ParamType {
  enum class Form : std::uint8_t {
    boolean,
    integer,
    number,
    choice,
    text,
    file,
    color,
    setting,
    optional,
    list,
    table
  };

  Form form = Form::boolean;
  /// The number of bytes in an integer, items in a std::array, or rows in a table.
  std::size_t size = 0;
  const ParamType* item = nullptr;
  const Param* rows = nullptr;
  // Texts, optionals and lists are all sequences.
  std::size_t (*count)(const void* value) noexcept = nullptr;
  bool (*resize)(void* value, std::size_t count) noexcept = nullptr;
  void* (*at)(void* value, std::size_t i) noexcept = nullptr;
};

/// One row of a parameter table. Make it with `param`, `include` or `retired`.
struct Param {
  const char* name = "";
  const char* help = "";
  const ParamType* type = nullptr;  ///< The type of the value. It is null for a retired key.
  void* (*member)(void* object) noexcept = nullptr;
  const char* unit = "";
  const char* choices = "";
  double min = -1e9, max = 1e9;
  std::size_t min_items = 0, max_items = std::numeric_limits<std::size_t>::max();
  std::size_t min_inner = 0, max_inner = std::numeric_limits<std::size_t>::max();
  bool excludes_min = false, takes_infinity = false, takes_nan = false, may_be_missing = false,
       is_required = false, is_positional = false;
  char letter = 0;

 private:
  // Clang needs this function to be defined before its uses.
  template <class T>
  constexpr Param with(T Param::*field, std::type_identity_t<T> value) const {
    Param changed = *this;
    changed.*field = value;
    return changed;
  }

 public:
  /// Sets the unit. For a tool's option, `text` is the placeholder for the value in the help.
  constexpr Param in(const char* text) const { return with(&Param::unit, text); }
  /// Sets the bounds of every number in the value. The default bounds are -1e9 and 1e9.
  constexpr Param between(double low, double high) const { return at_least(low).at_most(high); }
  constexpr Param at_least(double low) const { return with(&Param::min, low); }
  constexpr Param at_most(double high) const { return with(&Param::max, high); }
  constexpr Param above(double low) const { return at_least(low).with(&Param::excludes_min, true); }
  /// Allows infinity, by widening the default bounds to -inf and inf.
  constexpr Param or_infinite() const { return with(&Param::takes_infinity, true); }
  constexpr Param or_nan() const { return with(&Param::takes_nan, true); }
  /// Allows an `InputFile` that is not found. The value then keeps the name as it was given.
  constexpr Param or_missing() const { return with(&Param::may_be_missing, true); }
  /// Limits the length of the outermost list.
  constexpr Param items(std::size_t least, std::size_t most) const {
    return with(&Param::min_items, least).with(&Param::max_items, most);
  }
  /// Limits the length of the inner lists in a list of lists.
  constexpr Param of_items(std::size_t least, std::size_t most) const {
    return with(&Param::min_inner, least).with(&Param::max_inner, most);
  }
  /// Names the values of an enum, in their order and separated by spaces.
  constexpr Param one_of(const char* words) const { return with(&Param::choices, words); }
  constexpr Param required() const { return with(&Param::is_required, true); }
  /// Makes a tool's option a positional argument, which is given without `--name`.
  constexpr Param positional() const { return with(&Param::is_positional, true); }
  /// Gives a tool's option a one-letter form, such as `-x`.
  constexpr Param short_option(char x) const { return with(&Param::letter, x); }
};

namespace detail {

template <class T>
constexpr ParamType describe_type();
template <class T>
inline constexpr ParamType type_of = describe_type<T>();

template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

template <class T>
struct Sequence {
  static std::size_t count(const void* value) noexcept {
    const T& sequence = *static_cast<const T*>(value);
    if constexpr (Optional<T>) return sequence.has_value() ? 1 : 0;
    else return sequence.size();
  }

  static bool resize(void* value, std::size_t count) noexcept try {
    [[maybe_unused]] T& sequence = *static_cast<T*>(value);
    if constexpr (Optional<T>) {
      if (count == 0) sequence.reset();
      else if (!sequence) sequence.emplace();
    } else if constexpr (requires { sequence.resize(count); }) {
      sequence.clear();
      sequence.resize(count);
    }
    return true;
  } catch (...) {
    return false;
  }

  static void* at(void* value, std::size_t i) noexcept {
    T& sequence = *static_cast<T*>(value);
    if constexpr (Optional<T>) return &*sequence;
    else return sequence.data() + i;
  }

  static constexpr ParamType type(ParamType::Form form, const ParamType* item, std::size_t size) {
    return {form, size, item, nullptr, &count, &resize, &at};
  }
};

template <class T>
constexpr ParamType describe_type() {
  using Form = ParamType::Form;
  if constexpr (std::is_same_v<T, bool>) {
    return {Form::boolean};
  } else if constexpr (std::is_integral_v<T>) {
    static_assert(std::is_signed_v<T> && sizeof(T) >= 4, "use int or std::int64_t");
    return {Form::integer, sizeof(T)};
  } else if constexpr (std::is_same_v<T, double>) {
    return {Form::number};
  } else if constexpr (std::is_enum_v<T>) {
    static_assert(sizeof(T) == sizeof(int), "an enum parameter must be as large as an int");
    return {Form::choice};
  } else if constexpr (std::is_same_v<T, Color>) {
    return {Form::color};
  } else if constexpr (std::is_same_v<T, Setting>) {
    return {Form::setting};
  } else if constexpr (std::is_base_of_v<std::string, T>) {
    return Sequence<T>::type(std::is_same_v<T, InputFile> ? Form::file : Form::text, nullptr, 0);
  } else if constexpr (requires { T::params; }) {
    return {Form::table, T::params.size(), nullptr, T::params.data()};
  } else if constexpr (Optional<T>) {
    return Sequence<T>::type(Form::optional, &type_of<typename T::value_type>, 0);
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return Sequence<T>::type(Form::list, &type_of<typename T::value_type>, std::tuple_size_v<T>);
  } else {
    static_assert(
        requires { typename T::value_type; }, "see params.hpp for the allowed types");
    return Sequence<T>::type(Form::list, &type_of<typename T::value_type>, 0);
  }
}

template <auto Member>
struct Access;
template <class Object, class Value, Value Object::*Member>
struct Access<Member> {
  using Type = Value;
  static void* member(void* object) noexcept { return &(static_cast<Object*>(object)->*Member); }
};

}  // namespace detail

/// Declares a key with its line of help. `Member` is the member that receives the value.
template <auto Member>
constexpr Param param(const char* name, const char* help) {
  using Access = detail::Access<Member>;
  return {name, help, &detail::type_of<typename Access::Type>, &Access::member};
}

/// Adds the keys of a member's own table to this table, at the same level as its other keys.
template <auto Member>
constexpr Param include() {
  return param<Member>("", "");
}

/// Collects all of a plugin's keys in one `Setting`, which the plugin reads itself. The engine then
/// reports no key as unknown.
template <auto Member>
constexpr Param all_keys() {
  return param<Member>("*", "Any keys");
}

/// Declares an obsolete key. The engine ignores it, and shows a notice with `advice`.
constexpr Param retired(const char* name, const char* advice) { return {name, advice}; }

}  // namespace paddock
