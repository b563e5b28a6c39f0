#include "geometry/collider.hpp"

#include <boost/container/small_vector.hpp>
#include <functional>
#include <numeric>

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

/// Whether the circles round two bodies' origins miss each other by more than any rounding.
bool circles_stay_apart(const Sweep& a, const Sweep& b) {
  constexpr double margin = 1e-3;  // m; ten times the least advance toward a first touch
  const auto reach = [](const Shape& shape) {
    return shape.radius + std::abs(shape.center.x) + std::abs(shape.center.y);
  };
  const Vec2 apart = b.start.position - a.start.position;
  const Vec2 nearest = separation({}, {apart, apart + b.shift - a.shift});
  const double least = reach(*a.start.shape) + reach(*b.start.shape) + margin;
  return dot(nearest, nearest) > least * least;
}

/// Whether two bodies that touch at `from` never part before the step ends.
bool stay_in_touch(const Sweep& a, const Sweep& b, double from, double travel) {
  if (!touches(a.at(1), b.at(1))) return false;
  constexpr double samples_per_radius = 16;
  const double stride =
      std::min(a.start.shape->radius, b.start.shape->radius) / samples_per_radius;  // m
  const double needed = std::ceil(travel * (1 - from) / stride);
  constexpr double most_samples = 4096;  // bodies that need more are taken to part
  for (int k = 1; k < std::min(needed, most_samples); ++k) {
    const double time = from + (1 - from) * k / needed;
    if (!touches(a.at(time), b.at(time))) return false;
  }
  return needed <= most_samples;
}

}  // namespace

double Collider::turn(Index i) const {
  if (scene_->figure(i).lever() == 0) return 0;  // turning leaves a centred disc as it is
  return wrap_angle(scene_->bodies().theta[i] - start_.theta[i]);
}

/// No point of the body has gone further than this, in m.
double Collider::travel(Index i) const {
  const Bodies& bodies = scene_->bodies();
  if (i >= bodies.moving) return 0;
  const Figure& figure = scene_->figure(i);
  return length(bodies.position(i) - Vec2{start_.x[i], start_.y[i]}) +
         std::abs(turn(i)) * figure.lever();
}

Sweep Collider::sweep(Index i, const Placed& end) const {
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
  halt_candidates_.clear();
  touches.clear();
  const Bodies& bodies = scene.bodies();
  longest_travel_ = 0;
  for (Index i = 0; i < bodies.moving; ++i) longest_travel_ = std::max(longest_travel_, travel(i));
  const std::size_t count = scene.moving().sources.size();
  workers.run(timing_, count, [&](std::size_t begin, std::size_t end) {
    find_touches_in_range(begin, end, touches);
  });
  if (!halt_candidates_.empty()) halt_in_time_order(touches);
  sort_unique(touches);
  return halts_;
}

/// Most bodies are near nothing, which is quick to see from the slots of the moving layer, so the
/// range is of those.
void Collider::find_touches_in_range(std::size_t begin, std::size_t end,
                                     std::vector<CollisionPair>& touches) {
  constexpr std::size_t chunk_size = 512;  // small enough for the stack
  std::array<Crowded, chunk_size> buffer;
  for (std::size_t first = begin; first < end; first += chunk_size) {
    const std::span<Crowded> found(buffer.data(), std::min(chunk_size, end - first));
    const std::size_t count = find_crowded(*scene_, first, longest_travel_, found);
    if (count > 0) find_touches(found.first(count), touches);
  }
}

void Collider::find_touches(std::span<const Crowded> some, std::vector<CollisionPair>& touches) {
  const Bodies& bodies = scene_->bodies();
  // Touches are gathered on the stack, to take the lock seldom. Each is paired with whether it is
  // new.
  constexpr std::size_t stack_room = 256, flush_above = 192;
  boost::container::small_vector<std::pair<CollisionPair, bool>, stack_room> found;
  const auto flush = [&] {
    const std::scoped_lock lock(mutex_);
    for (const auto& [touch, is_new] : found) {
      touches.push_back(touch);
      for (const Index i : {touch.a, touch.b}) {
        if (is_new && i < bodies.moving && bodies.is(i, halting_)) halt_candidates_.push_back(i);
      }
    }
    found.clear();
  };

  for (const Crowded crowded : some) {
    const Index i = crowded.object;
    const Placed body = scene_->placed(i);
    const double own_travel = travel(i);
    int partners = 0, heaped_partners = 0;
    const auto test = [&](Index other, const Placed& near) {
      const double both = own_travel + travel(other);
      const double distance = gap(body, near, both + 2 * touch_distance);
      const bool overlap = distance <= touch_distance;
      if (!overlap && distance > both) return true;
      bool is_new = false;
      if (both > 0 && (!overlap || halting_ != 0)) {
        const Sweep own = sweep(i, body), theirs = sweep(other, near);
        if (!overlap && circles_stay_apart(own, theirs)) return true;
        is_new = !core::touches(own.start, theirs.start) && (overlap || first_touch(own, theirs));
      }
      if (!overlap && !is_new) return true;
      found.push_back({{std::min(i, other), std::max(i, other)}, is_new});
      if (other < bodies.moving) {
        ++partners;
        return partners < most_moving_partners;
      }
      if (std::ranges::binary_search(scene_->static_scene()->overlapping, other)) ++heaped_partners;
      return heaped_partners < most_heaped_partners;
    };
    const Vec2 center = body.to_world(body.shape->center);
    if (crowded.by_fixed)
      scene_->visit_fixed(center, body.shape->radius + own_travel, filter_for(i), test);
    // Of two bodies that met, at least the faster reaches the other like this.
    if (crowded.by_moving)
      scene_->visit_moving(center, body.shape->radius + 2 * own_travel, filter_for(i), test);
    if (found.size() > flush_above) flush();
  }
  if (!found.empty()) flush();
}

void Collider::find_fastest() {
  constexpr std::size_t most_fastest = 16;
  constexpr double far_in_radii = 16;  // a search that reaches no further than this is cheap anyway
  const Bodies& bodies = scene_->bodies();
  fastest_.clear();
  usual_travel_ = longest_travel_;
  if (bodies.moving <= most_fastest ||
      longest_travel_ < far_in_radii * bodies.radius[halt_candidates_[0]])
    return;
  fastest_.resize(bodies.moving);
  std::iota(fastest_.begin(), fastest_.end(), 0);
  std::ranges::partial_sort(fastest_, fastest_.begin() + most_fastest + 1, std::greater(),
                            [&](Index i) { return travel(i); });
  usual_travel_ = travel(fastest_[most_fastest]);
  fastest_.resize(most_fastest);
  std::erase_if(fastest_, [&](Index i) { return travel(i) == usual_travel_; });
}

/// It may visit a body twice.
void Collider::visit_along_path(Index i, Scene::Visitor visit) const {
  const Placed body = scene_->placed(i);
  const Vec2 center = body.to_world(body.shape->center);
  const Filter filter = filter_for(i);
  scene_->visit_fixed(center, body.shape->radius + travel(i), filter, visit);
  scene_->visit_moving(center, body.shape->radius + travel(i) + usual_travel_, filter, visit);
  for (const Index other : fastest_) {
    if (other != i && !scene_->bodies().is(other, filter.skip)) visit(other, scene_->placed(other));
  }
}

/// The body's first touch, unless everything that it meets stays in touch to the end of the step.
std::optional<Collider::Impact> Collider::passes_through(Index i) const {
  if (halt_times_[i] < 1) return std::nullopt;
  const Sweep own = sweep(i, scene_->placed(i));
  Impact first{infinity, i, nobody};
  bool passes = false;
  visit_along_path(i, [&](Index other, const Placed& near) {
    const Sweep theirs = sweep(other, near);
    if (core::touches(own.start, theirs.start)) return true;
    if (const std::optional<double> time = first_touch(own, theirs)) {
      first = std::min(first, {*time, i, other});
      passes = passes || !stay_in_touch(own, theirs, *time, travel(i) + travel(other));
    }
    return true;
  });
  return passes && first.time < 1 ? std::optional(first) : std::nullopt;
}

// A halted body stands in the way of others, and leaves the rest of its own path free.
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
  sort_unique(halt_candidates_);
  find_fastest();
  for (const Index i : halt_candidates_) consider(i);

  while (!queue_.empty()) {
    std::pop_heap(queue_.begin(), queue_.end(), std::greater());
    const Impact impact = queue_.back();
    queue_.pop_back();
    if (passes_through(impact.object) != impact) continue;  // an earlier halt has changed it
    const std::size_t first_new = halts_.size();
    for (const Index i : {impact.object, impact.other}) {
      if (!can_halt(i)) continue;
      halt_times_[i] = impact.time;
      const Vec2 position = sweep(i, scene_->placed(i)).at(1).position;
      const double theta =
          start_.theta[i] + impact.time * wrap_angle(bodies.theta[i] - start_.theta[i]);
      halts_.push_back({i, {position.x, position.y, theta}});
    }
    for (std::size_t k = first_new; k < halts_.size(); ++k) {
      visit_along_path(halts_[k].object, [&](Index other, const Placed&) {
        if (can_halt(other)) consider(other);
        return true;
      });
    }
  }
  if (!halts_.empty()) retest(touches);
}

/// Replaces the touches of the halted bodies by those on their shortened paths.
void Collider::retest(std::vector<CollisionPair>& touches) const {
  const auto halted = [&](Index i) { return i < halt_times_.size() && halt_times_[i] < 1; };
  std::erase_if(touches,
                [&](const CollisionPair& touch) { return halted(touch.a) || halted(touch.b); });
  for (const Halt& halt : halts_) {
    const Index i = halt.object;
    const Sweep own = sweep(i, scene_->placed(i));
    visit_along_path(i, [&](Index other, const Placed& near) {
      const Sweep theirs = sweep(other, near);
      const double met = std::min(halt_times_[i], halted(other) ? halt_times_[other] : 1.0);
      const auto met_on_path = [&] {
        if (core::touches(own.start, theirs.start)) return false;
        return core::touches(own.at(met), theirs.at(met)) || first_touch(own, theirs).has_value();
      };
      if (core::touches(own.at(1), theirs.at(1)) || met_on_path())
        touches.push_back({std::min(i, other), std::max(i, other)});
      return true;
    });
  }
}

}  // namespace paddock::core
