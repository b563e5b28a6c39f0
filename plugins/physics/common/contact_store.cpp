#include "contact_store.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

namespace contact {
namespace {

using Row = std::array<double, 8>;  // a contact as it is saved

}  // namespace

void ContactStore::build(Setup& setup) {
  times_ = setup.state<double>("contact_times", slots);
  setup.offer<Contacts>(*this);
}

void ContactStore::clear() {
  owners_.clear();
  contacts_.clear();
}

void ContactStore::record(std::span<const TouchingPair> pairs, const World& world) {
  const Bodies& bodies = world.bodies();
  const double dt = world.clock().dt;
  // For each object, first the number of its contacts, and then where its next one goes.
  const std::span<std::uint32_t> places = world.scratch<std::uint32_t>(bodies.size);
  std::ranges::fill(places, 0);
  for (const TouchingPair& pair : pairs) {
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
  for (const TouchingPair& pair : pairs) {
    for (const auto& [own, other, sign] : {std::tuple(pair.a, pair.b, -1), {pair.b, pair.a, 1}}) {
      owners_[places[own]] = bodies.id[own];
      contacts_[places[own]] = {bodies.id[other], pair.point, sign * pair.normal, pair.depth,
                                pair.force};
      ++places[own];
    }
  }
}

void ContactStore::save(ByteSink sink) const {
  for (std::size_t k = 0; k < contacts_.size(); ++k) {
    const Contact& own = contacts_[k];
    const Row row{static_cast<double>(owners_[k]),
                  static_cast<double>(own.other),
                  own.point.x,
                  own.point.y,
                  own.normal.x,
                  own.normal.y,
                  own.depth,
                  own.force};
    sink(std::as_bytes(std::span(row)));
  }
}

void ContactStore::load(std::span<const std::byte> bytes) {
  clear();
  const auto id = [](double number) {
    return static_cast<ObjectId>(std::fmin(std::fmax(number, 0), Index{nobody}));
  };
  for (Row row{}; bytes.size() >= sizeof row; bytes = bytes.subspan(sizeof row)) {
    std::memcpy(row.data(), bytes.data(), sizeof row);
    owners_.push_back(id(row[0]));
    contacts_.push_back({id(row[1]), {row[2], row[3]}, {row[4], row[5]}, row[6], row[7]});
  }
}

std::span<const Contact> ContactStore::of(ObjectId object) const noexcept {
  const auto [first, last] = std::equal_range(owners_.begin(), owners_.end(), object);
  return {contacts_.begin() + (first - owners_.begin()),
          contacts_.begin() + (last - owners_.begin())};
}

ContactTimes ContactStore::times(Index object) const noexcept {
  const std::span<const double> own = times_[object];
  return {own[in_contact], own[in_air], own[started] != 0, own[ended] != 0};
}

}  // namespace contact
