// Finding things by the names that a scenario gives, and saying what is wrong with a name.
#pragma once

#include <fmt/core.h>

#include <paddock/sdk.hpp>
#include <paddock/text.hpp>
#include <unordered_map>

namespace scenario {

using namespace paddock;

/// To follow a message that says that there is no such name.
inline std::string suggestion(std::string_view name, const std::vector<std::string_view>& known) {
  const std::string_view nearest = nearest_word(name, known);
  return nearest.empty() ? "" : fmt::format("; did you mean {}?", quote(nearest));
}

/// Keeps what takes a search by name to find out about an object, until objects change.
template <class T>
class ObjectCache {
 public:
  /// `find()` gives the value if it is not yet known.
  template <class Find>
  const T& get(const World& world, Index i, const Find& find) {
    if (revision_ != world.revision()) {
      values_.clear();
      revision_ = world.revision();
    }
    auto place = values_.find(i);
    if (place == values_.end()) place = values_.emplace(i, find()).first;
    return place->second;
  }

 private:
  std::uint64_t revision_ = 0;
  std::unordered_map<Index, T> values_;
};

}  // namespace scenario
