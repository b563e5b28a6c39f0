#include "passages.hpp"

namespace roadmap {
namespace {

using Pixel = FreeSpace::Pixel;
constexpr Place unowned = std::numeric_limits<Place>::max();

/// Each free pixel belongs to the place that it has the shortest way to.
class Regions {
 public:
  /// Where the regions of two places touch.
  struct Border {
    std::uint32_t steps;  // pixels from one place to the other
    Pixel first, second;
    auto operator<=>(const Border&) const = default;
  };

  Regions(const Roadmap& roadmap, const FreeSpace& space)
      : space_(space), pixels_(space.columns() * space.rows()) {
    std::vector<Pixel> front, next_front;
    for (Place place = 0; place < roadmap.size(); ++place) {
      const Pixel pixel = space.pixel_at(roadmap.position(place));
      pixels_[pixel].owner = place;
      front.push_back(pixel);
    }
    for (; !front.empty(); front.swap(next_front)) {
      next_front.clear();
      for (const Pixel pixel : front) spread(roadmap, pixel, next_front);
    }
  }

  Place owner_of(Pixel pixel) const { return pixels_[pixel].owner; }

  /// Of places that have no move or two between them, the shortest first.
  std::vector<Border> borders() const {
    std::vector<Border> all;
    for (const auto& [places, border] : borders_) all.push_back(border);
    std::ranges::sort(all);
    return all;
  }

  /// The middles of the pixels from one place to the other, without those of the places.
  std::vector<Vec2> way_across(Border border) const {
    std::vector<Vec2> way;
    add_way_home(border.first, way);
    std::ranges::reverse(way);
    add_way_home(border.second, way);
    return way;
  }

 private:
  struct Label {
    Place owner = unowned;
    std::uint32_t steps = 0;
  };

  void spread(const Roadmap& roadmap, Pixel pixel, std::vector<Pixel>& next_front) {
    const Label own = pixels_[pixel];
    for (const Pixel beside : space_.neighbors_of(pixel)) {
      Label& other = pixels_[beside];
      if (other.owner == unowned) {
        if (!space_.is_free(beside)) continue;
        other = {own.owner, own.steps + 1};
        next_front.push_back(beside);
      } else if (other.owner != own.owner && !are_close(roadmap, own.owner, other.owner)) {
        const Border border{own.steps + other.steps + 1, pixel, beside};
        const auto known = borders_.try_emplace(std::minmax(own.owner, other.owner), border).first;
        known->second = std::min(known->second, border);
      }
    }
  }

  static bool are_close(const Roadmap& roadmap, Place first, Place second) {
    if (roadmap.side_of(first, second) < 4) return true;
    return std::ranges::any_of(roadmap.neighbors_of(first),
                               [&](Place via) { return roadmap.side_of(via, second) < 4; });
  }

  void add_way_home(Pixel pixel, std::vector<Vec2>& way) const {
    while (pixels_[pixel].steps > 0) {
      way.push_back(space_.middle_of(pixel));
      const Label own = pixels_[pixel];
      for (const Pixel beside : space_.neighbors_of(pixel)) {
        if (owner_of(beside) == own.owner && pixels_[beside].steps < own.steps) pixel = beside;
      }
    }
  }

  const FreeSpace& space_;
  std::vector<Label> pixels_;
  std::map<std::pair<Place, Place>, Border> borders_;
};

/// A roadmap that passages are added to.
class Draft {
 public:
  Draft(const Roadmap& before, const Probe& probe, double separation)
      : before_(before),
        probe_(probe),
        separation_(separation),
        positions_(before.positions().begin(), before.positions().end()),
        neighbors_(before.neighbors().begin(), before.neighbors().end()),
        corners_(before.corners()),
        is_removed_(before.size()) {
    for (Place from = 0; from < before.size(); ++from) {
      for (const Place to : neighbors_[from]) {
        const Vec2 way = positions_[to] - positions_[from];
        if (from >= to || (way.x * way.y == 0 && before.corner_count(from, to) == 0)) continue;
        passages_.push_back({from, to});
        for (std::size_t k = 0; k <= before.corner_count(from, to) + 1; ++k)
          passages_.back().points.push_back(before.point_of(from, to, k));
      }
    }
  }

  bool has(Place place) const { return !is_removed_[place]; }

  bool has_way(Place from, Place to, double most_moves) const {
    std::vector<Place> seen{from};
    std::size_t done = 0;
    for (int moves = 0; moves < most_moves && done < seen.size(); ++moves) {
      for (const std::size_t end = seen.size(); done < end; ++done) {
        for (const Place next : neighbors_[seen[done]]) {
          if (next == to) return true;
          if (std::ranges::find(seen, next) == seen.end()) seen.push_back(next);
        }
      }
    }
    return false;
  }

  /// A long way gets a place near its beginning, and the rest is added from there.
  bool add(Place from, Place to, std::span<const Vec2> way) {
    const double stride = 1.2 * before_.spacing();
    for (std::size_t k = 0; k < way.size(); ++k) {
      if (length(way[k] - positions_[from]) < stride || length(way[k] - positions_[to]) < stride)
        continue;
      const auto stop = static_cast<Place>(positions_.size());
      positions_.push_back(way[k]);
      neighbors_.push_back({stop, stop, stop, stop});
      is_removed_.push_back(false);
      if (add_move(from, stop, way.first(k))) return add(stop, to, way.subspan(k + 1));
      is_removed_[stop] = true;
      break;
    }
    return add_move(from, to, way);
  }

  Roadmap finish() const {
    std::vector<Place> numbers;
    std::vector<Vec2> positions;
    for (Place place = 0; place < positions_.size(); ++place) {
      numbers.push_back(static_cast<Place>(positions.size()));
      if (has(place)) positions.push_back(positions_[place]);
    }
    std::vector<Neighbors> neighbors;
    for (Place place = 0; place < positions_.size(); ++place) {
      if (!has(place)) continue;
      neighbors.push_back(neighbors_[place]);
      for (Place& other : neighbors.back()) other = numbers[other];
    }
    Roadmap::Corners corners;
    for (const auto& [ends, points] : corners_)
      corners[{numbers[ends.first], numbers[ends.second]}] = points;
    return {std::move(positions), std::move(neighbors), std::move(corners), before_.spacing(),
            before_.gap()};
  }

 private:
  struct Passage {
    Place from, to;
    std::vector<Vec2> points;

    bool ends_at(Place place) const { return place == from || place == to; }
    bool is_within(const Wall& track, double distance) const {
      for (std::size_t k = 1; k < points.size(); ++k) {
        if (are_within({points[k - 1], points[k]}, track, distance)) return true;
      }
      return false;
    }
  };

  bool add_move(Place from, Place to, std::span<const Vec2> way) {
    const Passage passage{from, to, pull_taut(positions_[from], way, positions_[to])};
    const auto is_full = [&](Place place) { return neighbors_[place].back() != place; };
    const auto clashes = [&](const Passage& other) { return clash(passage, other); };
    if (passage.points.empty() || is_full(from) || is_full(to) ||
        std::ranges::any_of(passages_, clashes))
      return false;

    make_room_for(passage);
    link(neighbors_[from], from, to);
    link(neighbors_[to], to, from);
    std::vector<Vec2> corners(passage.points.begin() + 1, passage.points.end() - 1);
    if (from > to) std::ranges::reverse(corners);
    if (!corners.empty()) corners_[std::minmax(from, to)] = std::move(corners);
    passages_.push_back(passage);
    return true;
  }

  /// Empty if the robot can't take that way after all.
  std::vector<Vec2> pull_taut(Vec2 first, std::span<const Vec2> way, Vec2 last) const {
    std::vector<Vec2> taut{first};
    while (!probe_.passes(taut.back(), last)) {
      const auto is_in_sight = [&](Vec2 point) { return probe_.passes(taut.back(), point); };
      const auto furthest = std::find_if(way.rbegin(), way.rend(), is_in_sight);
      if (furthest == way.rend()) return {};
      taut.push_back(*furthest);
      way = way.last(static_cast<std::size_t>(furthest - way.rbegin()));
    }
    taut.push_back(last);
    return taut;
  }

  /// Moves with a place in common are never driven at once, so only their other ends count.
  bool clash(const Passage& first, const Passage& second) const {
    const auto covers_end_of = [&](const Passage& one, const Passage& other) {
      return std::ranges::any_of(std::array{other.from, other.to}, [&](Place end) {
        return !one.ends_at(end) && one.is_within({positions_[end], positions_[end]}, separation_);
      });
    };
    if (first.ends_at(second.from) || first.ends_at(second.to))
      return covers_end_of(first, second) || covers_end_of(second, first);
    for (std::size_t k = 1; k < second.points.size(); ++k) {
      if (first.is_within({second.points[k - 1], second.points[k]}, separation_)) return true;
    }
    return false;
  }

  void make_room_for(const Passage& passage) {
    Box box{passage.points[0], passage.points[0]};
    for (const Vec2 point : passage.points) box = box.including(point);
    before_.visit_near({box.low, box.high}, separation_ + before_.longest_move(), [&](Place place) {
      const Vec2 position = positions_[place];
      const bool is_covered =
          !passage.ends_at(place) && passage.is_within({position, position}, separation_);
      if (is_covered) is_removed_[place] = true;
      for (const Place other : Neighbors(neighbors_[place])) {
        if (other == place || corners_.contains(std::minmax(place, other))) continue;
        if (!is_covered && !clash(passage, {place, other, {position, positions_[other]}})) continue;
        unlink(neighbors_[place], place, other);
        unlink(neighbors_[other], other, place);
      }
    });
  }

  const Roadmap& before_;
  const Probe& probe_;
  double separation_;
  std::vector<Vec2> positions_;
  std::vector<Neighbors> neighbors_;
  Roadmap::Corners corners_;
  std::vector<bool> is_removed_;
  std::vector<Passage> passages_;
};

}  // namespace

Roadmap add_passages(Roadmap roadmap, const FreeSpace& space, const Probe& probe,
                     double separation) {
  // A passage may take away places that others needed, which the next round makes up for.
  constexpr int most_rounds = 5;
  for (int round = 0; round < most_rounds; ++round) {
    const Regions regions(roadmap, space);
    Draft draft(roadmap, probe, separation);
    bool has_added = false;
    for (const Regions::Border border : regions.borders()) {
      const Place from = regions.owner_of(border.first), to = regions.owner_of(border.second);
      constexpr double harmless_detour = 10;  // moves
      const double moves = border.steps * space.side() / roadmap.spacing();
      if (!draft.has(from) || !draft.has(to) || draft.has_way(from, to, moves + harmless_detour))
        continue;
      if (draft.add(from, to, regions.way_across(border))) has_added = true;
    }
    if (!has_added) break;
    roadmap = draft.finish();
  }
  return roadmap;
}

}  // namespace roadmap
