// All of a sweep's workers: those of this process and, under mpirun, those of the other ranks.
#pragma once

#include <poll.h>

#include <chrono>
#include <deque>
#include <paddock/cluster.hpp>

#include "batch/messages.hpp"
#include "batch/worker.hpp"

namespace paddock::tools {

class WorkerPool {
 public:
  /// It forks, so make it before a thread is started or the results are opened.
  WorkerPool(Host& host, const Sweep& sweep);
  /// Stops the other ranks.
  ~WorkerPool();
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;

  /// Only the first rank coordinates. The others `serve` until it stops them.
  bool coordinates() const { return cluster_ == nullptr || cluster_->rank() == 0; }
  void serve();

  /// Worker 0 is always on this machine.
  std::size_t size() const;
  void send(std::size_t worker, const Job& job);
  /// Waits up to a tenth of a second for outcomes, and visits those that have come.
  void collect(FunctionRef<void(std::size_t worker, const Outcome&)> visit);

 private:
  /// Each other rank tells the first how many workers it has.
  void receive_worker_counts();
  void send_local(std::size_t worker, std::string_view job);
  /// Waits for the local workers, and visits a message from each that has one. Gives whether any
  /// had.
  bool receive_local(std::chrono::microseconds wait,
                     FunctionRef<void(std::size_t, std::string_view)> visit);
  void adapt_poll_interval(bool was_busy);

  std::deque<ChildProcess> local_;
  std::vector<pollfd> sockets_;
  std::vector<std::size_t> first_workers_;  // of each rank, and then the count of all
  std::unique_ptr<Simulation> mpi_world_;   // an empty world that holds the plugin
  Cluster* cluster_ = nullptr;
  std::chrono::microseconds poll_interval_{0};  // of MPI
  std::string message_;
};

}  // namespace paddock::tools
