#include "run/interruption.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>

namespace paddock::tools {
namespace {

// Ctrl-C, `kill`, a terminal that closes, and a limit on processor time.
constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGXCPU};

std::atomic<int> received = 0;
std::atomic<std::time_t> received_at = 0;
std::array<struct sigaction, NSIG> old_actions;

struct sigaction* old_action(int signal) {
  return &old_actions[static_cast<std::size_t>(signal)];
}

void on_signal(int signal) {
  // `timeout` sends its signal twice at once, which is no sign of impatience.
  if (received == 0) received_at = std::time(nullptr);
  const bool is_from_a_person = signal == SIGINT || signal == SIGTERM;
  if (is_from_a_person && std::time(nullptr) > received_at + 1) {
    // The earlier handler may have a terminal to put in order.
    sigaction(signal, old_action(signal), nullptr);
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
  for (const int signal : signals) {
    sigaction(signal, nullptr, old_action(signal));
    const bool is_under_nohup = signal == SIGHUP && old_action(signal)->sa_handler == SIG_IGN;
    if (!is_under_nohup) sigaction(signal, &action, nullptr);
  }
}

Interruption::~Interruption() {
  for (const int signal : signals) sigaction(signal, old_action(signal), nullptr);
}

int Interruption::signal() const { return received.load(std::memory_order_relaxed); }

}  // namespace paddock::tools
