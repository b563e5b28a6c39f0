// Items filed by position, one at a time.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "paddock/basics.hpp"

namespace paddock::core {

template <class T>
class PointGrid {
 public:
  /// Searches are quickest if they reach about half a `cell` far.
  explicit PointGrid(double cell, std::size_t expected_items = 0)
      : per_metre_(1 / std::max(cell, least_cell)),
        firsts_(std::bit_ceil(std::max(buckets_per_item * expected_items, least_buckets)), nobody) {
    nodes_.reserve(expected_items);
  }

  void add(Vec2 point, T item) {
    nodes_.push_back({point, item});
    if (buckets_per_item * nodes_.size() <= firsts_.size()) return link(nodes_.size() - 1);
    firsts_.assign(4 * firsts_.size(), nobody);
    for (std::size_t k = 0; k < nodes_.size(); ++k) link(k);
  }

  /// Starts to load what `any_near` will read first, for a reach of up to half a cell.
  void prefetch(Vec2 point, double reach) const {
    for (const double y : {point.y - reach, point.y + reach})
      __builtin_prefetch(&firsts_[bucket(cell(point.x - reach), cell(y))]);
  }

  /// Whether `test` holds for an item, trying at least all those within reach.
  template <class Test>
  bool any_near(Vec2 point, double reach, const Test& test) const {
    if (const double side = 2 * reach * per_metre_;
        side * side > static_cast<double>(nodes_.size()))
      return std::ranges::any_of(nodes_, test, &Node::item);
    reach *= 1.001;  // for rounding
    for (std::int64_t row = cell(point.y - reach); row <= cell(point.y + reach); ++row) {
      for (std::int64_t column = cell(point.x - reach); column <= cell(point.x + reach); ++column) {
        for (Index k = firsts_[bucket(column, row)]; k != nobody; k = nodes_[k].next) {
          if (test(nodes_[k].item)) return true;
        }
      }
    }
    return false;
  }

 private:
  static constexpr double least_cell = 1e-6;  // m
  static constexpr std::size_t buckets_per_item = 2, least_buckets = 16;

  struct Node {
    Vec2 point;
    T item;
    Index next = nobody;  // in its bucket
  };

  std::int64_t cell(double coordinate) const {
    return static_cast<std::int64_t>(std::floor(coordinate * per_metre_));
  }
  /// Cells share buckets at random, but neighbours in a row lie side by side in memory.
  std::size_t bucket(std::int64_t column, std::int64_t row) const {
    constexpr std::uint64_t spreader = 0x9E37'79B9'7F4A'7C15;  // 2^64 over the golden ratio
    const std::uint64_t row_start = static_cast<std::uint64_t>(row) * spreader >> 32;
    return (row_start + static_cast<std::uint64_t>(column)) & (firsts_.size() - 1);
  }
  void link(std::size_t k) {
    Index& first = firsts_[bucket(cell(nodes_[k].point.x), cell(nodes_[k].point.y))];
    nodes_[k].next = first;
    first = static_cast<Index>(k);
  }

  double per_metre_;
  std::vector<Node> nodes_;
  std::vector<Index> firsts_;  // of each bucket; a power of two
};

}  // namespace paddock::core
