// Many copies of a world, in which some robots are to reach their goals.
#include <chrono>
#include <map>
#include <typeindex>

#include "placement.hpp"
#include "world.hpp"

namespace paddock::python {
namespace {

/// The clearance, the least and the greatest distance to the goal, and the parked objects.
using RandomStarts = std::tuple<double, double, double, std::vector<ObjectId>>;

/// The fields of Python's `AgentArrays`.
struct AgentArrays {
  Array<float> observation;
  Array<double> state, goal, last_command;
  Array<bool> arrived, collided;
};

class NavigationBatch {
 public:
  /// `pool` is a world with the threads to use, which nothing else may use from now on. `low` and
  /// `high` bound an observation.
  NavigationBatch(const std::vector<OwnedWorld*>& layouts, OwnedWorld& pool, std::size_t count,
                  std::vector<ObjectId> agents, const std::optional<RandomStarts>& random_starts,
                  bool observes_heading, std::vector<float> low, std::vector<float> high)
      : pool_(pool.share()),
        worlds_(count),
        layout_of_(count),
        agents_(std::move(agents)),
        observes_heading_(observes_heading),
        low_(std::move(low)),
        high_(std::move(high)) {
    for (OwnedWorld* layout : layouts) layouts_.push_back(layout->clone());
    measure_agents();
    for_each(count, [&](std::size_t k) { use_layout(k, k % layouts_.size()); });
    if (random_starts) prepare_placements(*random_starts);
  }
  NavigationBatch(const NavigationBatch&) = delete;

  /// Steps each of the `chosen` worlds or, where its episode is not 0, begins that one.
  nb::tuple advance(const Ids& chosen, const InputArray<double>& commands,
                    const InputArray<std::uint64_t>& episodes) {
    check_input(span_of(chosen), span_of(commands), episodes.size());
    const std::size_t rows = chosen.size() * agents_.size();
    const Table<const double> command_of{commands.data(), rows, command_size_, command_size_};
    const AgentArrays out{Array<float>({rows, low_.size()}),
                          Array<double>({rows, state_size_}),
                          Array<double>({rows, pose_size}),
                          Array<double>({rows, command_size_}),
                          Array<bool>({rows}),
                          Array<bool>({rows})};
    for_each(chosen.size(), [&](std::size_t k) {
      const auto place = static_cast<std::size_t>(chosen.data()[k]);
      const std::uint64_t episode = episodes.data()[k];
      const std::size_t first_row = k * agents_.size();
      if (episode != 0) {
        begin_episode(place, episode);
      } else {
        for (std::size_t a = 0; a < agents_.size(); ++a)
          worlds_[place]->post({Request::Kind::drive, agents_[a], command_of[first_row + a]});
        worlds_[place]->step();
      }
      const World& world = *worlds_[place];
      for (std::size_t a = 0; a < agents_.size(); ++a) {
        const Index i = index_of(world, agents_[a]);
        observe(world, i, out.observation.row(first_row + a));
        copy_fields(world.bodies(), i, out, first_row + a);
      }
    });
    return nb::make_tuple(out.observation, out.state, out.goal, out.last_command, out.arrived,
                          out.collided);
  }

  void copy_from(std::size_t source) {
    const Simulation& original = *worlds_.at(source);
    for_each(worlds_.size(), [&](std::size_t k) {
      if (k == source) return;
      worlds_[k] = original.clone();
      layout_of_[k] = layout_of_[source];
    });
  }

  OwnedWorld clone(std::size_t k) {
    std::unique_ptr<Simulation> copy;
    for_each(1, [&](std::size_t) { copy = worlds_.at(k)->clone(); });
    return OwnedWorld(std::move(copy));
  }

 private:
  /// The goal's distance, and the cosine and sine of its bearing.
  static constexpr std::size_t goal_width = 3;
  /// The cosine and sine of the turn to the goal's heading.
  static constexpr std::size_t heading_width = 2;

  /// In parallel, and without the GIL. A small world's step takes a microsecond and a 3D one's a
  /// millisecond, so the time of this loop's last call decides how many worlds are worth a thread.
  template <class Body>
  void for_each(std::size_t count, const Body& body) {
    if (user_ != std::thread::id()) throw Error("another thread is using these worlds");
    const ThreadClaim claim(user_);
    const nb::gil_scoped_release unlocked;
    constexpr double worthwhile = 100e-6, largest_share = 16;  // s, and worlds
    double& seconds = seconds_for_a_world_[typeid(Body)];
    const auto share = static_cast<std::size_t>(
        std::fmin(seconds > 0 ? worthwhile / seconds : infinity, largest_share));
    pool_->parallel_for(count, share, [&](std::size_t begin, std::size_t end) {
      const auto began = std::chrono::steady_clock::now();
      for (std::size_t k = begin; k < end; ++k) with_plugin_exceptions([&] { body(k); });
      if (begin != 0) return;
      const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
      seconds = spent.count() / static_cast<double>(end);
    });
  }

  void measure_agents() {
    const World& first = *layouts_.at(0);
    const Index i = index_of(first, agents_.at(0));
    const ChannelRow ranges = find_reading(first, i, "ranges");
    beams_ = ranges.channel != nullptr ? ranges.channel->width : 0;
    state_size_ = first.object(i).state_size;
    command_size_ = first.object(i).command_size;
    const std::size_t width =
        beams_ + goal_width + command_size_ + (observes_heading_ ? heading_width : 0);
    if (low_.size() != width || high_.size() != width)
      throw Error("the bounds don't suit the observations");
    for (const auto& layout : layouts_) {
      for (const ObjectId id : agents_) {
        const ObjectInfo agent = layout->object(index_of(*layout, id));
        if (agent.state_size != state_size_ || agent.command_size != command_size_)
          throw Error("the agents must have the same kinematics in every layout");
      }
    }
  }

  void prepare_placements(const RandomStarts& random_starts) {
    const auto& [clearance, least_distance, most_distance, parked] = random_starts;
    rules_ = {agents_, parked, clearance, least_distance, most_distance};
    placements_.resize(layouts_.size());
    for_each(layouts_.size(), [&](std::size_t k) {
      for (const ObjectId id : rules_.parked) {
        if (layouts_[k]->index_of(id) == nobody)
          throw Error("the layouts must have the same movable objects");
      }
      placements_[k] = std::make_unique<Placement>(*layouts_[k], rules_);
    });
  }

  void check_input(std::span<const std::int64_t> chosen, std::span<const double> commands,
                   std::size_t episode_count) const {
    // Two threads would step a world that is chosen twice.
    if (std::ranges::adjacent_find(chosen, std::greater_equal()) != chosen.end())
      throw Error("the worlds must be in rising order");
    if (!chosen.empty() && (chosen.front() < 0 || chosen.back() >= std::ssize(worlds_)))
      throw Error("there is no such world");
    if (episode_count != chosen.size() ||
        commands.size() != chosen.size() * agents_.size() * command_size_)
      throw Error("each world takes an episode, and a command for each of its agents");
    if (!std::ranges::all_of(commands, [](double number) { return std::isfinite(number); }))
      throw Error("a command is not finite");
  }

  void use_layout(std::size_t k, std::size_t layout) {
    if (worlds_[k] && layout_of_[k] == layout) return;
    worlds_[k] = layouts_[layout]->clone();
    layout_of_[k] = layout;
  }

  /// With more layouts than worlds, world k draws one of k, k + count, k + 2 count and so on.
  std::size_t choose_layout(std::size_t k, std::uint64_t episode) const {
    const std::size_t count = worlds_.size(), layouts = layouts_.size();
    if (layouts <= count) return k % layouts;
    const std::size_t choices = (layouts - k + count - 1) / count;
    return k + count * (Random(derive_key(episode, "layout")).bits() % choices);
  }

  void begin_episode(std::size_t k, std::uint64_t episode) {
    const std::size_t layout = choose_layout(k, episode);
    use_layout(k, layout);
    worlds_[k]->reset({.episode = episode});
    if (!placements_.empty()) placements_[layout]->apply(*worlds_[k], Random(scramble(episode)));
  }

  void observe_ranges(const World& world, Index i, std::span<float> out) const {
    const ChannelRow ranges = find_reading(world, i, "ranges");
    if (ranges.channel == nullptr || ranges.channel->width != beams_)
      throw Error("the agents' lidars differ in size");
    ranges.channel->visit_row(ranges.row, [&](auto row) {
      std::ranges::transform(row, out.begin(), [range_max = high_.front()](auto range) {
        return std::min(range_max, std::max(0.0F, static_cast<float>(range)));
      });
    });
  }

  void observe(const World& world, Index i, std::span<float> out) const {
    if (beams_ > 0) observe_ranges(world, i, out);
    std::size_t next = beams_;
    const auto append = [&](double value) {
      out[next] = std::min(std::max(static_cast<float>(value), low_[next]), high_[next]);
      ++next;
    };
    const Bodies& b = world.bodies();
    const Vec2 to_goal = unrotate(Vec2{b.goal_x[i], b.goal_y[i]} - b.position(i), b.heading(i));
    const double distance = length(to_goal);
    append(distance);
    append(distance > 0 ? to_goal.x / distance : 1);
    append(distance > 0 ? to_goal.y / distance : 0);
    for (std::size_t k = 0; k < command_size_; ++k) append(b.last_command[k][i]);
    if (observes_heading_) {
      const Vec2 turn = direction(std::isnan(b.goal_theta[i]) ? 0 : b.goal_theta[i] - b.theta[i]);
      append(turn.x);
      append(turn.y);
    }
  }

  void copy_fields(const Bodies& b, Index i, const AgentArrays& out, std::size_t row) const {
    const std::span<double> state = out.state.row(row);
    std::ranges::copy(std::array{b.x[i], b.y[i], b.theta[i]}, state.begin());
    for (std::size_t k = pose_size; k < state_size_; ++k) state[k] = b.extra[k - pose_size][i];
    std::ranges::copy(std::array{b.goal_x[i], b.goal_y[i], b.goal_theta[i]},
                      out.goal.row(row).begin());
    for (std::size_t k = 0; k < command_size_; ++k)
      out.last_command.row(row)[k] = b.last_command[k][i];
    out.arrived.values()[row] = b.is(i, flag::arrived);
    out.collided.values()[row] = b.is(i, flag::collided);
  }

  std::shared_ptr<Simulation> pool_;
  std::vector<std::unique_ptr<const Simulation>> layouts_;
  std::vector<std::unique_ptr<Simulation>> worlds_;
  std::vector<std::size_t> layout_of_;  // each world
  std::vector<ObjectId> agents_;
  bool observes_heading_;
  std::vector<float> low_, high_;
  PlacementRules rules_;
  std::vector<std::unique_ptr<Placement>> placements_;  // by layout; none without random starts
  std::size_t beams_ = 0, state_size_ = 0, command_size_ = 0;
  std::thread::id user_;
  std::map<std::type_index, double> seconds_for_a_world_;  // in each loop
};

}  // namespace

void bind_navigation_batch(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<NavigationBatch>(module, "NavigationBatch")
      .def(nb::init<const std::vector<OwnedWorld*>&, OwnedWorld&, std::size_t,
                    std::vector<ObjectId>, const std::optional<RandomStarts>&, bool,
                    std::vector<float>, std::vector<float>>(),
           "layouts"_a, "pool"_a, "count"_a, "agents"_a, "random_starts"_a.none(),
           "observes_heading"_a, "low"_a, "high"_a)
      .def("advance", &NavigationBatch::advance)
      .def("copy_from", &NavigationBatch::copy_from)
      .def("clone", &NavigationBatch::clone);
}

}  // namespace paddock::python
