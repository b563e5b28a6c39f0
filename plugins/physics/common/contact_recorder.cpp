#include "contact_recorder.hpp"

#include <algorithm>
#include <cstring>

namespace contact {
namespace {

/// A contact as it is saved: doubles alone, so that it has no padding.
struct SavedContact {
  double owner, other;
  Vec2 point, normal;
  double depth, force;
};

}  // namespace

void ContactRecorder::build(Setup& setup) {
  times_ = setup.state<double>("contact_times", slots);
  setup.offer<Contacts>(*this);
}

void ContactRecorder::clear() {
  owners_.clear();
  contacts_.clear();
}

void ContactRecorder::record(std::span<const PairContact> pair_contacts, const World& world) {
  const Bodies& bodies = world.bodies();
  const double dt = world.clock().dt;
  // A counting sort: each object's count of contacts becomes the place of its next one.
  const std::span<std::uint32_t> places = world.scratch<std::uint32_t>(bodies.size);
  std::ranges::fill(places, 0);
  for (const PairContact& pair : pair_contacts) {
    ++places[pair.a];
    ++places[pair.b];
  }
  std::uint32_t total = 0;
  for (const Index i : world.in_id_order()) {
    const std::span<double> own = times_[i];
    const bool touches = places[i] > 0, touched = own[in_contact] > 0;
    own[started] = touches && !touched ? 1 : 0;
    own[ended] = touched && !touches ? 1 : 0;
    own[in_contact] = touches ? own[in_contact] + dt : 0;
    own[in_air] = touches ? 0 : own[in_air] + dt;
    const std::uint32_t count = places[i];
    places[i] = total;
    total += count;
  }
  owners_.resize(total);
  contacts_.resize(total);
  for (const PairContact& pair : pair_contacts) {
    for (const auto& [own, other, sign] : {std::tuple(pair.a, pair.b, -1), {pair.b, pair.a, 1}}) {
      owners_[places[own]] = bodies.id[own];
      contacts_[places[own]] = {bodies.id[other], pair.point, sign * pair.normal, pair.depth,
                                pair.force};
      ++places[own];
    }
  }
}

void ContactRecorder::save(ByteSink sink) const {
  for (std::size_t k = 0; k < contacts_.size(); ++k) {
    const Contact& own = contacts_[k];
    const SavedContact saved{static_cast<double>(owners_[k]),
                             static_cast<double>(own.other),
                             own.point,
                             own.normal,
                             own.depth,
                             own.force};
    sink(std::as_bytes(std::span(&saved, 1)));
  }
}

void ContactRecorder::load(std::span<const std::byte> bytes) {
  clear();
  // A state file may hold any number, even NaN.
  const auto id = [](double number) {
    return static_cast<ObjectId>(std::fmin(std::fmax(number, 0), Index{nobody}));
  };
  while (bytes.size() >= sizeof(SavedContact)) {
    SavedContact saved{};
    std::memcpy(static_cast<void*>(&saved), bytes.data(), sizeof saved);
    bytes = bytes.subspan(sizeof saved);
    owners_.push_back(id(saved.owner));
    contacts_.push_back({id(saved.other), saved.point, saved.normal, saved.depth, saved.force});
  }
}

std::span<const Contact> ContactRecorder::of(ObjectId object) const noexcept {
  const auto [first, last] = std::equal_range(owners_.begin(), owners_.end(), object);
  return {contacts_.begin() + (first - owners_.begin()),
          contacts_.begin() + (last - owners_.begin())};
}

ContactTimes ContactRecorder::times(Index object) const noexcept {
  const std::span<const double> own = times_[object];
  return {own[in_contact], own[in_air], own[started] != 0, own[ended] != 0};
}

}  // namespace contact
