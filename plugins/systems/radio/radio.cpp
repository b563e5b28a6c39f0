// Each robot's last few broadcasts lie in a ring. Who hears one is worked out when they ask, so no
// list of links is ever built.
#include <algorithm>
#include <paddock/radio.hpp>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

class RadioSystem final : public Radio {
 public:
  double comm_radius = infinity, loss = 0;
  int delay = 0, size = 8;
  bool walls_block = false, show_links = false;
  Color color = {0.34F, 0.71F, 0.91F, 0.6F};

  static constexpr std::array params{
      param<&RadioSystem::comm_radius>(
          "comm_radius",
          "Maximum distance between the positions of two robots that can communicate")
          .in("m")
          .at_least(0)
          .or_infinite(),
      param<&RadioSystem::loss>("loss", "Probability that a robot misses a message").between(0, 1),
      param<&RadioSystem::delay>(
          "delay", "Extra steps that a message takes to arrive, in addition to the usual one step")
          .between(0, 10'000),
      param<&RadioSystem::walls_block>(
          "walls_block",
          "Static obstacles and walls block messages, so a link needs a line of sight"),
      param<&RadioSystem::size>("size", "Maximum number of values in a message").between(1, 4096),
      param<&RadioSystem::show_links>("show_links",
                                      "Draw the links between robots that can communicate"),
      param<&RadioSystem::color>("color", "Colour of the links")};

  void build(Setup& setup) {
    world_ = &setup.world();
    ring_ = setup.state<double>("broadcasts", slots() * slot_size());
    setup.offer<Radio>(*this);
  }

  std::size_t capacity() const noexcept override { return static_cast<std::size_t>(size); }

  void send(Index robot, std::span<const double> values) const noexcept override {
    const std::uint64_t step = world_->clock().step;
    const std::span<double> slot = slot_of(robot, step);
    values = values.first(std::min(values.size(), capacity()));
    slot[stamp] = static_cast<double>(step + 1);
    slot[value_count] = static_cast<double>(values.size());
    std::ranges::copy(values, slot.begin() + header_size);
  }

  void receive(Index robot, FunctionRef<void(const Message&)> visit) const noexcept override {
    const Clock& clock = world_->clock();
    const std::uint64_t age = slots() - 1;
    if (clock.step < age) return;
    const std::uint64_t key = loss > 0 ? world_->random(robot, "radio").bits() : 0;
    const std::size_t place = (clock.step - age) % slots() * slot_size();
    neighbors(robot, [&](Index other) {
      const std::span<const double> slot = ring_[other].subspan(place, slot_size());
      const ObjectId sender = world_->bodies().id[other];
      if (slot[stamp] != static_cast<double>(clock.step - age + 1)) return;  // it sent nothing then
      const bool is_lost = loss > 0 && Random(derive_key(key, to_number(sender))).uniform() < loss;
      if (is_lost) return;
      // A state file may hold any count, even NaN.
      const double count = std::fmin(std::fmax(slot[value_count], 0), size);
      visit({sender, static_cast<double>(age) * clock.dt,
             slot.subspan(header_size, static_cast<std::size_t>(count))});
    });
  }

  void neighbors(Index robot, FunctionRef<void(Index)> visit) const noexcept override {
    const Bodies& bodies = world_->bodies();
    const Vec2 at = bodies.position(robot);
    const auto consider = [&](Index other) {
      if (other == robot || !bodies.is(other, flag::robot)) return;
      if (length(bodies.position(other) - at) > comm_radius) return;
      if (walls_block && !is_in_sight(std::min(robot, other), std::max(robot, other))) return;
      visit(other);
    };
    constexpr double beyond_any_world = 1e9;  // m
    if (comm_radius > beyond_any_world) {
      for (const Index other : world_->in_id_order()) consider(other);
      return;
    }
    thread_local std::vector<Index> near;  // a stack, as `visit` may call this again
    thread_local std::vector<float> squares;
    const std::size_t first = near.size();
    const auto gather = [&](std::size_t expected) {
      near.resize(first + expected + Geometry::gather_spare);
      squares.resize(expected + Geometry::gather_spare);
      return world_->geometry().gather(at, comm_radius + off_center_, {robot, flag::obstacle},
                                       std::span(near).subspan(first), squares);
    };
    const std::size_t oldest = (world_->clock().step + 1) % slots() * slot_size();
    constexpr std::size_t usual_count = 48;
    std::size_t count = gather(usual_count);
    if (count > usual_count) count = gather(count);
    const std::size_t end = first + count;
    near.resize(end);
    // In a large fleet these lie far apart in memory, so all are fetched at once.
    for (const Index other : std::span(near).subspan(first)) {
      for (const void* field : std::initializer_list<const void*>{
               &bodies.x[other], &bodies.y[other], &bodies.id[other], &bodies.flags[other],
               &ring_[other][oldest], &ring_[other][oldest + slot_size() / 2]})
        __builtin_prefetch(field);
    }
    std::sort(near.begin() + static_cast<std::ptrdiff_t>(first), near.end(),
              [&](Index a, Index b) { return bodies.id[a] < bodies.id[b]; });
    for (std::size_t k = first; k < end; ++k) consider(near[k]);
    near.resize(first);
  }

  void reset(World& world) { objects_changed(world); }
  void objects_changed(World& world) {
    off_center_ = 0;
    for (Index i = 0; i < world.bodies().size; ++i) {
      const Shape& shape = world.geometry().shape(i);
      if (world.bodies().is(i, flag::robot))
        off_center_ = std::max(off_center_, length(shape.center) - shape.radius);
    }
  }

  void render(const World& world, Frame& frame) const {
    const Bodies& bodies = world.bodies();
    std::vector<Vec2> ends;
    constexpr std::size_t most_ends = 400'000;  // a dense fleet has too many links to draw
    for (Index i = 0; show_links && i < bodies.size && ends.size() < most_ends; ++i) {
      if (!bodies.is(i, flag::robot)) continue;
      neighbors(i, [&](Index other) {
        if (other > i) ends.insert(ends.end(), {bodies.position(i), bodies.position(other)});
      });
    }
    frame.add(
        {Primitive::Form::segments, {.line = color, .line_width = 0.7F, .layer = 0.6F}, ends});
  }

 private:
  /// What comes before a message's values.
  enum Header : std::uint8_t {
    stamp,  // one more than the step in which it was sent, so that 0 means never
    value_count,
    header_size
  };

  /// Of a robot's ring: one for each step of a message's way, and one for what it sends now.
  std::size_t slots() const { return static_cast<std::size_t>(delay) + 2; }
  std::size_t slot_size() const { return header_size + capacity(); }
  std::span<double> slot_of(Index robot, std::uint64_t step) const {
    return ring_[robot].subspan(step % slots() * slot_size(), slot_size());
  }

  bool is_in_sight(Index a, Index b) const {
    const Bodies& bodies = world_->bodies();
    const Filter only_static{.skip = flag::unobstructed | flag::mobile | flag::robot};
    const Hit hit =
        world_->geometry().sweep(point_shape, bodies.pose(a), bodies.pose(b), only_static);
    return hit.object == nobody;
  }

  const World* world_ = nullptr;
  Channel<double> ring_;
  double off_center_ = 0;  // the most that a robot's position lies outside its enclosing circle
};

}  // namespace

PADDOCK_EXPORT(paddock::system<RadioSystem>("radio",
                                            "Carries messages between robots that are in range"))
