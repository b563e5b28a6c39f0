#include "bench.hpp"

#include <fmt/core.h>

#include <chrono>
#include <future>
#include <nlohmann/json.hpp>
#include <numeric>

#include "../mujoco3d/physics.hpp"

namespace mujoco3d {
namespace {

template <class Work>
double seconds_of(const Work& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

/// Each repeat does the same work in a step, so its least time is the one with no other load.
class BestTimes {
 public:
  explicit BestTimes(std::size_t steps) : seconds_(steps, infinity) {}

  template <class Step>
  void repeat(const Step& step) {
    for (std::size_t k = 0; k < seconds_.size(); ++k)
      seconds_[k] = std::min(seconds_[k], seconds_of([&] { step(k); }));
  }

  double total() const { return std::accumulate(seconds_.begin(), seconds_.end(), 0.0); }

 private:
  std::vector<double> seconds_;
};

/// What MuJoCo was given in each sub-step of a run, to give it again with nothing of Paddock's.
class BareRun {
 public:
  BareRun(Simulation& world, std::uint64_t steps) {
    Dynamics& dynamics = world.service<Physics>()->dynamics();
    dynamics.on_substep = [&](const mjData& data) {
      const mjModel& model = *dynamics.engine().model;
      if (!start_) start_.reset(mj().mj_copyData(nullptr, &model, &data));
      std::vector<double>& input =
          inputs_.emplace_back(static_cast<std::size_t>(mj().mj_stateSize(&model, given)));
      mj().mj_getState(&model, &data, input.data(), given);
    };
    const std::uint64_t revision = world.revision();
    for (std::uint64_t k = 0; k < steps; ++k) {
      world.apply_posted();
      if (world.revision() != revision)
        throw Error("error: this command needs a world whose objects stay as they are");
      world.step();
    }
    dynamics.on_substep = {};
    substeps_per_step_ = dynamics.substeps();
    const Engine& engine = dynamics.engine();
    model_.reset(mj().mj_copyModel(nullptr, engine.model));
    data_.reset(mj().mj_makeData(model_.get()));
    end_.assign(engine.data->qpos, engine.data->qpos + model_->nq);
  }

  std::size_t substeps() const { return inputs_.size(); }

  void repeat(BestTimes& times) const {
    const Api& api = mj();
    api.mj_copyData(data_.get(), model_.get(), start_.get());
    times.repeat([&](std::size_t step) {
      for (const std::vector<double>& input :
           std::span(inputs_).subspan(step * substeps_per_step_, substeps_per_step_)) {
        api.mj_setState(model_.get(), data_.get(), input.data(), given);
        api.mj_step(model_.get(), data_.get());
      }
    });
  }

  /// How far from the world's own the last bare run has ended, in m or rad.
  double deviation() const {
    double most = 0;
    for (std::size_t k = 0; k < end_.size(); ++k)
      most = std::max(most, std::abs(end_[k] - data_->qpos[k]));
    return most;
  }

 private:
  static constexpr int given = mjSTATE_CTRL | mjSTATE_MOCAP_POS | mjSTATE_MOCAP_QUAT;

  ModelPtr model_;
  DataPtr start_, data_;
  std::vector<std::vector<double>> inputs_;
  std::vector<double> end_;
  std::size_t substeps_per_step_ = 0;
};

double time_copies(const Simulation& world, int copies, std::uint64_t steps) {
  std::vector<std::unique_ptr<Simulation>> clones(static_cast<std::size_t>(copies));
  for (std::unique_ptr<Simulation>& clone : clones) clone = world.clone();
  return seconds_of([&] {
    std::vector<std::future<void>> others;
    for (std::size_t k = 1; k < clones.size(); ++k)
      others.push_back(std::async(std::launch::async, [&, k] { clones[k]->step(steps); }));
    clones[0]->step(steps);
    for (std::future<void>& other : others) other.get();
  });
}

}  // namespace

int Bench::run(Host& host) const {
  const std::unique_ptr<Simulation> world = world_options.load(host, path, {.headless = true});
  if (world->service<Physics>() == nullptr)
    throw Error(path + ": error: this command needs a world with 'collision_mode: mujoco3d'");
  const auto count = static_cast<std::uint64_t>(steps);
  const BareRun bare(*world->clone(), count);

  constexpr int repeats = 10;
  BestTimes own_times(count), bare_times(count);
  double one_copy_best = infinity, copies_best = infinity;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const std::unique_ptr<Simulation> copy = world->clone();
    own_times.repeat([&](std::size_t /*step*/) { copy->step(); });
    bare.repeat(bare_times);
    if (copies == 1) continue;
    one_copy_best = std::min(one_copy_best, time_copies(*world, 1, count));
    copies_best = std::min(copies_best, time_copies(*world, copies, count));
  }
  const double own_best = own_times.total(), bare_best = bare_times.total();
  const double to_microseconds = 1e6 / static_cast<double>(bare.substeps());
  const double speedup = copies > 1 ? copies * one_copy_best / copies_best : 1;
  if (json) {
    const nlohmann::ordered_json result{{"us_per_substep", own_best * to_microseconds},
                                        {"bare_us_per_substep", bare_best * to_microseconds},
                                        {"ratio", own_best / bare_best},
                                        {"deviation", bare.deviation()},
                                        {"copies", copies},
                                        {"speedup", speedup}};
    fmt::print("{}\n", result.dump());
    return 0;
  }
  fmt::print("{:.2f} us per sub-step, against {:.2f} for mj_step alone: {:.3f} times as long\n",
             own_best * to_microseconds, bare_best * to_microseconds, own_best / bare_best);
  fmt::print("the two runs end {:.3g} apart\n", bare.deviation());
  if (copies > 1) fmt::print("{} copies take steps {:.2f} times as fast as one\n", copies, speedup);
  return 0;
}

}  // namespace mujoco3d
