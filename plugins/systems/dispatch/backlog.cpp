#include "backlog.hpp"

#include <algorithm>

namespace dispatch {

void Backlog::set_source(std::vector<Job> listed, double rate) {
  listed_ = std::move(listed);
  rate_ = rate;
}

double Backlog::next_time(Cursor cursor) const {
  if (!listed_.empty())
    return cursor.count < listed_.size() ? listed_[cursor.count].ordered_at : infinity;
  return cursor.time - hour / rate_ * std::log1p(-random_for(cursor).uniform());
}

void Backlog::update(const World& world, Filler fill) {
  if (state_.key == 0) {
    state_.key = world.random(nobody, "dispatch").bits();
    state_.orders.time = state_.made.time = world.clock().time;
  }
  const auto pass = [&](Cursor& cursor) { cursor = {cursor.count + 1, next_time(cursor)}; };
  while (next_time(state_.orders) <= world.clock().time + world.clock().dt * step_rounding)
    pass(state_.orders);

  while (at_hand_.size() < most_at_hand && state_.made.count < state_.orders.count) {
    const Cursor before = state_.made;
    pass(state_.made);
    Job job{static_cast<double>(state_.made.count), state_.made.time};
    Random random(derive_key(random_for(before).bits(), "places"));
    if (before.count < listed_.size()) job = listed_[before.count];
    else fill(job, random);
    job.turn = static_cast<double>(before.count);
    at_hand_.push_back(job);
  }
}

Job Backlog::take(std::size_t k) {
  const Job job = at_hand_[k];
  at_hand_.erase(at_hand_.begin() + static_cast<std::ptrdiff_t>(k));
  return job;
}

void Backlog::put_back(const Job& job) { at_hand_.insert(at_hand_.begin(), job); }

void Backlog::save(ByteWriter& out) const {
  out.put(state_);
  out.put_list<Job>(at_hand_);
}

void Backlog::load(ByteReader& in) {
  state_ = in.get<State>();
  at_hand_ = in.get_list<Job>();
  if (state_.made.count > state_.orders.count || !(state_.orders.time >= 0)) ByteReader::fail();
}

}  // namespace dispatch
