#include "floor.hpp"

#include <bit>
#include <numeric>

namespace traffic {

Floor::Floor(std::shared_ptr<const Roadmap> roadmap, double radius)
    : roadmap_(std::move(roadmap)), radius_(radius), moves_(roadmap_->size()) {
  find_parts();
  find_wrong_lanes();
}

/// A move has a wall on its left and room on its right. Robots keep to the right.
void Floor::find_wrong_lanes() {
  const auto beside = [&](Place place, Vec2 toward) {
    for (const Place next : map().neighbors_of(place)) {
      if (dot(map().position(next) - map().position(place), toward) > 0) return next;
    }
    return no_place;
  };
  for (Place from = 0; from < map().size(); ++from) {
    for (std::size_t side = 0; side < map().degree(from) && map().is_plain(from); ++side) {
      const Place to = map().neighbors_of(from)[side];
      const Vec2 way = map().position(to) - map().position(from), right{way.y, -way.x};
      const bool has_wall =
          beside(from, -1 * right) == no_place || beside(to, -1 * right) == no_place;
      if (has_wall && beside(from, right) != no_place && beside(to, right) != no_place)
        moves_[from].wrong_lanes |= static_cast<std::uint8_t>(1U << side);
    }
  }
}

void Floor::find_parts() {
  constexpr std::uint32_t unseen = std::numeric_limits<std::uint32_t>::max();
  parts_.assign(map().size(), unseen);
  for (Place seed = 0; seed < map().size(); ++seed) {
    if (parts_[seed] != unseen) continue;
    parts_[seed] = static_cast<std::uint32_t>(part_starts_.size());
    part_starts_.push_back(by_part_.size());
    by_part_.push_back(seed);
    for (std::size_t k = part_starts_.back(); k < by_part_.size(); ++k) {
      for (const Place next : map().neighbors_of(by_part_[k])) {
        if (parts_[next] != unseen) continue;
        parts_[next] = parts_[seed];
        by_part_.push_back(next);
      }
    }
  }
  part_starts_.push_back(by_part_.size());
}

bool Floor::is_cut_off(Place place) const {
  const auto is_way_in = [&](Place from) { return from != place && !is_closed(from, place); };
  return map().degree(place) > 0 && std::ranges::none_of(map().neighbors_of(place), is_way_in);
}

bool Floor::has_traffic_near(const Wall& track, double distance) const {
  bool has_some = false;
  map().visit_near(track, distance + map().longest_move(), [&](Place from) {
    for (std::size_t side = 0; side < 4; ++side) {
      const Place to = map().neighbors_of(from)[side];
      if (moves_[from].outgoing[side] > 0 && map().move_is_within(from, to, track, distance))
        has_some = true;
    }
  });
  return has_some;
}

int Floor::traffic_at(Place place) const {
  return std::accumulate(moves_[place].incoming.begin(), moves_[place].incoming.end(), 0);
}

void Floor::count_move(Place from, Place to, int change) {
  const auto add = [&](std::uint16_t& count) {
    count = static_cast<std::uint16_t>(count + change);
  };
  add(moves_[from].outgoing[map().side_of(from, to)]);
  add(moves_[to].incoming[map().side_of(to, from)]);
}

void Floor::close(const Claim& claim, int change) {
  if (claim.toll == 0) return;
  const auto toll = static_cast<std::uint32_t>(change * static_cast<int>(claim.toll));
  const double distance = closing_distance(claim.radius);
  map().visit_near(claim.track(), distance + map().longest_move(), [&](Place from) {
    const Vec2 position = map().position(from),
               outward = position - claim.track().nearest_to(position);
    for (std::size_t side = 0; side < map().degree(from); ++side) {
      const Place to = map().neighbors_of(from)[side];
      // A robot that stands close by already may drive away.
      const bool leads_away = dot(map().position(to) - position, outward) >= 0 &&
                              length(outward) > claim.radius && map().corner_count(from, to) == 0;
      if (!leads_away && map().move_is_within(from, to, claim.track(), distance))
        moves_[from].tolls[side] += toll;
    }
  });
}

double toll_after(double seconds) {
  constexpr double least = 8, most = 1 << 14;
  return std::bit_ceil(static_cast<std::uint32_t>(std::fmin(std::fmax(seconds, least), most)));
}

}  // namespace traffic
