#pragma once

#include <map>
#include <thread>

#include "view.hpp"

namespace paddock::python {

/// A world that Python owns. What was posted is carried out before anyone can tell that it wasn't.
class Handle final : public View {
 public:
  explicit Handle(std::unique_ptr<Simulation> world) : world_(std::move(world)) {}

  Simulation& world(Fresh fresh = Fresh::objects) override;
  ObjectId post(const Request& request) override;

  /// Calls `call(simulation)` without the GIL. Until it returns, other threads are refused, and
  /// plugins on this one may only read and post.
  template <class Call>
  void run(const Call& call, Fresh fresh = Fresh::readings) {
    if (busy_on_ == std::this_thread::get_id())
      throw Error("a plugin can't do this to its world in the middle of a step");
    Simulation& simulation = world(fresh);
    const Busy busy(busy_on_);
    relaying_errors([&] {
      const nb::gil_scoped_release unlocked;
      call(simulation);
    });
  }

  template <class Call>
  auto get(const Call& call) {
    decltype(call(*world_)) result{};
    run([&](Simulation& simulation) { result = call(simulation); });
    return result;
  }

  /// For a call that drops what was posted.
  template <class Call>
  void replace(const Call& call) {
    run(call, Fresh::any);
    fresh_ = Fresh::readings;
  }

  void close();
  /// For a picture, which must not outlive the world.
  std::shared_ptr<Simulation> share() const { return world_; }

  std::map<std::string, const Planner*> planners;

 private:
  class Busy {
   public:
    explicit Busy(std::thread::id& owner) : owner_(owner) { owner = std::this_thread::get_id(); }
    ~Busy() { owner_ = {}; }

   private:
    std::thread::id& owner_;
  };

  std::shared_ptr<Simulation> world_;
  std::thread::id busy_on_;  // the GIL guards it
  Fresh fresh_ = Fresh::readings;
};

void bind_drawing(nb::module_& module, nb::class_<Handle, View>& world);

}  // namespace paddock::python
