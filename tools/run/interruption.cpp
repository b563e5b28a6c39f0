#include "run/interruption.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

namespace paddock::tools {
namespace {

std::atomic<int> received = 0;
std::atomic<std::time_t> received_at = 0;
struct sigaction old_interrupt, old_terminate;

void on_signal(int signal) {
  // `timeout` sends its signal twice at once, which is no sign of impatience.
  if (received == 0) received_at = std::time(nullptr);
  if (std::time(nullptr) > received_at + 1) {
    // The earlier handler may have a terminal to put in order.
    sigaction(signal, signal == SIGINT ? &old_interrupt : &old_terminate, nullptr);
    static_cast<void>(raise(signal));
  }
  received = signal;
}

}  // namespace

Interruption::Interruption() {
  received = 0;
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, &old_interrupt);
  sigaction(SIGTERM, &action, &old_terminate);
}

Interruption::~Interruption() {
  sigaction(SIGINT, &old_interrupt, nullptr);
  sigaction(SIGTERM, &old_terminate, nullptr);
}

int Interruption::signal() const { return received.load(std::memory_order_relaxed); }

}  // namespace paddock::tools
