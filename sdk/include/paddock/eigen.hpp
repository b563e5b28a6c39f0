// Opt-in: Eigen views on the engine's arrays. They copy nothing.
#pragma once

#include <Eigen/Core>

#include "paddock/basics.hpp"

namespace paddock {

template <class T, int Size>
using EigenVector =
    std::conditional_t<std::is_const_v<T>, const Eigen::Matrix<std::remove_const_t<T>, Size, 1>,
                       Eigen::Matrix<std::remove_const_t<T>, Size, 1>>;

/// Views one field of many objects, such as `drive.x`, as a vector.
template <class T>
auto as_vector(std::span<T> values) {
  return Eigen::Map<EigenVector<T, Eigen::Dynamic>>(values.data(),
                                                    static_cast<Eigen::Index>(values.size()));
}

/// Views the first `Size` components of object i as a vector, as in `components<2>(drive.command,
/// i)`.
template <int Size, class T>
auto components(Table<T> table, std::size_t i) {
  return Eigen::Map<EigenVector<T, Size>, 0, Eigen::InnerStride<>>(
      table.data + i, Eigen::InnerStride<>(static_cast<Eigen::Index>(table.stride)));
}

}  // namespace paddock
