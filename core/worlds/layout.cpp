#include "worlds/layout.hpp"

namespace paddock::core {

BatchLayout::BatchLayout(const LoadedWorld& world, int threads, AgentRows& rows,
                         RecordArrays& arrays)
    : threads_(threads), rows_(rows), arrays_(arrays), pattern_(world.clone_with(1)) {
  pattern_->restart({});
  auto engine = std::make_unique<Engine>(pattern_->clone_with(threads), rows);
  const auto has = [&](ObjectId id) { return pattern_->index_of(id) != nobody; };
  is_shared_ = engine->can_be_shared() && std::ranges::all_of(rows.agents(), has);
  if (is_shared_) record_sizes_ = engine->share(arrays);
  idle_.push_back(std::move(engine));
}

std::unique_ptr<Engine> BatchLayout::take() {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    std::unique_ptr<Engine> engine = std::move(idle_.back());
    idle_.pop_back();
    return engine;
  }
  auto engine = std::make_unique<Engine>(pattern_->clone_with(threads_), rows_);
  if (is_shared_) engine->share(arrays_);
  return engine;
}

void BatchLayout::give_back(std::unique_ptr<Engine> engine) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(engine));
}

}  // namespace paddock::core
