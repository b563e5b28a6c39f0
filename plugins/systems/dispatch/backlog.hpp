// The jobs that have been ordered and that no robot has yet.
#pragma once

#include "../../common/bytes.hpp"
#include "job.hpp"

namespace dispatch {

/// Only the oldest are at hand. The others are just counted, and made when their turn comes, so
/// a backlog of any length takes no memory.
class Backlog {
 public:
  /// Gives a job its places and loading times.
  using Filler = FunctionRef<void(Job&, Random&)>;

  /// The jobs are those listed, or else they come at random, `rate` in an hour.
  void set_source(std::vector<Job> listed, double rate);
  void reset() {
    state_ = {};
    at_hand_.clear();
  }

  /// Takes in those that have been ordered by now.
  void update(const World& world, Filler fill);

  std::span<const Job> listed() const { return listed_; }
  /// The oldest first.
  std::span<const Job> at_hand() const { return at_hand_; }
  /// Whether so many have been taken before the oldest that it must be the next.
  bool is_oldest_overdue() const {
    return at_hand_.front().turn + 2 * most_at_hand < static_cast<double>(state_.made.count);
  }
  Job take(std::size_t k);
  void put_back(const Job& job);

  std::uint64_t ordered() const { return state_.orders.count; }
  std::uint64_t waiting() const {
    return state_.orders.count - state_.made.count + at_hand_.size();
  }
  bool has_run_out() const {
    return !listed_.empty() && ordered() == listed_.size() && waiting() == 0;
  }

  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  static constexpr std::size_t most_at_hand = 64;

  /// A place in the stream of jobs.
  struct Cursor {
    std::uint64_t count = 0;
    double time = 0;  // s, of the last job before it
  };
  struct State {
    Cursor orders, made;
    std::uint64_t key = 0;
  };

  Random random_for(Cursor cursor) const { return Random(derive_key(state_.key, cursor.count)); }
  double next_time(Cursor cursor) const;

  std::vector<Job> listed_, at_hand_;
  double rate_ = 0;
  State state_;
};

}  // namespace dispatch
