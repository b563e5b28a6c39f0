#include "screen.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <paddock/error.hpp>

namespace drawing {
namespace {

// The second screen, no cursor, no wrapping, and reports of the mouse.
constexpr std::string_view enter = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h\x1b[2J";
constexpr std::string_view leave = "\x18\x1b[0m\x1b[?1006l\x1b[?1002l\x1b[?7h\x1b[?25h\x1b[?1049l";
constexpr std::array fatal_signals{SIGHUP,  SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGABRT,
                                   SIGSEGV, SIGBUS, SIGFPE,  SIGILL,  SIGALRM, SIGXCPU};

// A signal handler can reach only what is global.
std::atomic<int> terminal = -1;
termios old_mode;
std::array<struct sigaction, NSIG> old_actions;

bool await_room(int descriptor, int milliseconds) {
  pollfd wanted{descriptor, POLLOUT, 0};
  return poll(&wanted, 1, milliseconds) != 0;
}

void restore() {
  const int descriptor = terminal.exchange(-1);
  if (descriptor < 0) return;
  constexpr int patience = 500;  // ms, after which it drops what a stuck terminal has not taken
  if (!await_room(descriptor, patience)) tcflush(descriptor, TCOFLUSH);
  [[maybe_unused]] const ssize_t written = ::write(descriptor, leave.data(), leave.size());
  tcflush(descriptor, TCIFLUSH);
  tcsetattr(descriptor, TCSANOW, &old_mode);
  close(descriptor);
}

/// Opened anew, so that not blocking doesn't spread to the program's own streams. -1 on failure.
int open_terminal() {
  constexpr int flags = O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC;
  const int stream = isatty(STDERR_FILENO) != 0 ? STDERR_FILENO : STDOUT_FILENO;
  if (isatty(stream) == 0) return -1;
  std::array<char, PATH_MAX> name{};
  const bool has_name = ttyname_r(stream, name.data(), name.size()) == 0;
  const int descriptor = has_name ? open(name.data(), flags) : -1;
  return descriptor >= 0 ? descriptor : open("/dev/tty", flags);
}

void on_signal(int signal) {
  restore();
  sigaction(signal, &old_actions[static_cast<std::size_t>(signal)], nullptr);
  static_cast<void>(raise(signal));
}

}  // namespace

Screen::Screen() {
  if (terminal >= 0) throw paddock::Error("a program can have one terminal view at a time", "name");
  const int descriptor = open_terminal();
  if (descriptor < 0 || tcgetattr(descriptor, &old_mode) != 0)
    throw paddock::Error("the output is not a terminal; try --render web, or sim render", "name");

  [[maybe_unused]] static const int at_exit = std::atexit(restore);
  terminal = descriptor;
  for (const int signal : fatal_signals) {
    struct sigaction action {};
    struct sigaction& old = old_actions[static_cast<std::size_t>(signal)];
    action.sa_handler = on_signal;
    // A signal that the program handles or ignores doesn't end it.
    if (sigaction(signal, nullptr, &old) == 0 && old.sa_handler == SIG_DFL)
      sigaction(signal, &action, nullptr);
  }
  termios mode = old_mode;
  mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  mode.c_iflag &= ~static_cast<tcflag_t>(IXON);
  mode.c_cc[VSUSP] = _POSIX_VDISABLE;  // a stopped program would leave the shell this mode
  mode.c_cc[VMIN] = 1;
  tcsetattr(descriptor, TCSANOW, &mode);
  write(enter, {});
}

Screen::~Screen() {
  restore();
  for (const int signal : fatal_signals) {
    struct sigaction current {};
    if (sigaction(signal, nullptr, &current) == 0 && current.sa_handler == on_signal)
      sigaction(signal, &old_actions[static_cast<std::size_t>(signal)], nullptr);
  }
}

Screen::Size Screen::size() const {
  constexpr Size usual{80, 24}, least{10, 4}, most{1000, 500};
  winsize size{};
  if (ioctl(terminal, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) return usual;
  return {std::clamp<int>(size.ws_col, least.columns, most.columns),
          std::clamp<int>(size.ws_row, least.rows, most.rows)};
}

std::string Screen::read() const {
  std::array<char, 4096> bytes{};
  const ssize_t count = ::read(terminal, bytes.data(), bytes.size());
  return count > 0 ? std::string(bytes.data(), static_cast<std::size_t>(count)) : "";
}

void Screen::write(std::string_view bytes, const std::stop_token& stop) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(terminal, bytes.data(), bytes.size());
    if (written > 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
      continue;
    }
    if (errno != EAGAIN && errno != EINTR) return;
    constexpr int patience = 200;  // ms
    const bool has_room = await_room(terminal, patience);
    if (!has_room && stop.stop_requested()) return;
  }
}

}  // namespace drawing
