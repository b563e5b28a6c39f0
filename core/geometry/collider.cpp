#include "geometry/collider.hpp"

#include <boost/container/small_vector.hpp>
#include <functional>
#include <numeric>

#include "geometry/nearby.hpp"

namespace paddock::core {
namespace {

// A heap of n bodies has n squared pairs. Each body reports this many, which is enough to flag all.
constexpr int most_moving_partners = 16;
// The same for a heap of what never moves, which is flagged already. A large robot may well touch
// dozens of posts in a row.
constexpr int most_heaped_partners = 256;

template <class T>
void sort_unique(std::vector<T>& items) {
  if (items.size() < 2) return;
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// Whether two bodies that touch at `from` never part before the step ends.
bool stay_in_touch(const Journey& a, const Journey& b, double from, double travel) {
  if (!touches(a.at(1), b.at(1))) return false;
  const double stride = std::min(a.start.shape->radius, b.start.shape->radius) / 16;  // m
  const double needed = std::ceil(travel * (1 - from) / stride);
  constexpr double most_samples = 4096;
  for (int k = 1; k < std::min(needed, most_samples); ++k) {
    const double time = from + (1 - from) * k / needed;
    if (!touches(a.at(time), b.at(time))) return false;
  }
  return needed <= most_samples;
}

}  // namespace

double Collider::turn(Index i) const {
  return scene_->figure(i).lever() == 0 ? 0
                                        : wrap_angle(scene_->bodies().theta[i] - start_.theta[i]);
}

/// No point of the body has gone further than this, in m.
double Collider::travel(Index i) const {
  const Bodies& bodies = scene_->bodies();
  if (i >= bodies.moving) return 0;
  const Figure& figure = scene_->figure(i);
  return length(bodies.position(i) - Vec2{start_.x[i], start_.y[i]}) +
         std::abs(turn(i)) * figure.lever();
}

Journey Collider::journey(Index i, const Placed& end) const {
  if (i >= scene_->bodies().moving) return {end};
  const Vec2 start{start_.x[i], start_.y[i]};
  const double angle = turn(i);
  return {end.moved_to(start, angle == 0 ? end.heading : direction(start_.theta[i])),
          end.position - start, angle, halt_times_[i]};
}

std::span<const Collider::Halt> Collider::find(const Scene& scene, Start start, Flags halting,
                                               Flags passing, ThreadPool& workers,
                                               std::vector<CollisionPair>& touches) {
  scene_ = &scene;
  start_ = start;
  halting_ = halting;
  passing_ = passing;
  for (const Halt& halt : halts_) halt_times_[halt.object] = 1;
  halts_.clear();
  halt_times_.resize(scene.bodies().moving, 1);
  suspects_.clear();
  touches.clear();
  const Bodies& bodies = scene.bodies();
  longest_travel_ = 0;
  for (Index i = 0; i < bodies.moving; ++i) longest_travel_ = std::max(longest_travel_, travel(i));
  // Most bodies are near nothing, which is quick to see; but one may be deep inside a map.
  const Layer &moving = scene.moving(), &fixed = scene.static_scene()->layer;
  const bool has_cells = !scene.grid().cells.empty();
  workers.run(pace_, has_cells ? bodies.moving : moving.sources.size(),
              [&](std::size_t begin, std::size_t end) {
                for (std::array<Index, 512> some; begin < end; begin += some.size()) {
                  std::span<Index> part(some.data(), std::min(some.size(), end - begin));
                  if (has_cells) std::iota(part.begin(), part.end(), begin);
                  else part = part.first(find_crowded(moving, fixed, begin, longest_travel_, part));
                  if (!part.empty()) find_touches(part, touches);
                }
              });
  if (!suspects_.empty()) halt_in_time_order(touches);
  sort_unique(touches);
  return halts_;
}

void Collider::find_touches(std::span<const Index> some, std::vector<CollisionPair>& touches) {
  const Bodies& bodies = scene_->bodies();
  boost::container::small_vector<std::pair<CollisionPair, bool>, 256> found;
  const auto hand_in = [&] {
    const std::scoped_lock lock(mutex_);
    for (const auto& [touch, fresh] : found) {
      touches.push_back(touch);
      for (const Index i : {touch.a, touch.b}) {
        if (fresh && i < bodies.moving && bodies.is(i, halting_)) suspects_.push_back(i);
      }
    }
    found.clear();
  };

  for (const Index i : some) {
    if (bodies.is(i, flag::unobstructed)) continue;
    const Placed body = scene_->placed(i);
    const double own_travel = travel(i);
    int partners = 0, heaped_partners = 0;
    const auto test = [&](Index other, const Placed& near) {
      const double both = own_travel + travel(other);
      const double distance = gap(body, near, both + 2 * touch_distance);
      const bool overlap = distance <= touch_distance;
      if (!overlap && distance > both) return true;
      bool fresh = false;
      if (both > 0 && (!overlap || halting_ != 0)) {
        const Journey own = journey(i, body), theirs = journey(other, near);
        fresh = !core::touches(own.start, theirs.start) && (overlap || first_touch(own, theirs));
      }
      if (!overlap && !fresh) return true;
      found.push_back({{std::min(i, other), std::max(i, other)}, fresh});
      if (other < bodies.moving) {
        ++partners;
        return partners < most_moving_partners;
      }
      if (std::ranges::binary_search(scene_->static_scene()->overlapping, other)) ++heaped_partners;
      return heaped_partners < most_heaped_partners;
    };
    const Vec2 center = body.to_world(body.shape->center);
    scene_->visit_fixed(center, body.shape->radius + own_travel, filter_for(i), test);
    // Of two bodies that met, at least the faster reaches the other like this.
    if (bodies.moving > 1)
      scene_->visit_moving(center, body.shape->radius + 2 * own_travel, filter_for(i), test);
    if (found.size() > 192) hand_in();
  }
  if (!found.empty()) hand_in();
}

void Collider::find_swift() {
  constexpr std::size_t most_swift = 16;
  constexpr double far_in_radii = 16;
  const Bodies& bodies = scene_->bodies();
  swift_.clear();
  usual_travel_ = longest_travel_;
  if (bodies.moving <= most_swift || longest_travel_ < far_in_radii * bodies.radius[suspects_[0]])
    return;
  swift_.resize(bodies.moving);
  std::iota(swift_.begin(), swift_.end(), 0);
  std::ranges::partial_sort(swift_, swift_.begin() + most_swift + 1, std::greater(),
                            [&](Index i) { return travel(i); });
  usual_travel_ = travel(swift_[most_swift]);
  swift_.resize(most_swift);
  std::erase_if(swift_, [&](Index i) { return travel(i) == usual_travel_; });
}

/// It may visit a body twice.
void Collider::visit_along_way(Index i, Scene::Visitor visit) const {
  const Placed body = scene_->placed(i);
  const Vec2 center = body.to_world(body.shape->center);
  const Filter filter = filter_for(i);
  scene_->visit_fixed(center, body.shape->radius + travel(i), filter, visit);
  scene_->visit_moving(center, body.shape->radius + travel(i) + usual_travel_, filter, visit);
  for (const Index other : swift_) {
    if (other != i && !scene_->bodies().is(other, filter.skip)) visit(other, scene_->placed(other));
  }
}

/// The body's first touch, unless everything that it meets stays in touch to the end of the step.
std::optional<Collider::Impact> Collider::passes_through(Index i) const {
  if (halt_times_[i] < 1) return std::nullopt;
  const Journey own = journey(i, scene_->placed(i));
  Impact first{infinity, i, nobody};
  bool passes = false;
  visit_along_way(i, [&](Index other, const Placed& near) {
    const Journey theirs = journey(other, near);
    if (core::touches(own.start, theirs.start)) return true;
    if (const std::optional<double> time = first_touch(own, theirs)) {
      first = std::min(first, {*time, i, other});
      passes = passes || !stay_in_touch(own, theirs, *time, travel(i) + travel(other));
    }
    return true;
  });
  return passes && first.time < 1 ? std::optional(first) : std::nullopt;
}

// A halted body stands in the way of others, and leaves the rest of its own way free.
void Collider::halt_in_time_order(std::vector<CollisionPair>& touches) {
  const Bodies& bodies = scene_->bodies();
  const auto can_halt = [&](Index i) {
    return i < bodies.moving && bodies.is(i, halting_) && halt_times_[i] == 1;
  };
  const auto consider = [&](Index i) {
    if (const std::optional<Impact> impact = passes_through(i)) {
      queue_.push_back(*impact);
      std::push_heap(queue_.begin(), queue_.end(), std::greater());
    }
  };
  sort_unique(suspects_);
  find_swift();
  for (const Index i : suspects_) consider(i);

  while (!queue_.empty()) {
    std::pop_heap(queue_.begin(), queue_.end(), std::greater());
    const Impact impact = queue_.back();
    queue_.pop_back();
    if (passes_through(impact.object) != impact) continue;  // an earlier halt has changed it
    const std::size_t first_new = halts_.size();
    for (const Index i : {impact.object, impact.other}) {
      if (!can_halt(i)) continue;
      halt_times_[i] = impact.time;
      const Vec2 position = journey(i, scene_->placed(i)).at(1).position;
      const double theta =
          start_.theta[i] + impact.time * wrap_angle(bodies.theta[i] - start_.theta[i]);
      halts_.push_back({i, {position.x, position.y, theta}});
    }
    for (std::size_t k = first_new; k < halts_.size(); ++k) {
      visit_along_way(halts_[k].object, [&](Index other, const Placed&) {
        if (can_halt(other)) consider(other);
        return true;
      });
    }
  }
  if (!halts_.empty()) retest(touches);
}

/// Replaces the touches of the halted bodies by those on their shortened ways.
void Collider::retest(std::vector<CollisionPair>& touches) const {
  const auto halted = [&](Index i) { return i < halt_times_.size() && halt_times_[i] < 1; };
  std::erase_if(touches,
                [&](const CollisionPair& touch) { return halted(touch.a) || halted(touch.b); });
  for (const Halt& halt : halts_) {
    const Index i = halt.object;
    const Journey own = journey(i, scene_->placed(i));
    visit_along_way(i, [&](Index other, const Placed& near) {
      const Journey theirs = journey(other, near);
      const double met = std::min(halt_times_[i], halted(other) ? halt_times_[other] : 1.0);
      if (core::touches(own.at(1), theirs.at(1)) ||
          (!core::touches(own.start, theirs.start) &&
           (core::touches(own.at(met), theirs.at(met)) || first_touch(own, theirs)))) {
        touches.push_back({std::min(i, other), std::max(i, other)});
      }
      return true;
    });
  }
}

}  // namespace paddock::core
