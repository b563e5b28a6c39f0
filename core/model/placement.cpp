#include "model/placement.hpp"

#include <deque>
#include <map>

#include "geometry/scene.hpp"
#include "model/point_grid.hpp"

namespace paddock::core {
namespace {

/// Keeps the points of one entry `min_distance` apart.
class Spacing {
 public:
  explicit Spacing(double distance, std::size_t count = 0)
      : distance_(distance), points_(2 * distance, distance > 0 ? count : 0) {}

  void prefetch(Vec2 point) const { points_.prefetch(point, distance_); }

  bool allows(Vec2 point) const {
    return distance_ == 0 || !points_.any_near(point, distance_, [&](Vec2 other) {
      return length(other - point) < distance_;
    });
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
  Spacing spacing(keys.min_distance, entry.number);
  // A test of the spacing misses the cache, so poses are drawn some turns before it. Each object
  // that is left takes at least one, so none is drawn in vain.
  std::deque<Pose> drawn;
  const auto take_pose = [&](std::size_t objects_left) {
    constexpr std::size_t most_ahead = 8;
    while (drawn.size() < std::min(objects_left, most_ahead)) {
      drawn.push_back(draw_pose(keys.range_low, keys.range_high, random));
      spacing.prefetch(drawn.back().position());
    }
    const Pose pose = drawn.front();
    drawn.pop_front();
    return pose;
  };
  std::vector<Pose> poses(entry.number);
  std::size_t misses = 0;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    Pose& pose = poses[i];
    bool spaced = false;
    for (int k = 0; k < tries && !spaced; ++k) {
      pose = take_pose(poses.size() - i);
      spaced = spacing.allows(pose.position());
    }
    spacing.add(pose.position());
    if (!spaced) ++misses;
    if (misses > most_misses) {
      throw LocatedError(entry.distribution_location,
                         problem + "; lower 'number' or 'min_distance', or widen the range");
    }
  }
  if (misses > 0 && !keys.non_overlapping)
    diagnostics.warning(entry.distribution_location, problem + ", so some are closer");
  return poses;
}

/// The objects that are already where they will stay.
class FixedObjects {
 public:
  explicit FixedObjects(std::span<const Object* const> objects)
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

  bool touches(const Placed& body) const {
    return !scene_->visit_fixed(
        body.to_world(body.shape->center), body.shape->radius, {},
        [&](Index, const Placed& near) { return !core::touches(body, near); });
  }

 private:
  std::vector<Flags> flags_;
  std::vector<double> fields_;
  Bodies bodies_;
  std::optional<Scene> scene_;
};

/// Finds room for one object after another, among the fixed ones and each other.
class Packer {
 public:
  explicit Packer(const FixedObjects& fixed) : fixed_(fixed) {}

  void block(const Figure& figure, Pose pose) {
    const Shape& shape = figure.shape();
    const Placed body = place(figure, pose.position(), direction(pose.theta));
    const double bound = std::ldexp(2.0, std::ilogb(shape.radius + touch_distance));
    packed_.try_emplace(bound, 4 * bound).first->second.add(body.to_world(shape.center), body);
  }

  void pack(const Entry& entry, NumpyRandom& random, Spacing& spacing, const Figure& figure,
            Pose& pose, std::string_view what) {
    constexpr int tries = 20'000;
    for (int k = 0; k < tries; ++k) {
      const Placed body = place(figure, pose.position(), direction(pose.theta));
      if (spacing.allows(body.position) && !touches_packed(body) && !fixed_.touches(body)) {
        spacing.add(body.position);
        block(figure, pose);
        return;
      }
      pose = draw_pose(entry.distribution.range_low, entry.distribution.range_high, random);
    }
    throw LocatedError(
        entry.distribution_location,
        fmt::format("there is no room for {} non-overlapping {} in this range; lower 'number' or "
                    "'min_distance', make the shapes smaller, or widen the range",
                    entry.number, what));
  }

 private:
  bool touches_packed(const Placed& body) const {
    const Vec2 center = body.to_world(body.shape->center);
    const auto is_touched = [&](const Placed& other) { return touches(body, other); };
    return std::ranges::any_of(packed_, [&](const auto& size_class) {
      const auto& [bound, grid] = size_class;
      return grid.any_near(center, body.shape->radius + bound, is_touched);
    });
  }

  const FixedObjects& fixed_;
  std::map<double, PointGrid<Placed>> packed_;  // by the power of two just above their radii
};

}  // namespace

void check_totals(std::span<const Entry> entries, std::size_t existing_objects,
                  Diagnostics& diagnostics) {
  std::size_t objects = existing_objects, edges = 0, waypoints = 0, longest_command = 0;
  for (const Entry& entry : entries) {
    objects += entry.number;
    for (std::size_t k = 0; k < entry.number; ++k) {
      edges += entry.shapes[k].most_edges();
      waypoints += entry.goals[k].size();
    }
    for (const auto& blueprint : entry.blueprints.items)
      longest_command = std::max(longest_command, blueprint->command_size);
    for (const auto& [total, most, what] :
         {std::tuple(objects, limit::objects, "objects"),
          {edges, limit::edges, "edges"},
          {waypoints, limit::waypoints, "goals and waypoints"},
          {objects * longest_command, limit::command_values, "numbers in commands"}}) {
      if (total <= most) continue;
      diagnostics.error(
          entry.location,
          fmt::format("with this entry the world has more than the limit of {} {}", most, what));
      return;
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
                                    .shape_extras = entry.shapes[k].extras(),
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
    const auto uniform = [&](double low, double high) { return random.uniform(low, high); };
    const auto set_goals = [&](std::span<const Pose> own) {
      object.goals.assign(own.begin(), own.end());
    };
    Placement placement{uniform, set_goals};
    for (const auto& placer : blueprint.placers)
      placer->call(&Descriptor::place, placement, "place");
  }
}

void clear_overlaps(std::span<const Drawn> drawn, std::span<const Object> others) {
  struct Unplaced {
    const Entry& entry;
    std::span<Object> objects;
    NumpyRandom& random;
  };
  std::vector<const Object*> staying;
  std::vector<Unplaced> unplaced;
  for (auto [entries, objects, random] : drawn) {
    for (const Entry& entry : entries) {
      const std::span<Object> own = objects.first(entry.number);
      objects = objects.subspan(entry.number);
      if (entry.distribution.non_overlapping) {
        unplaced.push_back({entry, own, random});
      } else {
        for (const Object& object : own) staying.push_back(&object);
      }
    }
  }
  if (unplaced.empty()) return;
  for (const Object& other : others) staying.push_back(&other);

  const FixedObjects fixed(staying);
  Packer starts(fixed), goals(fixed);
  for (const auto& [entry, own, random] : unplaced) {
    Spacing spacing(entry.distribution.min_distance);
    for (Object& object : own) {
      starts.pack(entry, random, spacing, *object.figure, object.start, "starts");
      // A goal must also be clear of the objects just placed that will never leave.
      if (!object.blueprint->moves()) goals.block(*object.figure, object.start);
    }
  }
  for (const auto& [entry, own, random] : unplaced) {
    Spacing spacing(entry.distribution.min_distance);
    for (Object& object : own) {
      if (!object.blueprint->moves() || object.blueprint->renewal == GoalRenewal::by_plugin ||
          object.goals.empty())
        continue;
      goals.pack(entry, random, spacing, *object.figure, object.goals[0], "goals");
    }
  }
}

void clear_overlaps(std::span<const Entry> entries, NumpyRandom& random,
                    std::span<Object> objects) {
  std::size_t own = 0;
  for (const Entry& entry : entries) own += entry.number;
  clear_overlaps(std::array{Drawn{entries, objects.first(own), random}}, objects.subspan(own));
}

void warn_of_shared_starts(const Model& model, Flags passing, Diagnostics& diagnostics) {
  constexpr std::size_t crowd = 10;  // fewer may well be meant, as when variants are compared
  const auto spot_of = [](const Object& object) {
    const Vec2 center = object.figure->shape().center;
    if (center == Vec2{}) return object.start.position();
    return object.start.position() + rotate(center, direction(object.start.theta));
  };
  const Object* first = nullptr;  // of the last run of objects on one spot
  std::size_t count = 0;
  const auto end_run = [&] {
    if (count < crowd) return;
    diagnostics.warning(
        first->blueprint->source->location,
        fmt::format("{} objects, beginning with {}, all start at the same position, ({}, {}); give "
                    "each a 'state' of its own, or give a 'distribution'",
                    count, shown(first->name), first->start.x, first->start.y));
  };
  for (const Index i : model.in_id_order) {
    const Object& object = model.objects[i];
    if ((object.blueprint->flags & (flag::map | flag::unobstructed | passing)) != 0) continue;
    if (first == nullptr || spot_of(object) != spot_of(*first)) {
      end_run();
      first = &object;
      count = 0;
    }
    ++count;
  }
  end_run();
}

}  // namespace paddock::core
