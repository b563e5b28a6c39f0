#include "batch/worker.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "batch/runner.hpp"

namespace paddock::tools {
namespace {

using Heartbeat = std::atomic<std::uint64_t>;

constexpr std::size_t largest_message_bytes = std::size_t{1} << 31;  // a larger size is damage

[[noreturn]] void fail_to_start() {
  throw Error("error: cannot start a worker: " + std::generic_category().message(errno));
}

bool receive_bytes(int socket, void* place, std::size_t size) {
  for (auto* next = static_cast<char*>(place); size > 0;) {
    const ssize_t count = recv(socket, next, size, 0);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    next += count;
    size -= static_cast<std::size_t>(count);
  }
  return true;
}

class Supervisor {
 public:
  Supervisor(Host& host, const Sweep& sweep) : host_(host), sweep_(sweep) {
    void* const page =
        mmap(nullptr, sizeof(Heartbeat), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) fail_to_start();
    heartbeat_ = new (page) Heartbeat(0);
  }

  std::string answer(Job job) {
    if (!job.world.yaml.empty()) world_ = job.world;
    // A first crash may be the doing of an earlier run, or of someone's `kill`.
    constexpr int most_tries = 2;
    std::string error;
    for (int tries = 0; tries < most_tries; ++tries) {
      if (!runner_) {
        runner_.emplace([&](int socket) { serve(socket); });
        job.world = world_;
      }
      const bool is_sent = send_message(runner_->socket(), encode(job));
      const bool hangs = is_sent && !await_runner();
      std::string reply;
      if (is_sent && !hangs && receive_message(runner_->socket(), reply)) return reply;
      const int status = runner_->end();
      runner_.reset();
      error = reason(hangs, status);
      if (hangs) break;
    }
    return encode(Outcome{.run = job.run, .setting = job.setting, .error = error});
  }

 private:
  void serve(int socket) const {
    Runner runner(host_, sweep_, *heartbeat_);
    for (std::string job; receive_message(socket, job);)
      send_message(socket, encode(runner.perform(decode<Job>(job))));
  }

  /// False if its heartbeat stops. Short waits are counted, so a job that is suspended doesn't time
  /// out.
  bool await_runner() const {
    constexpr int wait_ms = 50;
    pollfd runner{runner_->socket(), POLLIN, 0};
    std::uint64_t last_seen = *heartbeat_;
    double silent_seconds = 0;
    while (silent_seconds < sweep_.timeout) {
      if (poll(&runner, 1, wait_ms) > 0) return true;
      const std::uint64_t now = *heartbeat_;
      if (now != last_seen) silent_seconds = 0;
      last_seen = now;
      silent_seconds += wait_ms / 1000.0;
    }
    return false;
  }

  std::string reason(bool hangs, int status) const {
    if (hangs)
      return fmt::format("it hung: a load or a step took over --timeout {}", sweep_.timeout);
    return WIFSIGNALED(status) ? fmt::format("it crashed: {}", strsignal(WTERMSIG(status)))
                               : fmt::format("it exited with status {}", WEXITSTATUS(status));
  }

  Host& host_;
  const Sweep& sweep_;
  Heartbeat* heartbeat_;
  ResolvedWorld world_;
  std::optional<ChildProcess> runner_;
};

}  // namespace

ChildProcess::ChildProcess(FunctionRef<void(int)> body) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start();
  static_cast<void>(std::fflush(nullptr));  // or both processes would write what is buffered
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Ctrl-C and a closed terminal reach the whole group, and must not look like a crash.
    for (const int number : {SIGHUP, SIGINT, SIGTERM})
      static_cast<void>(std::signal(number, SIG_IGN));
    close(ends[0]);
    try {
      // The parent may have died before `prctl`.
      if (getppid() == parent) body(ends[1]);
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}\n", error.what());
    }
    _exit(0);
  }
  close(ends[1]);
  socket_ = ends[0];
  if (pid_ > 0) return;
  close(socket_);
  fail_to_start();
}

int ChildProcess::end() {
  int status = 0;
  if (socket_ < 0) return status;
  kill(pid_, SIGKILL);
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  close(socket_);
  socket_ = -1;
  return status;
}

bool send_message(int socket, std::string_view message) {
  const std::size_t size = message.size();
  const std::string framed =
      std::string(reinterpret_cast<const char*>(&size), sizeof size).append(message);
  for (std::string_view rest = framed; !rest.empty();) {
    const ssize_t count = send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
  return true;
}

bool receive_message(int socket, std::string& message) {
  std::size_t size = 0;
  if (!receive_bytes(socket, &size, sizeof size) || size > largest_message_bytes) return false;
  message.resize(size);
  return receive_bytes(socket, message.data(), size);
}

void supervise_runner(Host& host, const Sweep& sweep, int socket) {
  Supervisor supervisor(host, sweep);
  for (std::string job; receive_message(socket, job);)
    send_message(socket, supervisor.answer(decode<Job>(job)));
}

}  // namespace paddock::tools
