#include "schedule.hpp"

namespace traffic {

Schedule::Schedule(std::size_t places, std::vector<Itinerary> itineraries, std::uint64_t next_order)
    : itineraries_(std::move(itineraries)),
      queues_(places),
      owners_(places, no_member),
      next_order_(next_order) {
  std::vector<Visit> all;
  for (Member member = 0; member < itineraries_.size(); ++member) {
    Itinerary& own = itineraries_[member];
    if (own.visits.empty()) continue;
    for (Visit& visit : own.visits) visit.member = member;
    all.insert(all.end(), own.visits.begin() + (own.has_left ? 1 : 0), own.visits.end());
    owners_[last_place(member)] = member;
  }
  std::ranges::sort(all, {}, &Visit::order);
  for (const Visit& visit : all) queues_[visit.place].push_back(visit);
}

bool Schedule::is_sound() const {
  const auto is_out_of_order = [](const Visit& a, const Visit& b) { return a.order >= b.order; };
  const auto are_in_order = [&](const std::vector<Visit>& visits) {
    return std::ranges::adjacent_find(visits, is_out_of_order) == visits.end() &&
           (visits.empty() || visits.back().order < next_order_);
  };
  const auto is_sound_itinerary = [&](const Itinerary& own) {
    if (own.visits.empty()) return true;
    for (std::size_t k = own.has_left ? 1 : 0; k < own.granted; ++k) {
      if (queues_[own.visits[k].place].front().order != own.visits[k].order) return false;
    }
    return are_in_order(own.visits) &&
           queues_[own.visits.back().place].back().order == own.visits.back().order;
  };
  return std::ranges::all_of(queues_, are_in_order) &&
         std::ranges::all_of(itineraries_, is_sound_itinerary);
}

void Schedule::append(Member member, Place place) {
  Itinerary& own = itineraries_[member];
  if (own.visits.empty()) own.granted = 1;
  else owners_[last_place(member)] = no_member;
  owners_[place] = member;
  own.visits.push_back({next_order_, place, member});
  queues_[place].push_back(own.visits.back());
  ++next_order_;
}

bool Schedule::grant_next(Member member) {
  Itinerary& own = itineraries_[member];
  const Visit& next = own.visits[own.granted];
  if (queues_[next.place].front().order != next.order) return false;
  ++own.granted;
  return true;
}

void Schedule::release_first(Member member) {
  Itinerary& own = itineraries_[member];
  if (!own.has_left) unqueue(own.visits.front());
  own.has_left = true;
}

void Schedule::advance(Member member) {
  release_first(member);
  Itinerary& own = itineraries_[member];
  own.visits.erase(own.visits.begin());
  --own.granted;
  own.has_left = false;
}

void Schedule::cut(Member member, std::size_t count, Undo undo) {
  Itinerary& own = itineraries_[member];
  while (own.visits.size() > count) drop_last(member, undo);
  own.granted = std::min(own.granted, static_cast<std::uint32_t>(count));

  // Whoever was to come after it to the place where its plan now ends must stop short of that.
  unsettled_.assign(1, member);
  while (!unsettled_.empty()) {
    const Visit last = itineraries_[unsettled_.back()].visits.back();
    const Visit latest = queues_[last.place].back();
    if (latest.order == last.order) {
      owners_[last.place] = last.member;
      unsettled_.pop_back();
      continue;
    }
    const std::vector<Visit>& visits = itineraries_[latest.member].visits;
    while (visits.back().order >= latest.order) drop_last(latest.member, undo);
    unsettled_.push_back(latest.member);
  }
}

void Schedule::remove(Member member) {
  Itinerary& own = itineraries_[member];
  if (own.visits.empty()) return;
  owners_[last_place(member)] = no_member;
  for (const Visit& visit : own.visits) unqueue(visit);
  own.visits.clear();
  own.granted = 0;
  own.has_left = false;
}

void Schedule::drop_last(Member member, Undo undo) {
  std::vector<Visit>& visits = itineraries_[member].visits;
  const Visit dropped = visits.back();
  visits.pop_back();
  unqueue(dropped);
  if (owners_[dropped.place] == member) owners_[dropped.place] = no_member;
  undo(member, dropped.place, visits.back().place);
}

void Schedule::unqueue(const Visit& visit) {
  std::erase_if(queues_[visit.place],
                [&](const Visit& other) { return other.order == visit.order; });
}

}  // namespace traffic
