// Many worlds that step together.
#include <deque>
#include <numeric>

#include "base/limits.hpp"
#include "worlds/layout.hpp"

namespace paddock::core {
namespace {

/// A world is a record, unless its plugins or its edits need an engine of its own.
struct Member {
  std::uint32_t layout = 0;
  std::unique_ptr<Engine> own;
  Record record;
};

/// The engine that one thread has at hand. It keeps that from world to world of a layout.
class Lease {
 public:
  Lease() = default;
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { give_back(); }

  Engine& of(BatchLayout& layout) {
    if (layout_ != &layout) give_back();
    layout_ = &layout;
    if (!engine_) engine_ = layout.take();
    return *engine_;
  }
  std::unique_ptr<Engine> keep() { return std::move(engine_); }

  std::size_t next_world = 0;  // that the thread will work on

 private:
  void give_back() {
    if (engine_) layout_->give_back(std::move(engine_));
  }

  BatchLayout* layout_ = nullptr;
  std::unique_ptr<Engine> engine_;
};

class LoadedBatch final : public WorldBatch {
 public:
  explicit LoadedBatch(const BatchOptions& options)
      : rows_(options),
        // Many worlds are shared out among the threads, and a single one uses them itself.
        world_threads_(options.count == 1 ? options.threads : 1),
        threads_(options.count == 1 ? 1 : options.threads) {
    RecordArrays::Sizes largest;
    for (const Simulation* world : options.layouts) {
      const RecordArrays::Sizes sizes =
          layouts_.emplace_back(loaded(*world), world_threads_, rows_, records_).record_sizes();
      largest = {std::max(largest.numbers, sizes.numbers), std::max(largest.flags, sizes.flags),
                 std::max(largest.channel_bytes, sizes.channel_bytes)};
    }
    records_.allocate(options.count, largest);
    members_.resize(options.count);
    order_.resize(options.count);
    std::iota(order_.begin(), order_.end(), 0);

    const std::size_t firsts = std::min(options.count, layouts_.size());
    LoopTiming timing;
    for_each(timing, {}, [&](std::size_t k, Lease& lease) {
      if (k < firsts) begin_as(k, loaded(*options.layouts[k]), lease);
    });
    for_each(timing, {}, [&](std::size_t k, Lease&) {
      if (k >= firsts) copy(k % firsts, k);
    });
    sort_by_layout();
  }

  const BatchArrays& arrays() const noexcept override { return rows_.arrays(); }

 private:
  static const LoadedWorld& loaded(const Simulation& world) {
    return static_cast<const LoadedWorld&>(world);
  }

  void try_run(const Job& job, Faults& faults) noexcept override {
    detail::guard(faults, [&] {
      check(job);
      LoopTiming& timing = timings_.at(static_cast<std::size_t>(job.kind));
      switch (job.kind) {
        case Job::Kind::step:
          if (!is_sorted_) sort_by_layout();
          return for_each(timing, job,
                          [&](std::size_t k, Lease& lease) { step_one(k, job, lease); });
        case Job::Kind::reset:

          return for_each(timing, job,
                          [&](std::size_t k, Lease& lease) { reset_one(k, job, lease); });
        case Job::Kind::edit:
        case Job::Kind::visit:
          return for_each(timing, job,
                          [&](std::size_t k, Lease& lease) { edit_one(k, job, lease); });
        case Job::Kind::copy:
          return for_each(timing, job, [&](std::size_t k, Lease&) { copy(job.source, k); });
        case Job::Kind::look: {
          Lease lease;
          return edit_one(job.source, job, lease);
        }
      }
    });
  }

  void check(const Job& job) const {
    const auto check_size = [&](std::size_t size, std::string_view what) {
      if (size != 0 && size != members_.size())
        throw Error(fmt::format("there are {} {} for {} worlds", size, what, members_.size()));
    };
    check_size(job.mask.size(), "entries in the mask");
    check_size(job.episodes.size(), "episodes");
    check_size(job.layouts.size(), "layouts");
    if (job.source >= members_.size())
      throw Error(fmt::format("there is no world {} among {}", job.source, members_.size()));
    for (const std::uint32_t layout : job.layouts) {
      if (layout >= layouts_.size())
        throw Error(fmt::format("there is no layout {} among {}", layout, layouts_.size()));
    }
    const Table<const double>& commands = arrays().last_commands;
    if (!job.commands.empty() && job.commands.size() != commands.count * commands.length)
      throw Error(fmt::format("each world takes a command of {} numbers for each of its {} agents",
                              commands.length, arrays().agents));
    if (!std::ranges::all_of(job.commands, [](double number) { return std::isfinite(number); }))
      throw Error("a command is not finite");
  }

  void sort_by_layout() {
    std::vector<std::uint32_t> starts(layouts_.size() + 1);
    for (const Member& member : members_) ++starts[member.layout + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t k = 0; k < members_.size(); ++k) {
      std::uint32_t& place = starts[members_[k].layout];
      order_[place] = k;
      ++place;
    }
    is_sorted_ = true;
  }

  /// Calls `body(number, lease)` for the job's worlds. Then it throws for the first that failed.
  template <class Body>
  void for_each(LoopTiming& timing, const Job& job, const Body& body) {
    std::span<const std::uint32_t> chosen = order_;
    if (!job.mask.empty()) {
      chosen_.clear();
      std::ranges::copy_if(order_, std::back_inserter(chosen_),
                           [&](std::uint32_t k) { return job.mask[k] != 0; });
      chosen = chosen_;
    }
    std::mutex mutex;
    std::map<std::size_t, std::string> failures;
    threads_.run(timing, chosen.size(), [&](std::size_t begin, std::size_t end) {
      Lease lease;
      detail::Fault fault, unheard;
      for (std::size_t place = begin; place < end; ++place) {
        const std::size_t k = chosen[place];
        lease.next_world = chosen[std::min(place + 1, end - 1)];
        detail::guard(fault, [&] { body(k, lease); });
        if (!fault.failed) continue;
        if (job.observe) job.observe(k, nullptr, unheard);
        const std::scoped_lock lock(mutex);
        failures[k] = fault.message;
        fault = {};
      }
    });
    if (failures.empty()) return;
    const auto& [k, message] = *failures.begin();
    throw Error(members_.size() == 1 ? message : fmt::format("{} (in world {})", message, k));
  }

  /// Runs `body` on an engine that is that world, shows the result, and puts the world away.
  template <class Body>
  void work_on(std::size_t k, const Job& job, Engine& engine, Lease& lease, const Body& body) {
    const auto put_away = [&] {
      Member& member = members_[k];
      if (member.own) return;
      if (engine.fits_record()) return engine.leave(k, member.record);
      engine.stop_sharing();
      member.own = lease.keep();
    };
    try {
      if (job.announce) detail::checked([&](Faults& faults) { job.announce(k, faults); });
      body();
      engine.write_rows(k);
      if (job.observe)
        detail::checked([&](Faults& faults) { job.observe(k, &engine.world(), faults); });
    } catch (...) {
      put_away();
      throw;
    }
    put_away();
  }

  Engine& enter(std::size_t k, Lease& lease) {
    Member& member = members_[k];
    if (member.own) return *member.own;
    Engine& engine = lease.of(layouts_[member.layout]);
    engine.enter(k, member.record);
    return engine;
  }

  static void call_editor(std::size_t k, const Job& job, LoadedWorld& world) {
    if (!job.edit) return;
    detail::checked([&](Faults& faults) { job.edit(k, world, faults); });
    const bool acts_at_once = job.kind == Job::Kind::reset || job.kind == Job::Kind::edit;
    if (acts_at_once && world.live().queue.any_waiting()) static_cast<Simulation&>(world).refresh();
  }

  void begin_as(std::size_t k, const LoadedWorld& original, Lease& lease) {
    Member& member = members_[k];
    member.layout = static_cast<std::uint32_t>(k);
    Engine& engine = lease.of(layouts_[k]);
    if (engine.world().can_become(original))
      return work_on(k, {}, engine, lease, [&] {
        engine.abandon();
        engine.world().become(original);
      });
    member.own = std::make_unique<Engine>(original.clone_with(world_threads_), rows_);
    member.own->write_rows(k);
  }

  void step_one(std::size_t k, const Job& job, Lease& lease) {
    const std::size_t agents = arrays().agents, size = arrays().last_commands.length;
    Table<const double> commands;
    if (!job.commands.empty()) commands = {&job.commands[k * agents * size], agents, size, size};
    Engine& engine = enter(k, lease);
    if (!members_[k].own) engine.prefetch(lease.next_world);
    work_on(k, job, engine, lease, [&] {
      if (job.edit) engine.detach();
      call_editor(k, job, engine.world());
      engine.step(commands);
    });
  }

  void reset_one(std::size_t k, const Job& job, Lease& lease) {
    Member& member = members_[k];
    const std::uint32_t layout = job.layouts.empty() ? member.layout : job.layouts[k];
    const std::uint64_t last =
        member.own ? member.own->world().live().state.episode : member.record.episode;
    const bool keeps_engine =
        member.own && layout == member.layout && !layouts_[layout].is_shared();
    Engine& engine = keeps_engine ? *member.own : lease.of(layouts_[layout]);
    if (!keeps_engine) member.own.reset();
    if (layout != member.layout) is_sorted_ = false;
    member.layout = layout;
    work_on(k, job, engine, lease, [&] {
      engine.abandon();
      engine.world().restart({.episode = job.episodes.empty() ? last + 1 : job.episodes[k]});
      call_editor(k, job, engine.world());
    });
  }

  void edit_one(std::size_t k, const Job& job, Lease& lease) {
    Engine& engine = enter(k, lease);
    work_on(k, job, engine, lease, [&] {
      if (job.kind == Job::Kind::visit) engine.update_scene();
      else engine.detach();
      call_editor(k, job, engine.world());
    });
  }

  void copy(std::size_t from, std::size_t to) {
    if (from == to) return;
    const Member& source = members_[from];
    Member& member = members_[to];
    if (!source.own) {
      member.own.reset();
      member.record = source.record;
      records_.copy(from, to);
    } else if (member.own && member.own->world().can_become(source.own->world())) {
      member.own->world().become(source.own->world());
    } else {
      member.own = std::make_unique<Engine>(source.own->world().clone_with(world_threads_), rows_);
    }
    if (source.layout != member.layout) is_sorted_ = false;
    member.layout = source.layout;
    rows_.copy(from, to);
  }

  AgentRows rows_;
  RecordArrays records_;
  int world_threads_;
  ThreadPool threads_;
  std::array<LoopTiming, 6> timings_;  // of each kind of job
  std::deque<BatchLayout> layouts_;
  std::vector<Member> members_;
  std::vector<std::uint32_t> order_;  // the worlds, with those of a layout together if it is sorted
  std::vector<std::uint32_t> chosen_;  // those of them that a mask picks
  std::atomic<bool> is_sorted_ = false;
};

class Maker final : public BatchMaker {
  WorldBatch* make(const BatchOptions& options, Faults& faults) const noexcept override {
    return detail::guard(faults, [&] {
      if (options.count < 1 || options.count > limit::objects)
        throw Error(
            fmt::format("a batch must have 1 to {} worlds, not {}", limit::objects, options.count));
      if (options.threads < 0 || options.threads > limit::threads)
        throw Error(fmt::format("a batch must have 0 to {} threads, not {}", limit::threads,
                                options.threads));
      return new LoadedBatch(options);
    });
  }
};

}  // namespace

BatchMaker& batch_maker() {
  static Maker maker;
  return maker;
}

}  // namespace paddock::core
