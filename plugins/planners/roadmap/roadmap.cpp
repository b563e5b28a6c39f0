#include "roadmap.hpp"

#include <numeric>
#include <paddock/footprint.hpp>

namespace roadmap {

bool are_within(const Wall& first, const Wall& second, double distance) {
  const auto is_near = [&](Vec2 point, const Wall& segment) {
    return detail::square_distance(point, segment.a, segment.b) < distance * distance;
  };
  return is_near(first.a, second) || is_near(first.b, second) || is_near(second.a, first) ||
         is_near(second.b, first) || detail::segments_cross(first.a, first.b, second.a, second.b);
}

void link(Neighbors& sides, Place place, Place other) { *std::ranges::find(sides, place) = other; }

void unlink(Neighbors& sides, Place place, Place other) {
  std::fill(std::remove(sides.begin(), sides.end(), other), sides.end(), place);
}

Roadmap::Roadmap(std::vector<Vec2> positions, std::vector<Neighbors> neighbors, Corners corners,
                 double spacing, double gap)
    : positions_(std::move(positions)),
      neighbors_(std::move(neighbors)),
      corners_(std::move(corners)),
      spacing_(spacing),
      gap_(gap) {
  measure_moves();
  sort_into_tiles();
}

Roadmap::Roadmap(const RoadmapProblem& given)
    : Roadmap({given.positions.begin(), given.positions.end()},
              {given.neighbors.begin(), given.neighbors.end()}, {}, 1, 0) {}

void Roadmap::measure_moves() {
  is_plain_.assign(size(), 1);
  for (const auto& [ends, points] : corners_) {
    is_plain_[ends.first] = 0;
    is_plain_[ends.second] = 0;
  }
  for (Place from = 0; from < size(); ++from) {
    for (const Place to : neighbors_[from]) {
      const Vec2 way = positions_[to] - positions_[from];
      if (way.x != 0 && way.y != 0) is_plain_[from] = 0;
      double total = 0;
      for (std::size_t k = 0; k <= corner_count(from, to); ++k)
        total += length(point_of(from, to, k + 1) - point_of(from, to, k));
      longest_move_ = std::max(longest_move_, total);
    }
  }
}

void Roadmap::sort_into_tiles() {
  if (positions_.empty()) return;
  box_ = {positions_[0], positions_[0]};
  for (const Vec2 position : positions_) box_ = box_.including(position);
  // There are no more tiles than a few for each place, however far apart those lie.
  const auto count = static_cast<double>(size());
  tile_side_ = std::max({spacing_, std::sqrt(box_.size().x * box_.size().y / count / 4),
                         (box_.size().x + box_.size().y) / count});
  columns_ = static_cast<std::size_t>(box_.size().x / tile_side_) + 1;
  rows_ = static_cast<std::size_t>(box_.size().y / tile_side_) + 1;

  const auto number_of = [&](Place place) {
    const auto [column, row] = tile_of(positions_[place]);
    return row * columns_ + column;
  };
  tile_starts_.assign(columns_ * rows_ + 1, 0);
  for (Place place = 0; place < size(); ++place) ++tile_starts_[number_of(place)];
  std::partial_sum(tile_starts_.begin(), tile_starts_.end(), tile_starts_.begin());
  by_tile_.resize(size());
  for (Place place = 0; place < size(); ++place) {
    Place& start = tile_starts_[number_of(place)];
    --start;
    by_tile_[start] = place;
  }
}

std::array<std::size_t, 2> Roadmap::tile_of(Vec2 point) const {
  const auto along = [&](double offset, std::size_t count) {
    return static_cast<std::size_t>(
        std::fmin(std::fmax(offset / tile_side_, 0), static_cast<double>(count - 1)));
  };
  return {along(point.x - box_.low.x, columns_), along(point.y - box_.low.y, rows_)};
}

std::size_t Roadmap::corner_count(Place from, Place to) const {
  if (is_plain(from)) return 0;
  const auto found = corners_.find(std::minmax(from, to));
  return found == corners_.end() ? 0 : found->second.size();
}

Vec2 Roadmap::point_of(Place from, Place to, std::size_t k) const {
  if (k == 0) return positions_[from];
  if (k > corner_count(from, to)) return positions_[to];
  const std::vector<Vec2>& points = corners_.at(std::minmax(from, to));
  return points[from < to ? k - 1 : points.size() - k];
}

bool Roadmap::move_is_within(Place from, Place to, const Wall& track, double distance) const {
  for (std::size_t k = 0; k <= corner_count(from, to); ++k) {
    if (are_within({point_of(from, to, k), point_of(from, to, k + 1)}, track, distance))
      return true;
  }
  return false;
}

void Roadmap::isolate(Place place) {
  for (const Place other : neighbors_[place]) {
    if (other != place) unlink(neighbors_[other], other, place);
  }
  neighbors_[place].fill(place);
}

double Roadmap::distance_outside(Vec2 point) const {
  return length(box_.including(point).size() - box_.size());
}

void Roadmap::visit_near(const Wall& track, double distance, FunctionRef<void(Place)> visit) const {
  const Box box = Box{track.a, track.a}.including(track.b);
  const auto [left, bottom] = tile_of(box.low - Vec2{distance, distance});
  const auto [right, top] = tile_of(box.high + Vec2{distance, distance});
  for (std::size_t row = bottom; row <= top; ++row) {
    const Place end = tile_starts_[row * columns_ + right + 1];
    for (Place k = tile_starts_[row * columns_ + left]; k < end; ++k) visit(by_tile_[k]);
  }
}

std::optional<Place> Roadmap::nearest(Vec2 point, double distance,
                                      FunctionRef<bool(Place)> accepts) const {
  // Few are asked, so finding each next one anew is cheaper than a sorted list.
  using Candidate = std::pair<double, Place>;  // the distance squared, and the place
  const Candidate none{distance * distance, 0};
  for (Candidate refused{-1, 0};;) {
    Candidate best = none;
    visit_near({point, point}, distance, [&](Place place) {
      const Vec2 offset = positions_[place] - point;
      const Candidate candidate{dot(offset, offset), place};
      if (refused < candidate && candidate < best) best = candidate;
    });
    if (best == none) return std::nullopt;
    if (accepts(best.second)) return best.second;
    refused = best;
  }
}

}  // namespace roadmap
