#pragma once

#include <mutex>
#include <paddock/world_batch.hpp>

#include "staging.hpp"
#include "world.hpp"

namespace paddock::python {

/// A batch of worlds that Python owns.
class OwnedBatch {
 public:
  OwnedBatch(const std::vector<OwnedWorld*>& layouts, std::size_t count,
             const std::vector<ObjectId>& agents, const std::vector<std::string_view>& channels,
             int threads);

  const BatchArrays& arrays() const { return batch_->arrays(); }
  std::span<const ObjectId> agents() const { return agents_; }

  /// Calls `call(batch, observer)` without the GIL, and refuses other threads until it returns.
  /// The observer calls `observe(number, world)`, and brings back what Python's plugins raise.
  template <class Call, class Observe>
  void run(const Call& call, const Observe& observe) {
    if (user_ != std::thread::id())
      throw Error("these worlds are in use, by another thread or in a step");
    const ThreadClaim claim(user_);
    std::mutex mutex;
    std::map<std::size_t, std::exception_ptr> raised;
    const auto observer = [&](std::size_t number, const World* world) {
      staged_world = {};
      if (plugin_exception) {
        const std::scoped_lock lock(mutex);
        raised[number] = std::exchange(plugin_exception, nullptr);
      }
      if (world != nullptr) observe(number, *world);
    };
    const auto announce = [&](std::size_t number) { staged_world = {stages, number}; };
    WorldBatch::Observer both{.after = observer};
    if (!stages.empty()) both.before = announce;
    try {
      const nb::gil_scoped_release unlocked;
      with_plugin_exceptions([&] { call(*batch_, both); });
    } catch (const Error&) {
      if (raised.empty()) throw;
    }
    if (!raised.empty()) std::rethrow_exception(raised.begin()->second);
  }
  template <class Call>
  void run(const Call& call) {
    run(call, [](std::size_t, const World&) {});
  }

  std::vector<const Stage*> stages;  // which Python keeps alive

 private:
  std::vector<ObjectId> agents_;
  std::unique_ptr<WorldBatch> batch_;
  std::thread::id user_;
};

}  // namespace paddock::python
