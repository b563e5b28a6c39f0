#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace mapf {

/// A priority queue for small whole keys. Of equal keys, the latest comes first.
class BucketQueue {
 public:
  bool empty() const { return size_ == 0; }

  void push(std::size_t key, std::uint32_t item) {
    if (key >= firsts_.size()) firsts_.resize(2 * key + 1, none);
    entries_.push_back({item, firsts_[key]});
    firsts_[key] = static_cast<std::uint32_t>(entries_.size() - 1);
    least_ = std::min(least_, key);
    end_ = std::max(end_, key + 1);
    ++size_;
  }

  std::uint32_t pop() {
    while (firsts_[least_] == none) ++least_;
    const Entry entry = entries_[firsts_[least_]];
    firsts_[least_] = entry.next;
    --size_;
    return entry.item;
  }

  void clear() {
    for (std::size_t key = least_; key < end_; ++key) firsts_[key] = none;
    entries_.clear();
    least_ = none;
    end_ = size_ = 0;
  }

 private:
  static constexpr std::uint32_t none = 0xFFFF'FFFF;
  struct Entry {
    std::uint32_t item, next;
  };

  std::vector<std::uint32_t> firsts_;  // for each key, its latest entry
  std::vector<Entry> entries_;
  std::size_t least_ = none, end_ = 0, size_ = 0;
};

}  // namespace mapf
