#include "batch/worker_pool.hpp"

#include <unistd.h>

#include <numeric>

#include "batch/launch.hpp"

namespace paddock::tools {
namespace {

using namespace std::chrono_literals;

[[noreturn]] void fail_for_lost_worker() {
  throw Error("error: a worker's process was killed; the same command goes on from here");
}

}  // namespace

WorkerPool::WorkerPool(Host& host, const Sweep& sweep) {
  for (int count = sweep.workers > 0 ? sweep.workers : count_own_cores(); count > 0; --count) {
    local_.emplace_back([&](int socket) { supervise_runner(host, sweep, socket); });
    sockets_.push_back({local_.back().socket(), POLLIN, 0});
  }
  first_workers_ = {0, local_.size()};
  if (!is_mpi_rank()) return;
  mpi_world_ = host.load({.path = "mpirun", .text = "plugins: [mpi]"});
  cluster_ = mpi_world_->service<Cluster>();
  count_workers();
}

void WorkerPool::count_workers() {
  if (!coordinates()) return cluster_->send(0, encode(local_.size()));
  first_workers_.resize(static_cast<std::size_t>(cluster_->size()) + 1);
  int from = 0;
  std::string_view message;
  for (int heard = 1; heard < cluster_->size(); ++heard) {
    while (!cluster_->receive(from, message)) usleep(1000);
    first_workers_[static_cast<std::size_t>(from) + 1] = decode<std::size_t>(message);
  }
  std::partial_sum(first_workers_.begin(), first_workers_.end(), first_workers_.begin());
}

WorkerPool::~WorkerPool() {
  if (cluster_ == nullptr) return;
  if (!coordinates()) {
    // The others would wait for this rank for ever; an exit without MPI's farewell ends them all.
    if (std::uncaught_exceptions() > 0) static_cast<void>(mpi_world_.release());
    return;
  }
  local_.clear();
  for (int rank = 1; rank < cluster_->size(); ++rank) cluster_->send(rank, {});
  int from = 0, left = cluster_->size() - 1;
  for (std::string_view message; left > 0;) {
    if (!cluster_->receive(from, message)) usleep(1000);
    else if (message.empty()) --left;
  }
}

std::size_t WorkerPool::size() const { return first_workers_.back(); }

void WorkerPool::send(std::size_t worker, const Job& job) {
  const auto first = std::prev(std::ranges::upper_bound(first_workers_, worker));
  const auto rank = static_cast<int>(first - first_workers_.begin());
  if (rank > 0) cluster_->send(rank, encode(RoutedMessage{worker - *first, encode(job)}));
  else if (!send_message(local_[worker].socket(), encode(job))) fail_for_lost_worker();
}

bool WorkerPool::listen(std::chrono::microseconds wait,
                        FunctionRef<void(std::size_t, std::string_view)> visit) {
  const timespec span{0, static_cast<long>(wait.count()) * 1000};
  if (ppoll(sockets_.data(), sockets_.size(), &span, nullptr) <= 0) return false;
  for (std::size_t worker = 0; worker < sockets_.size(); ++worker) {
    if (sockets_[worker].revents == 0) continue;
    if (!receive_message(sockets_[worker].fd, message_)) fail_for_lost_worker();
    visit(worker, message_);
  }
  return true;
}

std::chrono::microseconds WorkerPool::pause(bool was_busy) {
  return pause_ = was_busy ? 0us : std::min<std::chrono::microseconds>(2 * pause_ + 100us, 5ms);
}

void WorkerPool::collect(FunctionRef<void(std::size_t, const Outcome&)> visit) {
  const auto pass_on = [&](std::size_t worker, std::string_view message) {
    visit(worker, decode<Outcome>(message));
  };
  bool was_busy = listen(cluster_ != nullptr ? pause_ : 100ms, pass_on);
  int from = 0;
  std::string_view message;
  for (std::size_t count = 0;
       cluster_ != nullptr && count < size() && cluster_->receive(from, message); ++count) {
    const auto routed = decode<RoutedMessage>(message);
    pass_on(first_workers_[static_cast<std::size_t>(from)] + routed.worker, routed.message);
    was_busy = true;
  }
  pause(was_busy);
}

void WorkerPool::serve() {
  const auto pass_on = [&](std::size_t worker, std::string_view outcome) {
    cluster_->send(0, encode(RoutedMessage{worker, std::string(outcome)}));
  };
  int from = 0;
  for (std::string_view job;;) {
    const bool has_job = cluster_->receive(from, job);
    if (has_job && job.empty()) return cluster_->send(0, {});
    if (has_job) {
      const auto routed = decode<RoutedMessage>(job);
      if (!send_message(local_.at(routed.worker).socket(), routed.message)) fail_for_lost_worker();
    }
    if (listen(pause(has_job), pass_on)) pause(true);
  }
}

}  // namespace paddock::tools
