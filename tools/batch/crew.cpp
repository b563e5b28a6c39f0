#include "batch/crew.hpp"

#include <sched.h>
#include <unistd.h>

namespace paddock::tools {
namespace {

using namespace std::chrono_literals;

bool is_under_mpirun() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"},
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

int count_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0
             ? CPU_COUNT(&allowed)
             : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

[[noreturn]] void lose_worker() {
  throw Error("error: a worker's process was killed; the same command goes on from here");
}

}  // namespace

Crew::Crew(Host& host, const Sweep& sweep) {
  const bool is_rank = is_under_mpirun();
  for (int count = is_rank             ? 1
                   : sweep.workers > 0 ? sweep.workers
                                       : count_cores();
       count > 0; --count) {
    local_.emplace_back([&](int socket) { keep_runner(host, sweep, socket); });
    sockets_.push_back({local_.back().socket(), POLLIN, 0});
  }
  if (!is_rank) return;
  link_ = host.load({.path = "mpirun", .text = "plugins: [mpi]"});
  cluster_ = link_->service<Cluster>();
}

Crew::~Crew() {
  if (cluster_ == nullptr) return;
  if (!coordinates()) {
    // The others would wait for this rank for ever; an exit without MPI's farewell ends them all.
    if (std::uncaught_exceptions() > 0) static_cast<void>(link_.release());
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

std::size_t Crew::size() const {
  return cluster_ != nullptr ? static_cast<std::size_t>(cluster_->size()) : local_.size();
}

void Crew::send(std::size_t worker, const Job& job) {
  if (worker >= local_.size()) cluster_->send(static_cast<int>(worker), encode(job));
  else if (!send_message(local_[worker].socket(), encode(job))) lose_worker();
}

bool Crew::listen(std::chrono::microseconds wait,
                  FunctionRef<void(std::size_t, std::string_view)> visit) {
  const timespec span{0, static_cast<long>(wait.count()) * 1000};
  if (ppoll(sockets_.data(), sockets_.size(), &span, nullptr) <= 0) return false;
  for (std::size_t worker = 0; worker < sockets_.size(); ++worker) {
    if (sockets_[worker].revents == 0) continue;
    if (!receive_message(sockets_[worker].fd, message_)) lose_worker();
    visit(worker, message_);
  }
  return true;
}

std::chrono::microseconds Crew::pause(bool was_busy) {
  return pause_ = was_busy ? 0us : std::min<std::chrono::microseconds>(2 * pause_ + 100us, 5ms);
}

void Crew::collect(FunctionRef<void(std::size_t, const Outcome&)> visit) {
  const auto pass_on = [&](std::size_t worker, std::string_view message) {
    visit(worker, decode<Outcome>(message));
  };
  bool was_busy = listen(cluster_ != nullptr ? pause_ : 100ms, pass_on);
  int from = 0;
  std::string_view message;
  for (std::size_t count = 0;
       cluster_ != nullptr && count < size() && cluster_->receive(from, message); ++count) {
    pass_on(static_cast<std::size_t>(from), message);
    was_busy = true;
  }
  pause(was_busy);
}

void Crew::serve() {
  const auto pass_on = [&](std::size_t, std::string_view outcome) { cluster_->send(0, outcome); };
  int from = 0;
  for (std::string_view job;;) {
    const bool has_job = cluster_->receive(from, job);
    if (has_job && job.empty()) return cluster_->send(0, {});
    if (has_job && !send_message(local_[0].socket(), job)) lose_worker();
    if (listen(pause(has_job), pass_on)) pause(true);
  }
}

}  // namespace paddock::tools
