// A worker is two processes. The runner does the jobs; its supervisor passes them on, and answers
// for it and starts another when it crashes or hangs. The supervisor runs no plugin, so it is
// always fit to fork.
#pragma once

#include <sys/types.h>

#include "batch/commands.hpp"

namespace paddock::tools {

/// A process, and a socket to it that carries whole messages. It dies with its parent.
class ChildProcess {
 public:
  /// The new process calls `body` with its end of the socket, and then exits.
  explicit ChildProcess(FunctionRef<void(int socket)> body);
  ~ChildProcess() { end(); }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  int socket() const { return socket_; }
  /// Kills it if it still runs, and gives its status as `waitpid` does.
  int end();

 private:
  pid_t pid_ = 0;
  int socket_ = -1;
};

/// Both give false if the other end has gone.
bool send_message(int socket, std::string_view message);
bool receive_message(int socket, std::string& message);

/// The body of a worker, which answers each `Job` with an `Outcome`, in order.
void supervise_runner(Host& host, const Sweep& sweep, int socket);

}  // namespace paddock::tools
