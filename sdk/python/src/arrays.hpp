// Arrays and ids, as they pass between the engine and Python.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <paddock/basics.hpp>

/// To Python, an id is a plain int.
template <>
struct nanobind::detail::type_caster<paddock::ObjectId> {
  NB_TYPE_CASTER(paddock::ObjectId, const_name("int"))

  bool from_python(handle source, std::uint8_t flags, cleanup_list* cleanup) noexcept {
    make_caster<std::uint32_t> number;
    if (!number.from_python(source, flags, cleanup)) return false;
    value = paddock::ObjectId{number.value};
    return true;
  }

  static handle from_cpp(paddock::ObjectId id, rv_policy, cleanup_list*) noexcept {
    return PyLong_FromUnsignedLong(paddock::to_number(id));
  }
};

namespace paddock::python {

namespace nb = nanobind;

/// x, y and theta, with which every state begins.
inline constexpr std::size_t pose_size = 3;

/// An array that Python has passed in.
template <class T>
using InputArray = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;
using Ids = InputArray<std::int64_t>;

template <class T>
std::span<const T> span_of(const InputArray<T>& array) {
  return {array.data(), array.size()};
}

/// As `numpy.dtype` takes it: a letter for the kind, and the size in bytes.
template <class T>
std::string dtype_name() {
  const std::string size = std::to_string(sizeof(T));
  if (std::is_same_v<T, bool>) return "b" + size;
  if (std::is_floating_point_v<T>) return "f" + size;
  return (std::is_signed_v<T> ? "i" : "u") + size;
}

/// A NumPy array with memory of its own, which nothing in a world can take away. Making it this way
/// takes a quarter of the time that `nb::ndarray` does.
template <class T>
class Array : public nb::object {
 public:
  NB_OBJECT_DEFAULT(Array, object, "numpy.ndarray", PyObject_CheckBuffer)

  explicit Array(std::initializer_list<std::size_t> shape) {
    // Both are released, as they would otherwise be destroyed after the interpreter.
    static const nb::handle empty = nb::getattr(nb::module_::import_("numpy"), "empty").release();
    static const nb::handle dtype =
        nb::module_::import_("numpy").attr("dtype")(dtype_name<T>()).release();
    const nb::object sides = nb::steal(PyTuple_New(std::ssize(shape)));
    for (Py_ssize_t k = 0; k < std::ssize(shape); ++k)
      PyTuple_SetItem(sides.ptr(), k, PyLong_FromSize_t(shape.begin()[k]));
    m_ptr = empty(sides, dtype).release().ptr();
    Py_buffer buffer;
    if (PyObject_GetBuffer(m_ptr, &buffer, PyBUF_WRITABLE) != 0) throw nb::python_error();
    values_ = {static_cast<T*>(buffer.buf), static_cast<std::size_t>(buffer.len) / sizeof(T)};
    row_length_ = *std::prev(shape.end());
    PyBuffer_Release(&buffer);
  }

  /// Row after row. These two need no GIL.
  std::span<T> values() const { return values_; }
  std::span<T> row(std::size_t k) const { return values_.subspan(k * row_length_, row_length_); }

 private:
  std::span<T> values_;
  std::size_t row_length_ = 0;
};

template <class T, class Range>
Array<T> copy_array(const Range& values, std::initializer_list<std::size_t> shape) {
  Array<T> array = Array<T>(shape);
  std::transform(values.begin(), values.end(), array.values().begin(),
                 [](auto value) { return static_cast<T>(value); });
  return array;
}

inline Array<double> to_array(Vec2 point) {
  return copy_array<double>(std::array{point.x, point.y}, {2});
}

/// A row for each.
inline Array<double> to_array(std::span<const Vec2> points) {
  Array<double> array({points.size(), 2});
  for (std::size_t k = 0; k < points.size(); ++k)
    std::ranges::copy(std::array{points[k].x, points[k].y}, array.row(k).begin());
  return array;
}

inline Array<double> to_array(std::span<const Pose> poses) {
  Array<double> array({poses.size(), pose_size});
  for (std::size_t k = 0; k < poses.size(); ++k)
    std::ranges::copy(std::array{poses[k].x, poses[k].y, poses[k].theta}, array.row(k).begin());
  return array;
}

}  // namespace paddock::python
