// Arrays and errors, as they pass between the engine and Python.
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
#include <paddock/engine.hpp>
#include <utility>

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

template <class T>
using Given = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;
using Ids = Given<std::int64_t>;

template <class T>
std::span<const T> span_of(const Given<T>& array) {
  return {array.data(), array.size()};
}

/// A NumPy array with memory of its own, which nothing in a world can take away. Making it this way
/// takes a quarter of the time that `nb::ndarray` does.
template <class T>
class Array : public nb::object {
 public:
  NB_OBJECT_DEFAULT(Array, object, "numpy.ndarray", PyObject_CheckBuffer)

  explicit Array(std::initializer_list<std::size_t> shape) {
    static const nb::handle empty =
        nb::object(nb::module_::import_("numpy").attr("empty")).release();
    static const nb::handle type = nb::module_::import_("numpy")
                                       .attr("dtype")(std::string(std::is_floating_point_v<T> ? "f"
                                                                  : std::is_signed_v<T>       ? "i"
                                                                                        : "u") +
                                                      std::to_string(sizeof(T)))
                                       .release();
    const nb::object sides = nb::steal(PyTuple_New(std::ssize(shape)));
    for (Py_ssize_t k = 0; const std::size_t side : shape)
      PyTuple_SetItem(sides.ptr(), k++, PyLong_FromSize_t(side));
    m_ptr = empty(sides, type).release().ptr();
    Py_buffer buffer;
    if (PyObject_GetBuffer(m_ptr, &buffer, PyBUF_WRITABLE) != 0) throw nb::python_error();
    values_ = {static_cast<T*>(buffer.buf), static_cast<std::size_t>(buffer.len) / sizeof(T)};
    PyBuffer_Release(&buffer);
  }

  T* data() const { return values_.data(); }
  std::size_t size() const { return values_.size(); }

 private:
  std::span<T> values_;
};

template <class T, class Range>
Array<T> copy_array(const Range& values, std::initializer_list<std::size_t> shape) {
  Array<T> array = Array<T>(shape);
  std::transform(values.begin(), values.end(), array.data(),
                 [](auto value) { return static_cast<T>(value); });
  return array;
}

/// What a plugin in Python has raised on this thread. The engine itself carries only text.
inline thread_local std::exception_ptr raised;

/// Runs `call` and throws what a plugin raised in it, in preference to the engine's account of it.
template <class Call>
void relaying_errors(const Call& call) {
  try {
    call();
  } catch (...) {
    if (!raised) throw;
  }
  if (raised) std::rethrow_exception(std::exchange(raised, nullptr));
}

/// A plugin that Python has registered: kind, name, summary, state size and the command's axes.
using Registration =
    std::tuple<std::string, std::string, std::string, std::size_t, std::vector<int>>;
Descriptor describe(const Registration& plugin);

void bind_view(nb::module_& module);
void bind_world(nb::module_& module);
void bind_arena(nb::module_& module);

}  // namespace paddock::python
