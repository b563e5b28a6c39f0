#include "model/placement.hpp"

#include <unordered_map>

#include "geometry/scene.hpp"

namespace paddock::core {
namespace {

/// Items filed by position, one at a time.
template <class T>
class PointGrid {
 public:
  explicit PointGrid(double reach) : cell_(std::max(reach, 1e-6)) {}

  void add(Vec2 point, T item) { cells_[key(point, 0, 0)].push_back(item); }

  /// Whether `test` holds for an item, trying at least all those within reach.
  template <class Test>
  bool any_near(Vec2 point, const Test& test) const {
    for (const int i : {0, -1, 1}) {
      for (const int j : {0, -1, 1}) {
        const auto cell = cells_.find(key(point, i, j));
        if (cell != cells_.end() && std::ranges::any_of(cell->second, test)) return true;
      }
    }
    return false;
  }

 private:
  std::uint64_t key(Vec2 point, int i, int j) const {
    const auto place = [&](double coordinate, int step) {
      return static_cast<std::uint64_t>(std::llround(coordinate / cell_) + step);
    };
    return place(point.x, i) * 0x9E37'79B9'7F4A'7C15 + place(point.y, j);
  }

  double cell_;
  std::unordered_map<std::uint64_t, std::vector<T>> cells_;
};

/// Keeps the points of one entry `min_distance` apart.
class Spacing {
 public:
  explicit Spacing(double distance) : distance_(distance), points_(distance) {}

  bool allows(Vec2 point) const {
    return distance_ == 0 ||
           !points_.any_near(point, [&](Vec2 other) { return length(other - point) < distance_; });
  }
  void add(Vec2 point) {
    if (distance_ > 0) points_.add(point, point);
  }

 private:
  double distance_;
  PointGrid<Vec2> points_;
};

Pose draw_pose(std::span<const double> low, std::span<const double> high, NumpyRandom& random) {
  return {random.uniform(low[0], high[0]), random.uniform(low[1], high[1]),
          random.uniform(low[2], high[2])};
}

std::vector<Pose> scatter(const Entry& entry, NumpyRandom& random, Diagnostics& diagnostics) {
  constexpr int tries = 1000;
  constexpr std::size_t most_misses = 5000;  // each costs all the tries
  const DistributionKeys& keys = entry.distribution;
  const std::string problem =
      fmt::format("{} objects don't fit {} m apart in this range", entry.number, keys.min_distance);
  Spacing spacing(keys.min_distance);
  std::vector<Pose> poses(entry.number);
  std::size_t misses = 0;
  for (Pose& pose : poses) {
    bool spaced = false;
    for (int k = 0; k < tries && !spaced; ++k) {
      pose = draw_pose(keys.range_low, keys.range_high, random);
      spaced = spacing.allows(pose.position());
    }
    spacing.add(pose.position());
    if (!spaced && ++misses > most_misses) {
      throw LocatedError(entry.distribution_location,
                         problem + "; lower 'number' or 'min_distance', or widen the range");
    }
  }
  if (misses > 0 && !keys.non_overlapping)
    diagnostics.warning(entry.distribution_location, problem + ", so some are closer");
  return poses;
}

/// The objects that are already where they will stay.
class Settled {
 public:
  explicit Settled(std::span<const Object* const> objects)
      : flags_(objects.size(), flag::fixed), fields_(4 * objects.size()) {
    const Table<double> fields{fields_.data(), 4, objects.size(), objects.size()};
    std::vector<const Figure*> figures;
    for (std::size_t i = 0; i < objects.size(); ++i) {
      const Pose pose = objects[i]->start;
      if ((objects[i]->blueprint->flags & flag::map) != 0) flags_[i] |= flag::map;
      fields[0][i] = pose.x;
      fields[1][i] = pose.y;
      fields[2][i] = std::cos(pose.theta);
      fields[3][i] = std::sin(pose.theta);
      figures.push_back(objects[i]->figure.get());
    }
    bodies_ = {.size = objects.size(),
               .flags = flags_,
               .x = fields[0],
               .y = fields[1],
               .cos = fields[2],
               .sin = fields[3]};
    scene_.emplace(bodies_, std::move(figures), nullptr);
  }

  const Geometry& geometry() const { return *scene_; }

 private:
  std::vector<Flags> flags_;
  std::vector<double> fields_;
  Bodies bodies_;
  std::optional<Scene> scene_;
};

/// Finds room for one object after another, among the settled ones and each other.
class Packer {
 public:
  Packer(const Settled& settled, double reach, NumpyRandom& random)
      : settled_(settled), packed_(2 * reach), random_(random) {}

  void block(const Shape& shape, Pose pose) {
    const Placed body{&shape, pose.position(), direction(pose.theta)};
    packed_.add(body.to_world(shape.center), body);
  }

  void pack(const Entry& entry, Spacing& spacing, const Shape& shape, Pose& pose,
            std::string_view what) {
    constexpr int tries = 20'000;
    for (int k = 0; k < tries; ++k) {
      const Placed body{&shape, pose.position(), direction(pose.theta)};
      const Vec2 center = body.to_world(shape.center);
      if (spacing.allows(body.position) &&
          !packed_.any_near(center, [&](const Placed& other) { return touches(body, other); }) &&
          settled_.geometry().is_free(shape, pose)) {
        spacing.add(body.position);
        return block(shape, pose);
      }
      pose = draw_pose(entry.distribution.range_low, entry.distribution.range_high, random_);
    }
    throw LocatedError(
        entry.distribution_location,
        fmt::format("there is no room for {} non-overlapping {} in this range; lower 'number' or "
                    "'min_distance', make the shapes smaller, or widen the range",
                    entry.number, what));
  }

 private:
  const Settled& settled_;
  PointGrid<Placed> packed_;
  NumpyRandom& random_;
};

}  // namespace

void check_totals(std::span<const Entry> entries, std::size_t existing_objects,
                  Diagnostics& diagnostics) {
  std::size_t objects = existing_objects, edges = 0, waypoints = 0;
  for (const Entry& entry : entries) {
    objects += entry.number;
    for (std::size_t k = 0; k < entry.number; ++k) {
      edges += entry.shapes[k].most_edges();
      waypoints += entry.goals[k].size();
    }
    for (const auto& [total, most, what] : {std::tuple(objects, limit::objects, "objects"),
                                            {edges, limit::edges, "edges"},
                                            {waypoints, limit::waypoints, "waypoints"}}) {
      if (total > most)
        return diagnostics.error(
            entry.location,
            fmt::format("with this entry the world has more than the limit of {} {}", most, what));
    }
  }
}

void make_objects(const Entry& entry, NumpyRandom& random, std::vector<Object>& objects,
                  Diagnostics& diagnostics) {
  const DistributionKeys& keys = entry.distribution;
  std::vector<Pose> starts, goals;
  if (keys.name == DistributionKeys::Name::random) {
    starts = scatter(entry, random, diagnostics);
    goals = scatter(entry, random, diagnostics);
  } else if (keys.name == DistributionKeys::Name::circle) {
    for (std::size_t k = 0; k < entry.number; ++k) {
      const double angle = 2 * pi * static_cast<double>(k) / static_cast<double>(entry.number);
      const Vec2 out = *keys.radius * direction(angle);
      starts.push_back({keys.center[0] + out.x, keys.center[1] + out.y, angle - pi});
      goals.push_back({keys.center[0] - out.x, keys.center[1] - out.y, angle - pi});
    }
  }

  for (std::size_t k = 0; k < entry.number; ++k) {
    const Blueprint& blueprint = *entry.blueprints[k];
    Object& object =
        objects.emplace_back(Object{.blueprint = entry.blueprints[k],
                                    .figure = entry.shapes[k].make(random),
                                    .wheelbase = entry.shapes[k].wheelbase(),
                                    .color = blueprint.colors[k % blueprint.colors.size()]});
    if (entry.names[k] != nullptr) object.name = entry.names[k]->text;
    if (starts.empty()) {
      object.start = entry.starts[k].pose;
      object.extra_start = entry.starts[k].extra;
      object.extra_start.resize(std::min(object.extra_start.size(), blueprint.state_size - 3));
      object.goals = entry.goals[k];
    } else {
      object.start = starts[k];
      if (!entry.goals[k].empty()) object.goals = {goals[k]};
    }
    if (blueprint.goals.wander)
      object.goals = {draw_pose(blueprint.goals.range_low, blueprint.goals.range_high, random)};
  }
}

void clear_overlaps(std::span<const Entry> entries, NumpyRandom& random,
                    std::span<Object> objects) {
  if (std::ranges::none_of(entries,
                           [](const Entry& entry) { return entry.distribution.non_overlapping; }))
    return;
  std::vector<const Object*> staying;
  std::vector<std::pair<const Entry*, std::span<Object>>> loose;
  double reach = 0;
  for (const Entry& entry : entries) {
    const std::span<Object> own = objects.first(entry.number);
    objects = objects.subspan(entry.number);
    if (entry.distribution.non_overlapping) loose.emplace_back(&entry, own);
    for (const Object& object : own) {
      if (entry.distribution.non_overlapping)
        reach = std::max(reach, object.figure->shape().radius + touch_distance);
      else staying.push_back(&object);
    }
  }
  for (const Object& other : objects) staying.push_back(&other);

  const Settled settled(staying);
  Packer starts(settled, reach, random), goals(settled, reach, random);
  for (const auto& [entry, own] : loose) {
    Spacing spacing(entry->distribution.min_distance);
    for (Object& object : own)
      starts.pack(*entry, spacing, object.figure->shape(), object.start, "starts");
  }
  // A goal must also be clear of the objects just placed that will never leave.
  for (const auto& [entry, own] : loose) {
    for (const Object& object : own) {
      if (!object.blueprint->moves()) goals.block(object.figure->shape(), object.start);
    }
  }
  for (const auto& [entry, own] : loose) {
    Spacing spacing(entry->distribution.min_distance);
    for (Object& object : own) {
      if (!object.blueprint->moves() || object.blueprint->goals.wander || object.goals.empty())
        continue;
      goals.pack(*entry, spacing, object.figure->shape(), object.goals[0], "goals");
    }
  }
}

}  // namespace paddock::core
