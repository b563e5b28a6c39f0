// Keeps the models that have been made, so that clones, seeds and copies of a robot share one.
#pragma once

#include <mutex>

#include "robot_model.hpp"

namespace mujoco3d {

/// With the recipe's digest, a clone or an edit gets the model of its world, whatever has become of
/// the files since.
std::shared_ptr<const RobotModel> robot_model(const Recipe& recipe);

/// Hold it while a shared specification is copied or compiled.
std::recursive_mutex& compiler_mutex();

/// Values by their keys, for as long as they are in use or are among the last few that were made.
template <class T>
class SharedCache {
 public:
  explicit SharedCache(std::size_t recent_count) : recent_count_(recent_count) {}

  std::shared_ptr<const T> find(const std::string& key) const {
    const auto found = in_use_.find(key);
    return found == in_use_.end() ? nullptr : found->second.lock();
  }

  std::shared_ptr<const T> put(const std::string& key, std::shared_ptr<const T> value) {
    std::erase_if(in_use_, [](const auto& entry) { return entry.second.expired(); });
    in_use_[key] = value;
    recent_.push_back(value);
    if (recent_.size() > recent_count_) recent_.pop_front();
    return value;
  }

 private:
  std::size_t recent_count_;
  std::map<std::string, std::weak_ptr<const T>> in_use_;
  std::deque<std::shared_ptr<const T>> recent_;
};

}  // namespace mujoco3d
