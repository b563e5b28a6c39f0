// Requests from any thread, waiting for the next step boundary.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "paddock/world.hpp"

namespace paddock::core {

/// Requests with their values. Emptying it keeps its memory.
class RequestList {
 public:
  void add(const Request& request) {
    requests_.push_back({request.kind, request.object, values_.size(), request.values.size()});
    values_.insert(values_.end(), request.values.begin(), request.values.end());
  }

  template <class Visitor>
  void for_each(const Visitor& visit) const {
    for (const Kept& kept : requests_) {
      visit(Request{kept.kind, kept.object,
                    std::span(values_).subspan(kept.first_value, kept.value_count)});
    }
  }

  void clear() {
    requests_.clear();
    values_.clear();
  }

 private:
  struct Kept {
    Request::Kind kind;
    ObjectId object;
    std::size_t first_value, value_count;
  };

  std::vector<Kept> requests_;
  std::vector<double> values_;
};

struct RequestQueue {
  /// Also held while the world's list of objects changes, as posting reads it.
  mutable std::mutex mutex;
  RequestList waiting;
  std::atomic<bool> any_waiting = false;
};

}  // namespace paddock::core
