// A participant of Fast DDS that stays on loopback, as ROS_LOCALHOST_ONLY keeps one.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace test {

class DdsPeer {
 public:
  explicit DdsPeer(int domain);
  ~DdsPeer();
  DdsPeer(const DdsPeer&) = delete;
  DdsPeer& operator=(const DdsPeer&) = delete;

  enum class Qos { reliable, best_effort, latched };

  /// Names are as they are on the wire. Each waits until the other end has been found.
  void subscribe(const std::string& topic, const std::string& type, Qos qos = Qos::reliable);
  /// What is written before the reader has found the writer is lost, so this sends `probe` until it
  /// has.
  void advertise(const std::string& topic, const std::string& type, const std::string& probe);

  void write(const std::string& topic, std::string bytes);
  /// The oldest message, if one comes within the time.
  std::optional<std::string> take(const std::string& topic, double seconds = 60);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace test
