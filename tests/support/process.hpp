// Running programs as a user would.
#pragma once

#include <functional>

#include "support/files.hpp"

namespace test {

/// This build's, unless PADDOCK_TEST_SIM names another, such as one with a sanitizer.
extern const std::string sim_path;

/// A command line, or a part of one.
using Words = std::vector<std::string>;

struct Launch {
  fs::path folder = build_dir / "tests";
  std::vector<std::string> environment;  // each "NAME=value", or "NAME" to unset it
  bool terminal = false;                 // gives it one of 100 by 30 for all three streams
};

struct Outcome {
  int status = 0;  // minus the signal, if one killed it
  std::string out, err;
};

class Process {
 public:
  explicit Process(const Words& words, const Launch& launch = {});
  /// Kills it if it still runs.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// What it has written so far. With a terminal, all of that is in `out`.
  const Outcome& output();
  /// Fails the test if the text doesn't come.
  void await_output(const std::string& text);
  void type(std::string_view keys) const;
  void signal(int number) const;
  Outcome finish();
  /// Our end of its terminal.
  int terminal() const { return out_; }

 private:
  void collect(int milliseconds);

  int pid_ = 0, out_ = -1, err_ = -1;
  bool out_ended_ = false, err_ended_ = false;
  Outcome outcome_;
};

/// Polls until `condition` holds. After a minute, which only a hang takes, it fails the test.
void await(const std::function<bool()>& condition, const std::string& what);

inline Outcome run(const Words& words, const Launch& launch = {}) {
  return Process(words, launch).finish();
}

Outcome sim(Words words, const Launch& launch = {});
/// Fails the test, showing what the program said, unless it exited with 0. Returns `out`.
std::string succeeds(const Outcome& outcome);

}  // namespace test
