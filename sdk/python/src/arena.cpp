// Many copies of a world, in which some robots are to reach their goals.
#include "world.hpp"

namespace paddock::python {
namespace {

/// Where an episode begins and ends.
struct Placement {
  bool random;
  double clearance, least_distance, most_distance;  // m
};

class Arena {
 public:
  /// The copies take turns among the `sources`. `pool` is any world with the threads to use.
  Arena(const Arena&) = delete;
  Arena(const std::vector<Handle*>& sources, Handle& pool, std::size_t count,
        std::vector<ObjectId> agents, std::tuple<bool, double, double, double> placement)
      : pool_(pool.share()),
        worlds_(count),
        agents_(std::move(agents)),
        placement_{std::get<0>(placement), std::get<1>(placement), std::get<2>(placement),
                   std::get<3>(placement)} {
    for (std::size_t k = 0; k < count; ++k)
      worlds_[k] =
          sources.at(k % sources.size())->get([](Simulation& world) { return world.clone(); });
    const World& first = *worlds_.at(0);
    const Index i = index_of(first, agents_.at(0));
    const Reading ranges = find_reading(first, i, "ranges");
    beams_ = ranges.channel != nullptr ? ranges.channel->width : 0;
    state_size_ = first.object(i).state_size;
    command_size_ = first.object(i).command_size;
  }

  /// Steps each of the `chosen` worlds or, where its episode is not 0, begins that one. Gives a row
  /// of observations and one of facts (state, goal, command, arrived, crashed) for each agent.
  nb::tuple advance(const Ids& chosen, const Given<double>& actions,
                    const Given<std::uint64_t>& episodes, const Given<float>& low,
                    const Given<float>& high) {
    const std::size_t count = chosen.size(), rows = count * agents_.size(),
                      width = beams_ + 3 + command_size_,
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
      Simulation& world = *worlds_.at(static_cast<std::size_t>(chosen.data()[k]));
      const std::size_t first_row = k * agents_.size();
      if (const std::uint64_t episode = episodes.data()[k]; episode != 0) {
        begin(world, episode);
      } else {
        for (std::size_t a = 0; a < agents_.size(); ++a)
          world.post({Request::Kind::drive, agents_[a], commands[first_row + a]});
        world.step();
      }
      for (std::size_t a = 0; a < agents_.size(); ++a) {
        const std::span<float> row = seen[first_row + a];
        observe(world, index_of(world, agents_[a]), row, known[first_row + a], high.data()[0]);
        for (std::size_t c = beams_; c < width; ++c)
          row[c] = std::min(std::max(row[c], low.data()[c]), high.data()[c]);
      }
    });
    return nb::make_tuple(observations, facts);
  }

  void copy_from(std::size_t source) {
    const Simulation& original = *worlds_.at(source);
    for_each(worlds_.size(), [&](std::size_t k) {
      if (k != source) worlds_[k] = original.clone();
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

  void begin(Simulation& world, std::uint64_t episode) const {
    world.reset({.episode = episode});
    if (!placement_.random) return;
    Random random(scramble(episode));
    std::vector<Pose> starts, goals;
    for (const ObjectId id : agents_) {
      place(world, index_of(world, id), random, starts, goals);
      world.post({Request::Kind::teleport, id,
                  std::array{starts.back().x, starts.back().y, starts.back().theta}});
      world.post({Request::Kind::set_goals, id,
                  std::array{goals.back().x, goals.back().y, goals.back().theta}});
    }
    world.refresh();
  }

  /// Adds a start and a goal at which the robot can turn freely, apart from those so far.
  void place(const World& world, Index i, Random& random, std::vector<Pose>& starts,
             std::vector<Pose>& goals) const {
    const Shape& shape = world.geometry().shape(i);
    const double reach = length(shape.center) + shape.radius + placement_.clearance;
    const Vec2 origin, low = world.extent().low + Vec2{reach, reach},
                       high = world.extent().high - Vec2{reach, reach};
    const Part disc{.points = {&origin, 1}, .radius = reach};
    const auto is_open = [&](Vec2 at, std::span<const Pose> taken, Flags skip) {
      return at.x >= low.x && at.y >= low.y && at.x <= high.x && at.y <= high.y &&
             std::ranges::none_of(
                 taken, [&](Pose other) { return length(other.position() - at) < 2 * reach; }) &&
             world.geometry().is_free({{&disc, 1}, {}, reach}, {at.x, at.y}, {i, skip});
    };
    const double least = std::max(placement_.least_distance, 2 * world.bodies().goal_threshold[i]),
                 most = std::min(placement_.most_distance, length(high - low));
    for (int tries = 0; tries < 100'000 && least <= most; ++tries) {
      const Vec2 start{random.uniform(low.x, high.x), random.uniform(low.y, high.y)};
      const double distance = std::sqrt(random.uniform(least * least, most * most));
      const Vec2 goal = start + distance * direction(random.uniform(-pi, pi));
      if (!is_open(goal, goals, flag::unobstructed | flag::mobile) ||
          !is_open(start, starts, flag::unobstructed))
        continue;
      starts.push_back({start.x, start.y, random.uniform(-pi, pi)});
      goals.push_back({goal.x, goal.y, std::nan("")});
      return;
    }
    throw Error(
        "there is no room for a random start and goal; lower 'clearance' or change "
        "'goal_distance'");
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
    for (std::size_t k = 0; k < command_size_; ++k)
      *out++ = static_cast<float>(*fact++ = b.velocity[k][i]);
    for (const Flags bit : {flag::arrived, flag::collided}) *fact++ = b.is(i, bit) ? 1 : 0;
  }

  std::shared_ptr<Simulation> pool_;
  std::vector<std::unique_ptr<Simulation>> worlds_;
  std::vector<ObjectId> agents_;
  Placement placement_;
  std::size_t beams_, state_size_, command_size_;
  bool busy_ = false;
};

}  // namespace

void bind_arena(nb::module_& module) {
  nb::class_<Arena>(module, "Arena")
      .def(nb::init<const std::vector<Handle*>&, Handle&, std::size_t, std::vector<ObjectId>,
                    std::tuple<bool, double, double, double>>())
      .def("advance", &Arena::advance)
      .def("copy_from", &Arena::copy_from)
      .def("clone", &Arena::clone);
}

}  // namespace paddock::python
