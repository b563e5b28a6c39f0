#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utmp.h>

#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "support/catch.hpp"

namespace test {
namespace {

std::vector<char*> pointers(const std::vector<std::string>& texts) {
  std::vector<char*> list;
  list.reserve(texts.size() + 1);
  for (const std::string& text : texts) list.push_back(const_cast<char*>(text.c_str()));
  list.push_back(nullptr);
  return list;
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
  for (const std::string& change : changes) {
    const std::string name = change.substr(0, change.find('='));
    std::erase_if(all, [&](const std::string& entry) { return entry.starts_with(name + "="); });
    if (name != change) all.push_back(change);
  }
  return all;
}

}  // namespace

const std::string sim_path = std::getenv("PADDOCK_TEST_SIM") != nullptr
                                 ? std::getenv("PADDOCK_TEST_SIM")
                                 : (build_dir / "bin" / "sim").string();

Process::Process(const Words& words, const Launch& launch) {
  std::array<int, 2> out{-1, -1}, err{-1, -1};
  if (launch.terminal) {
    const winsize size{30, 100, 0, 0};
    REQUIRE(openpty(out.data(), &out[1], nullptr, nullptr, &size) == 0);
    fcntl(out[0], F_SETFD, FD_CLOEXEC);
    err_ended_ = true;
  } else {
    REQUIRE((pipe2(out.data(), O_CLOEXEC) == 0 && pipe2(err.data(), O_CLOEXEC) == 0));
  }
  // The child of a process with threads may not allocate, so all is made ready first.
  const std::vector<std::string> environment = environment_with(launch.environment);
  const std::vector<char*> arguments = pointers(words), variables = pointers(environment);
  pid_ = fork();
  if (pid_ == 0) {
    if (launch.terminal) {
      login_tty(out[1]);
    } else {
      setpgid(0, 0);
      dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), 0);
      dup2(out[1], 1);
      dup2(err[1], 2);
    }
    if (chdir(launch.folder.c_str()) == 0)
      execvpe(arguments[0], arguments.data(), variables.data());
    _exit(127);
  }
  close(out[1]);
  close(err[1]);
  out_ = out[0];
  err_ = err[0];
  REQUIRE(pid_ > 0);
}

Process::~Process() {
  if (pid_ > 0) {
    kill(-pid_, SIGKILL);
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  close(out_);
  close(err_);
}

void Process::collect(int milliseconds) {
  std::array<pollfd, 2> streams{
      {{out_ended_ ? -1 : out_, POLLIN, 0}, {err_ended_ ? -1 : err_, POLLIN, 0}}};
  if (poll(streams.data(), streams.size(), milliseconds) <= 0) return;
  std::array<char, 1 << 16> block{};
  for (const pollfd& stream : streams) {
    if (stream.revents == 0) continue;
    const bool is_out = stream.fd == out_;
    const ssize_t count = ::read(stream.fd, block.data(), block.size());
    if (count <= 0) (is_out ? out_ended_ : err_ended_) = true;
    else
      (is_out ? outcome_.out : outcome_.err).append(block.data(), static_cast<std::size_t>(count));
  }
}

const Outcome& Process::output() {
  for (int k = 0; k < 64; ++k) collect(0);
  return outcome_;
}

void Process::await_output(const std::string& text) {
  await(
      [&] {
        if ((output().out + outcome_.err).find(text) != std::string::npos) return true;
        if (out_ended_ && err_ended_)
          FAIL("it ended without saying " << text << "\n" << outcome_.out << outcome_.err);
        return false;
      },
      text);
}

void Process::type(std::string_view keys) const {
  REQUIRE(write(out_, keys.data(), keys.size()) == static_cast<ssize_t>(keys.size()));
}

void Process::signal(int number) const { kill(pid_, number); }

Outcome Process::finish() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(8);
  while (!out_ended_ || !err_ended_) {
    collect(100);
    if (std::chrono::steady_clock::now() > deadline) FAIL("it hangs\n" << outcome_.err);
  }
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  return outcome_;
}

void await(const std::function<bool()>& condition, const std::string& what) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) FAIL("gave up waiting for " << what);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

Outcome sim(Words words, const Launch& launch) {
  words.insert(words.begin(), sim_path);
  return run(words, launch);
}

std::string succeeds(const Outcome& outcome) {
  INFO(outcome.out << outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

}  // namespace test
