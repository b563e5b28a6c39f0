#include "batch/worker_pool.hpp"

#include <numeric>
#include <thread>

#include "batch/launch.hpp"

namespace paddock::tools {
namespace {

using namespace std::chrono_literals;

constexpr int coordinator_rank = 0;
constexpr auto longest_wait = 100ms;  // the coordinator looks for signals this often
// MPI can't be waited for without spinning, so it is polled, less often as it stays silent.
constexpr std::chrono::microseconds shortest_poll_interval = 100us, longest_poll_interval = 5ms;
constexpr auto handshake_poll_interval = 1ms;

[[noreturn]] void fail_for_lost_worker() {
  throw Error(
      "error: a worker's process was killed; run the same command again to resume the sweep");
}

}  // namespace

WorkerPool::WorkerPool(Host& host, const Sweep& sweep) {
  const int count = sweep.workers > 0 ? sweep.workers : count_own_cores();
  for (int k = 0; k < count; ++k) {
    local_.emplace_back([&](int socket) { supervise_runner(host, sweep, socket); });
    sockets_.push_back({local_.back().socket(), POLLIN, 0});
  }
  first_workers_ = {0, local_.size()};
  if (!is_mpi_rank()) return;
  mpi_world_ = host.load({.path = "mpirun", .text = "plugins: [mpi]"});
  cluster_ = mpi_world_->service<Cluster>();
  if (coordinates()) receive_worker_counts();
  else cluster_->send(coordinator_rank, encode(local_.size()));
}

void WorkerPool::receive_worker_counts() {
  first_workers_.resize(static_cast<std::size_t>(cluster_->size()) + 1);
  int from = 0;
  std::string_view message;
  for (int heard = 1; heard < cluster_->size(); ++heard) {
    while (!cluster_->receive(from, message)) std::this_thread::sleep_for(handshake_poll_interval);
    first_workers_[static_cast<std::size_t>(from) + 1] = decode<std::size_t>(message);
  }
  std::partial_sum(first_workers_.begin(), first_workers_.end(), first_workers_.begin());
}

WorkerPool::~WorkerPool() {
  if (cluster_ == nullptr) return;
  if (!coordinates()) {
    // The others would wait for this rank for ever; an exit without MPI_Finalize ends them all.
    if (std::uncaught_exceptions() > 0) static_cast<void>(mpi_world_.release());
    return;
  }
  local_.clear();
  // An empty message tells a rank to stop, and is its answer too.
  for (int rank = 1; rank < cluster_->size(); ++rank) cluster_->send(rank, {});
  int from = 0, running = cluster_->size() - 1;
  std::string_view message;
  while (running > 0) {
    if (!cluster_->receive(from, message)) std::this_thread::sleep_for(handshake_poll_interval);
    else if (message.empty()) --running;
  }
}

std::size_t WorkerPool::size() const { return first_workers_.back(); }

void WorkerPool::send(std::size_t worker, const Job& job) {
  const auto first = std::prev(std::ranges::upper_bound(first_workers_, worker));
  const auto rank = static_cast<int>(first - first_workers_.begin());
  if (rank == coordinator_rank) send_local(worker, encode(job));
  else cluster_->send(rank, encode(RoutedMessage{worker - *first, encode(job)}));
}

void WorkerPool::send_local(std::size_t worker, std::string_view job) {
  if (!send_message(local_.at(worker).socket(), job)) fail_for_lost_worker();
}

bool WorkerPool::receive_local(std::chrono::microseconds wait,
                               FunctionRef<void(std::size_t, std::string_view)> visit) {
  const timespec timeout{0, std::chrono::nanoseconds(wait).count()};
  if (ppoll(sockets_.data(), sockets_.size(), &timeout, nullptr) <= 0) return false;
  for (std::size_t worker = 0; worker < sockets_.size(); ++worker) {
    if (sockets_[worker].revents == 0) continue;
    if (!receive_message(sockets_[worker].fd, message_)) fail_for_lost_worker();
    visit(worker, message_);
  }
  return true;
}

void WorkerPool::adapt_poll_interval(bool was_busy) {
  if (was_busy) poll_interval_ = 0us;
  else
    poll_interval_ = std::min(2 * poll_interval_ + shortest_poll_interval, longest_poll_interval);
}

void WorkerPool::collect(FunctionRef<void(std::size_t, const Outcome&)> visit) {
  const auto pass_on = [&](std::size_t worker, std::string_view message) {
    visit(worker, decode<Outcome>(message));
  };
  if (cluster_ == nullptr) {
    receive_local(longest_wait, pass_on);
    return;
  }
  bool was_busy = receive_local(poll_interval_, pass_on);
  int from = 0;
  std::string_view message;
  // No more than one for each worker, so that the local ones get their turn.
  for (std::size_t count = 0; count < size() && cluster_->receive(from, message); ++count) {
    const auto routed = decode<RoutedMessage>(message);
    pass_on(first_workers_[static_cast<std::size_t>(from)] + routed.worker, routed.message);
    was_busy = true;
  }
  adapt_poll_interval(was_busy);
}

void WorkerPool::serve() {
  const auto pass_on = [&](std::size_t worker, std::string_view outcome) {
    cluster_->send(coordinator_rank, encode(RoutedMessage{worker, std::string(outcome)}));
  };
  int from = 0;
  std::string_view job;
  while (true) {
    const bool has_job = cluster_->receive(from, job);
    if (has_job && job.empty()) break;
    if (has_job) {
      const auto routed = decode<RoutedMessage>(job);
      send_local(routed.worker, routed.message);
    }
    adapt_poll_interval(has_job);
    const bool has_outcome = receive_local(poll_interval_, pass_on);
    if (has_outcome) adapt_poll_interval(true);
  }
  cluster_->send(coordinator_rank, {});
}

}  // namespace paddock::tools
