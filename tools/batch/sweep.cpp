// The coordinator: it checks each setting, dispatches the runs, and keeps what comes back.
#include <fmt/format.h>

#include <set>

#include <paddock/world_options.hpp>

#include "batch/results.hpp"
#include "batch/worker_pool.hpp"
#include "common/exit_status.hpp"
#include "common/json.hpp"
#include "common/replace.hpp"
#include "run/loop.hpp"

namespace paddock::tools {
namespace {

using Steady = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr auto commit_interval = 500ms;  // at most this much work is lost when a sweep is killed
constexpr std::size_t most_warnings_shown = 100;
constexpr std::int64_t most_failures_shown = 10;

/// How many jobs to queue for a worker, by its last one. Short runs are sent ahead, so that it
/// needn't wait while the disk is written.
int queue_length_after(const Outcome& outcome) {
  constexpr double seconds_ahead = 0.05, longest_queue = 32;
  if (!outcome.error.empty()) return 1;
  return static_cast<int>(std::clamp(seconds_ahead / outcome.seconds, 1.0, longest_queue));
}

class Coordinator {
 public:
  Coordinator(const Sweep& sweep, WorkerPool& pool, std::string_view version)
      : sweep_(sweep),
        pool_(pool),
        plan_(sweep.seeds, sweep.vary),
        version_(version),
        queues_(pool.size()) {}

  int run() {
    const Steady::time_point began = Steady::now();
    check_settings();
    if (is_interrupted()) return exit_status::interrupted + interruption_.signal();
    results_->commit();
    if (results_->count_outdated() > 0) {
      fmt::print(stderr,
                 "{}: notice: its {} rows are from Paddock 1.0, which measured past the end of a "
                 "trip; they are kept in the table runs_v1, and run again\n",
                 printable(sweep_.output), results_->count_outdated());
    }
    dispatch_runs(plan_.runs() - results_->count_kept());

    print_totals(std::chrono::duration<double>(Steady::now() - began).count());
    if (const std::int64_t cut = results_->count_with_steps(default_step_limit);
        cut > 0 && !sweep_.steps) {
      fmt::print(stderr,
                 "notice: {} of the runs were stopped at the limit of {} steps; give --steps N to "
                 "run longer\n",
                 cut, default_step_limit);
    }
    if (is_interrupted()) return exit_status::interrupted + interruption_.signal();
    return results_->count_failed() > 0 ? exit_status::check_failed : exit_status::success;
  }

 private:
  struct WorkerQueue {
    std::int64_t setting = 0;  // of its last job
    int jobs = 0;              // that it has been sent, and has not answered
    int wanted = 1;
  };

  bool is_interrupted() const { return interruption_.signal() != 0; }

  void print_totals(double seconds) const {
    const std::int64_t done = results_->count_done(), failed = results_->count_failed();
    const std::int64_t added = finished_ - results_->count_remeasured();
    if (sweep_.json) {
      fmt::print("{}", json_line({{"runs", plan_.runs()},
                                  {"done", done},
                                  {"failed", failed},
                                  {"new", added},
                                  {"workers", pool_.size()},
                                  {"seconds", seconds},
                                  {"stepping_seconds", stepping_seconds_}}));
    } else {
      fmt::print("{}: {} of {} runs, {} failed; {} new in {:.1f} s with {} worker{}\n",
                 printable(sweep_.output), done, plan_.runs(), failed, added, seconds, pool_.size(),
                 pool_.size() > 1 ? "s" : "");
    }
  }

  void check_settings() {
    // The results are opened only once the world has loaded, as they may be one of its files.
    if (!sweep_.migrates) resolve(1, /*kept_fingerprint=*/0);
    if (is_interrupted()) return;
    results_.emplace(sweep_, plan_, version_);
    std::vector<std::size_t> worlds;
    for (std::int64_t setting = 1; setting <= plan_.settings(); ++setting) {
      const Outcome resolved = resolve(setting, results_->fingerprint_of(setting).value_or(0));
      if (is_interrupted()) return;
      results_->put_world(resolved);
      worlds.push_back(std::hash<std::string>()(resolved.world.yaml));
    }
    plan_.refuse_idle_factors(worlds);
  }

  /// Loads it in a worker, as a plugin may crash or hang even there.
  Outcome resolve(std::int64_t setting, std::uint64_t kept_fingerprint) {
    Job job{.setting = setting,
            .seed = plan_.seed_of(1),
            .set = sweep_.set,
            .kept_fingerprint = kept_fingerprint};
    if (sweep_.migrates) job.world = results_->world(setting);
    const std::vector<std::string> values = plan_.values_of(setting);
    for (std::size_t k = 0; k < values.size(); ++k)
      job.set.push_back(plan_.factors()[k].key + '=' + values[k]);
    pool_.send(0, job);
    std::optional<Outcome> resolved;
    while (!resolved && !is_interrupted())
      pool_.collect([&](std::size_t, const Outcome& outcome) { resolved = outcome; });
    if (!resolved) return {};

    for (const std::string& warning : resolved->warnings) show_warning(as_typed(warning));
    if (resolved->error.empty()) return *resolved;
    if (resolved->error.find("error: ") != std::string::npos)
      throw Error(as_typed(resolved->error));
    const std::string overrides = printable(fmt::format("{}", fmt::join(job.set, " ")));
    throw Error(fmt::format("{}: error: with the seed {} and {}, {}", sweep_.path, job.seed,
                            overrides.empty() ? "no overrides" : overrides, resolved->error));
  }

  void show_warning(std::string warning) {
    // The engine skips an ignored key, and an old spelling where the world has the new one too.
    constexpr std::string_view notice = "': notice: ";
    const std::size_t level = warning.rfind(notice);
    const auto says = [&](std::string_view words) {
      return warning.find(words, level) != std::string::npos;
    };
    if (warning.starts_with("--vary") && (says("is ignored") || says("is an old spelling"))) {
      warning.replace(level, notice.size(), "': error: ");
      throw Error(warning);
    }
    if (warnings_.size() == most_warnings_shown || warnings_.contains(warning)) return;
    warnings_.insert(warning);
    fmt::print(stderr, "{}\n", warning);
  }

  /// The engine knows a varied key as an override like any other.
  std::string as_typed(std::string message) const {
    for (const Plan::Factor& factor : plan_.factors())
      message = replace_all(message, "--set '" + factor.key + '=', "--vary '" + factor.key + '=');
    return message;
  }

  void dispatch_runs(std::int64_t count) {
    Progress progress(static_cast<std::uint64_t>(count), /*exact=*/true, "run");
    for (std::size_t worker = 0; worker < queues_.size(); ++worker) fill_queue(worker);
    Steady::time_point committed = Steady::now();
    while (dispatched_ > finished_ && !is_interrupted()) {
      pool_.collect([&](std::size_t worker, const Outcome& outcome) {
        store(outcome, progress);
        queues_[worker].wanted = queue_length_after(outcome);
        --queues_[worker].jobs;
        fill_queue(worker);
      });
      if (Steady::now() < committed + commit_interval) continue;
      results_->commit();
      committed = Steady::now();
    }
    results_->commit();
  }

  void fill_queue(std::size_t worker) {
    WorkerQueue& queue = queues_[worker];
    for (; queue.jobs < queue.wanted && next_run_ <= plan_.runs(); ++next_run_) {
      if (results_->has(next_run_)) continue;
      Job job{next_run_, plan_.setting_of(next_run_), plan_.seed_of(next_run_)};
      if (queue.setting != job.setting) {
        queue.setting = job.setting;
        job.world = results_->world(job.setting);
        queue.wanted = 1;  // nothing is known of how long these take
      }
      pool_.send(worker, job);
      ++queue.jobs;
      ++dispatched_;
    }
  }

  void store(const Outcome& outcome, Progress& progress) {
    if (outcome.is_fatal) throw Error(outcome.error);
    results_->add(outcome);
    stepping_seconds_ += outcome.stepping_seconds;
    const bool has_failed = !outcome.error.empty();
    if (has_failed) ++failures_;
    if (has_failed && failures_ <= most_failures_shown) {
      progress.clear();
      fmt::print(stderr, "run {} (seed {}) failed: {}\n", outcome.run, plan_.seed_of(outcome.run),
                 printable(outcome.error));
    }
    ++finished_;
    progress.update(static_cast<std::uint64_t>(finished_));
  }

  const Sweep& sweep_;
  WorkerPool& pool_;
  const Interruption interruption_;
  const Plan plan_;
  std::string_view version_;
  std::optional<Results> results_;
  std::vector<WorkerQueue> queues_;
  std::set<std::string> warnings_;
  std::int64_t next_run_ = 1, dispatched_ = 0, finished_ = 0, failures_ = 0;
  double stepping_seconds_ = 0;
};

}  // namespace

int Sweep::run(Host& host) const {
  Sweep sweep = *this;
  sweep.set = WorldOptions{.set = set, .model_path = model_path}.assignments();
  if (json && !metric.empty())
    throw Error("--metric: error: for a table as JSON, use 'sim batch report --json' afterwards");
  WorkerPool pool(host, sweep);
  if (!pool.coordinates()) {
    const Interruption left_to_coordinator;
    pool.serve();
    return 0;
  }
  const int status = Coordinator(sweep, pool, host.version()).run();
  if (!metric.empty() && status < exit_status::interrupted)
    Summarize{.path = output, .metric = metric}.run(host);
  return status;
}

int Migrate::run(Host& host) const {
  Sweep sweep{.path = path, .output = path, .workers = workers, .migrates = true};
  {  // the workers must not inherit an open database
    const Database database(path);
    check_results(database);
    Statement kept = database.prepare("SELECT seeds, steps FROM sweep");
    kept.next();
    sweep.seeds = kept.text(0);
    if (!kept.is_null(1)) sweep.steps = kept.integer(1);
    sweep.vary = varied_keys_of(database);
  }
  return sweep.run(host);
}

}  // namespace paddock::tools
