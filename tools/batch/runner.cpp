#include "batch/runner.hpp"

#include <paddock/outputs.hpp>

#include "batch/overlaps.hpp"
#include "run/loop.hpp"
#include "run/metrics_collector.hpp"

namespace paddock::tools {
namespace {

using Steady = std::chrono::steady_clock;

double seconds_since(Steady::time_point began) {
  return std::chrono::duration<double>(Steady::now() - began).count();
}

}  // namespace

Outcome Runner::perform(const Job& job) {
  Outcome outcome{job.run, job.setting};
  const Steady::time_point began = Steady::now();
  try {
    if (job.run == 0 && !job.world.yaml.empty()) check_resolved(job.world.yaml, job, outcome);
    else if (job.run == 0) resolve(job, outcome);
    else run(job, outcome);
  } catch (const std::exception& error) {
    outcome.error = *error.what() != '\0' ? error.what() : "it failed, and gave no reason";
  }
  outcome.seconds = seconds_since(began);
  return outcome;
}

std::unique_ptr<Simulation> Runner::load(const std::string& yaml, const Job& job) const {
  return host_.load({.path = fmt::format("(the world of setting {})", job.setting),
                     .text = yaml,
                     .seed = static_cast<std::uint64_t>(job.seed),
                     .headless = true,
                     .on_warning = discard});
}

void Runner::resolve(const Job& job, Outcome& outcome) const {
  const std::vector<std::string_view> set(job.set.begin(), job.set.end());
  const auto keep = [&](std::string_view warning) { outcome.warnings.emplace_back(warning); };
  const auto seed = static_cast<std::uint64_t>(job.seed);
  std::unique_ptr<Simulation> world = host_.load({.path = sweep_.path,
                                                  .seed = seed,
                                                  .strict = sweep_.strict,
                                                  .headless = true,
                                                  .set = set,
                                                  .on_warning = keep});
  if (world->service<Outputs>()->has_input(sweep_.output)) {
    throw Error(sweep_.output +
                ": error: this file is not a database, and writing it would overwrite an input");
  }
  outcome.world.yaml = world->resolved();
  // The resolved world has today's spellings, and 1.0's fingerprints were of the file's own.
  const bool file_has_fingerprint =
      job.kept_fingerprint != 0 && world->has_fingerprint(job.kept_fingerprint);
  world.reset();

  const auto resolve_with = [&](std::span<const std::string_view> assignments) {
    send_heartbeat();
    try {
      const LoadOptions options{.path = sweep_.path,
                                .seed = seed,
                                .headless = true,
                                .set = assignments,
                                .on_warning = discard};
      return std::optional(host_.load(options)->resolved());
    } catch (const Error&) {
      return std::optional<std::string>();
    }
  };
  refuse_overlaps(set, sweep_.set.size(), outcome.world.yaml, resolve_with);

  send_heartbeat();
  check_resolved(outcome.world.yaml, job, outcome);
  outcome.has_kept_fingerprint = outcome.has_kept_fingerprint || file_has_fingerprint;
}

void Runner::check_resolved(const std::string& yaml, const Job& job, Outcome& outcome) const {
  const std::unique_ptr<Simulation> world = load(yaml, job);
  outcome.world = {yaml, world->fingerprint(), digest_plugins(*world, host_.version())};
  outcome.has_kept_fingerprint =
      job.kept_fingerprint != 0 && world->has_fingerprint(job.kept_fingerprint);
}

void Runner::run(const Job& job, Outcome& outcome) {
  if (!job.world.yaml.empty()) {
    resolved_ = job.world;
    last_.reset();
  }
  if (last_) {
    last_ = last_->with_seed(static_cast<std::uint64_t>(job.seed));
  } else {
    std::unique_ptr<Simulation> loaded = load(resolved_.yaml, job);
    if (loaded->fingerprint() != resolved_.fingerprint) {
      outcome.is_fatal = true;
      throw Error(sweep_.path +
                  ": error: a file that the world names has changed, or differs between machines");
    }
    if (const std::string changed =
            find_changed(resolved_.plugins, digest_plugins(*loaded, host_.version()));
        !changed.empty()) {
      outcome.is_fatal = true;
      throw Error(fmt::format(
          "error: the {} has changed during the sweep, or differs between machines", changed));
    }
    last_ = std::move(loaded);
  }
  Simulation& world = *last_;
  MetricsCollector collector(world);
  const Steady::time_point began = Steady::now();
  const std::int64_t limit = sweep_.steps.value_or(default_step_limit);
  while (outcome.steps < limit && (sweep_.steps || !world.done())) {
    send_heartbeat();
    world.step();
    collector.observe(world);
    ++outcome.steps;
  }
  outcome.stepping_seconds = seconds_since(began);
  outcome.hash = world.hash();
  outcome.metrics = collector.read_all(world);
  outcome.robots = collector.read_robots(world);
  world.shutdown();
}

}  // namespace paddock::tools
