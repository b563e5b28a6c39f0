// Many copies of a world, in which some robots are to reach their goals.
#include "placement.hpp"
#include "world.hpp"

namespace paddock::python {
namespace {

/// The clearance, the least and the greatest distance to the goal, and the parked objects.
using RandomStarts = std::tuple<double, double, double, std::vector<ObjectId>>;

class Arena {
 public:
  /// The copies take turns among the `layouts`, which nothing else may use from now on. `pool` is
  /// any world with the threads to use.
  Arena(const std::vector<Handle*>& layouts, Handle& pool, std::size_t count,
        std::vector<ObjectId> agents, const std::optional<RandomStarts>& random_starts,
        bool observes_heading)
      : pool_(pool.share()),
        worlds_(count),
        layout_of_(count),
        agents_(std::move(agents)),
        observes_heading_(observes_heading) {
    for (const Handle* layout : layouts) layouts_.push_back(layout->share());
    const World& first = *layouts_.at(0);
    const Index i = index_of(first, to_number(agents_.at(0)));
    const Reading ranges = find_reading(first, i, "ranges");
    beams_ = ranges.channel != nullptr ? ranges.channel->width : 0;
    state_size_ = first.object(i).state_size;
    command_size_ = first.object(i).command_size;
    for_each(count, [&](std::size_t k) { use_layout(k, k % layouts_.size()); });

    if (!random_starts) return;
    const auto& [clearance, least_distance, most_distance, parked] = *random_starts;
    rules_ = {agents_, parked, clearance, least_distance, most_distance};
    placements_.resize(layouts_.size());
    for_each(layouts_.size(), [&](std::size_t k) {
      placements_[k] = std::make_unique<Placement>(*layouts_[k], rules_);
    });
  }
  Arena(const Arena&) = delete;

  /// Steps each of the `chosen` worlds or, where its episode is not 0, begins that one. Gives a row
  /// of observations and one of facts (state, goal, command, arrived, crashed) for each agent.
  nb::tuple advance(const Ids& chosen, const Given<double>& actions,
                    const Given<std::uint64_t>& episodes, const Given<float>& low,
                    const Given<float>& high) {
    const std::size_t count = chosen.size(), rows = count * agents_.size(),
                      width = beams_ + 3 + command_size_ + (observes_heading_ ? 2 : 0),
                      fact_count = state_size_ + 3 + command_size_ + 2;
    if (actions.size() != rows * command_size_ || episodes.size() != count || low.size() != width ||
        high.size() != width)
      throw Error("the arrays don't suit these worlds");
    Array<float> observations({rows, width});
    Array<double> facts({rows, fact_count});
    const Table<const double> commands{actions.data(), rows, command_size_, command_size_};
    const Table<float> seen{observations.data(), rows, width, width};
    const Table<double> known{facts.data(), rows, fact_count, fact_count};
    for_each(count, [&](std::size_t k) {
      const auto place = static_cast<std::size_t>(chosen.data()[k]);
      if (place >= worlds_.size()) throw Error("there is no such world");
      const std::uint64_t episode = episodes.data()[k];
      if (episode != 0) begin(place, episode);
      Simulation& world = *worlds_[place];
      const std::size_t first_row = k * agents_.size();
      if (episode == 0) {
        for (std::size_t a = 0; a < agents_.size(); ++a)
          world.post({Request::Kind::drive, agents_[a], commands[first_row + a]});
        world.step();
      }
      for (std::size_t a = 0; a < agents_.size(); ++a) {
        const std::span<float> row = seen[first_row + a];
        observe(world, index_of(world, to_number(agents_[a])), row, known[first_row + a],
                high.data()[0]);
        for (std::size_t c = beams_; c < width; ++c)
          row[c] = std::min(std::max(row[c], low.data()[c]), high.data()[c]);
      }
    });
    return nb::make_tuple(observations, facts);
  }

  void copy_from(std::size_t source) {
    const Simulation& original = *worlds_.at(source);
    for_each(worlds_.size(), [&](std::size_t k) {
      if (k == source) return;
      worlds_[k] = original.clone();
      layout_of_[k] = layout_of_[source];
    });
  }

  Handle clone(std::size_t k) {
    std::unique_ptr<Simulation> copy;
    for_each(1, [&](std::size_t) { copy = worlds_.at(k)->clone(); });
    return Handle(std::move(copy));
  }

 private:
  template <class Body>
  void for_each(std::size_t count, const Body& body) {
    if (std::exchange(busy_, true)) throw Error("another thread is using these worlds");
    const std::unique_ptr<bool, void (*)(bool*)> idle(&busy_, [](bool* busy) { *busy = false; });
    const nb::gil_scoped_release unlocked;
    pool_->parallel_for(count, 16, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) relaying_errors([&] { body(k); });
    });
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

  void begin(std::size_t k, std::uint64_t episode) {
    const std::size_t layout = choose_layout(k, episode);
    use_layout(k, layout);
    worlds_[k]->reset({.episode = episode});
    if (!placements_.empty()) placements_[layout]->apply(*worlds_[k], Random(scramble(episode)));
  }

  void observe(const World& world, Index i, std::span<float> seen, std::span<double> facts,
               float reach) const {
    const Bodies& b = world.bodies();
    if (beams_ > 0) {
      const Reading ranges = find_reading(world, i, "ranges");
      if (ranges.channel == nullptr || ranges.channel->width != beams_)
        throw Error("the agents' lidars differ in size");
      ranges.channel->visit_row(ranges.row, [&](auto row) {
        std::ranges::transform(row, seen.begin(), [reach](auto range) {
          return std::min(reach, std::max(0.0F, static_cast<float>(range)));
        });
      });
    }
    const Vec2 way = unrotate(Vec2{b.goal_x[i], b.goal_y[i]} - b.position(i), b.heading(i));
    const double distance = length(way);
    auto out = seen.begin() + static_cast<std::ptrdiff_t>(beams_);
    for (const double value :
         {distance, distance > 0 ? way.x / distance : 1, distance > 0 ? way.y / distance : 0})
      *out++ = static_cast<float>(value);

    auto fact = facts.begin();
    for (const double value : {b.x[i], b.y[i], b.theta[i]}) *fact++ = value;
    for (std::size_t k = 3; k < state_size_; ++k) *fact++ = b.extra[k - 3][i];
    for (const double value : {b.goal_x[i], b.goal_y[i], b.goal_theta[i]}) *fact++ = value;
    for (std::size_t k = 0; k < command_size_; ++k) {
      *fact++ = b.last_command[k][i];
      *out++ = static_cast<float>(b.last_command[k][i]);
    }
    if (observes_heading_) {
      const Vec2 turn = direction(std::isnan(b.goal_theta[i]) ? 0 : b.goal_theta[i] - b.theta[i]);
      for (const double value : {turn.x, turn.y}) *out++ = static_cast<float>(value);
    }
    for (const Flags bit : {flag::arrived, flag::collided}) *fact++ = b.is(i, bit) ? 1 : 0;
  }

  std::shared_ptr<Simulation> pool_;
  std::vector<std::shared_ptr<const Simulation>> layouts_;
  std::vector<std::unique_ptr<Simulation>> worlds_;
  std::vector<std::size_t> layout_of_;  // each world
  std::vector<ObjectId> agents_;
  bool observes_heading_;
  PlacementRules rules_;
  std::vector<std::unique_ptr<Placement>> placements_;  // by layout; none without random starts
  std::size_t beams_, state_size_, command_size_;
  bool busy_ = false;
};

}  // namespace

void bind_arena(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Arena>(module, "Arena")
      .def(nb::init<const std::vector<Handle*>&, Handle&, std::size_t, std::vector<ObjectId>,
                    const std::optional<RandomStarts>&, bool>(),
           "layouts"_a, "pool"_a, "count"_a, "agents"_a, "random_starts"_a.none(),
           "observes_heading"_a)
      .def("advance", &Arena::advance)
      .def("copy_from", &Arena::copy_from)
      .def("clone", &Arena::clone);
}

}  // namespace paddock::python
