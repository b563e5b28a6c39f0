#pragma once

namespace paddock::tools {

/// While this lives, Ctrl-C, SIGTERM, SIGHUP or SIGXCPU only asks the run to end. Ctrl-C or SIGTERM
/// two seconds or more later ends the program at once.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  /// The signal that came, or 0.
  int signal() const;
};

}  // namespace paddock::tools
