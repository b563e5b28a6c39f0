// The system `dispatch`: it hands out jobs, and leads each robot through its own.
#pragma once

#include <paddock/battery.hpp>

#include "backlog.hpp"
#include "congestion.hpp"
#include "places.hpp"
#include "records.hpp"

namespace dispatch {

class Dispatcher {
 public:
  enum class Idle { home, stay };

  std::optional<double> rate, duration;
  std::optional<InputFile> jobs;
  Stations pickups, dropoffs;
  double load_time = 5, unload_time = 5, congestion_cell = 1;
  std::vector<std::string> robots;
  Idle idle = Idle::home;
  bool show_congestion = true;

  static constexpr std::array params{
      param<&Dispatcher::rate>("rate", "Average rate at which jobs arrive, at random times")
          .in("1/h")
          .above(0)
          .at_most(1e7),
      param<&Dispatcher::jobs>("jobs", "A CSV file of jobs, to use instead of 'rate'"),
      param<&Dispatcher::pickups>(
          "pickups",
          "With 'rate', the x and y of each pickup station; by default pickups are anywhere")
          .in("m"),
      param<&Dispatcher::dropoffs>(
          "dropoffs",
          "With 'rate', the x and y of each dropoff station; by default dropoffs are anywhere")
          .in("m"),
      param<&Dispatcher::load_time>("load_time", "Time that a robot spends at the pickup")
          .in("s")
          .at_least(0),
      param<&Dispatcher::unload_time>("unload_time", "Time that a robot spends at the dropoff")
          .in("s")
          .at_least(0),
      param<&Dispatcher::duration>("duration", "Length of the shift, after which the run is done")
          .in("s")
          .above(0),
      param<&Dispatcher::robots>("robots",
                                 "Names of the robots that take jobs; by default all robots"),
      param<&Dispatcher::idle>(
          "idle", "Whether a robot without a job returns to its start (home) or stays where it is")
          .one_of("home stay"),
      param<&Dispatcher::show_congestion>("show_congestion", "Draw where robots have been held up"),
      param<&Dispatcher::congestion_cell>("congestion_cell", "Cell size of the congestion map")
          .in("m")
          .above(0)};

  void build(Setup& setup);
  void reset(World& world);
  void objects_changed(World&) { revision_ = 0; }
  void pre_step(World& world) const;
  void assign_goals(const GoalAssignment& assignment);
  void post_step(World& world);
  void judge(Verdict& verdict) const;
  void measure(Metrics report) const;
  void report_status(const StatusQuery& query) const;
  void render(const World& world, Frame& frame) const;
  void save(ByteSink sink) const;
  void load(std::span<const std::byte> bytes);

 private:
  /// A robot's row of the channel `job`.
  struct Task {
    Job job;
    Vec2 home;
    double phase_began = 0;  // s
  };
  /// It is saved byte for byte. Times are in s.
  struct Totals {
    double picked_up = 0, delivered = 0;
    double wait = 0, longest_wait = 0;  // from the order to the robot's coming
    double time = 0;                    // from the order to the end of unloading
    double last_delivery = std::nan("");
  };

  Phase phase_of(Index i) const { return Phase{phases_[i][0]}; }
  bool has_job(Index i) const { return phase_of(i) > Phase::idle; }
  bool travels(Index i) const {
    return phase_of(i) == Phase::fetching || phase_of(i) == Phase::delivering;
  }
  Task task_of(Index i) const;
  void begin_phase(Index i, Phase phase, Task task) const;
  battery::Mode battery_mode(Index i) const;
  bool is_out_of_action(Index i) const;
  std::size_t jobs_under_way() const;

  void find_robots();
  void hand_out_jobs();
  std::optional<Vec2> destination_of(Index i) const;
  void keep_record(Index i) const;
  void follow_job(Index i);
  void drop_job(Index i, bool can_be_done);

  World* world_ = nullptr;
  Service<Traffic> traffic_;
  Input<std::uint8_t> battery_modes_;
  Input<double> battery_levels_;
  Channel<std::uint8_t> phases_;
  Channel<double> tasks_, records_;
  Backlog backlog_;
  CongestionMap congestion_;
  Totals totals_;
  std::vector<Index> robots_, free_;  // in the order of their ids
  double largest_radius_ = 0;
  std::uint64_t revision_ = 0;
};

}  // namespace dispatch
