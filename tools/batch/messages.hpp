// What passes between a sweep's coordinator and its workers, which are all the same program.
#pragma once

#include <cstring>
#include <paddock/error.hpp>
#include <vector>

#include "batch/plugin_digests.hpp"
#include "run/metrics_collector.hpp"

namespace paddock::tools {

/// A world that needs no other YAML file, and the fingerprint and the plugins that it must have.
struct ResolvedWorld {
  std::string yaml;
  std::uint64_t fingerprint = 0;
  std::vector<PluginDigest> plugins;

  void fields(auto& archive) { archive(yaml, fingerprint, plugins); }
};

struct Job {
  std::int64_t run = 0;  // 0 asks for the world of `set`, or else for `world`, to be resolved
  std::int64_t setting = 0, seed = 0;
  std::vector<std::string> set;
  ResolvedWorld world;                 // empty if this worker's last job had the same
  std::uint64_t kept_fingerprint = 0;  // what the results hold for a world that is to be resolved

  void fields(auto& archive) { archive(run, setting, seed, set, world, kept_fingerprint); }
};

struct Outcome {
  std::int64_t run = 0, setting = 0, steps = 0;
  std::uint64_t hash = 0;
  double seconds = 0, stepping_seconds = 0;
  std::vector<Metric> metrics;
  std::vector<RobotResult> robots;
  std::string error;
  bool is_fatal = false;  // the error is the sweep's, and not this run's
  ResolvedWorld world;
  bool has_kept_fingerprint = false;
  std::vector<std::string> warnings;

  void fields(auto& archive) {
    archive(run, setting, steps, hash, seconds, stepping_seconds, metrics, robots, error, is_fatal,
            world, has_kept_fingerprint, warnings);
  }
};

/// A job for one of a rank's workers, or an outcome from it.
struct RoutedMessage {
  std::size_t worker = 0;
  std::string message;

  void fields(auto& archive) { archive(worker, message); }
};

/// Writes or reads the members that a message lists in `fields`, as the machine holds them.
template <bool Writes>
struct Archive {
  std::string written;
  std::string_view unread;

  void operator()(auto&... values) { (transfer(values), ...); }

  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      copy(&value, sizeof value);
    } else if constexpr (requires { value.size(); }) {
      std::size_t size = value.size();
      transfer(size);
      if (!Writes && size > unread.size()) throw Error("error: a worker's message is damaged");
      value.resize(size);
      if constexpr (std::is_same_v<T, std::string>) {
        copy(value.data(), size);
      } else {
        for (auto& item : value) transfer(item);
      }
    } else {
      value.fields(*this);
    }
  }

  void copy(void* place, std::size_t size) {
    if constexpr (Writes) {
      written.append(static_cast<const char*>(place), size);
    } else {
      if (size > unread.size()) throw Error("error: a worker's message is damaged");
      std::memcpy(place, unread.data(), size);
      unread.remove_prefix(size);
    }
  }
};

std::string encode(auto message) {
  Archive<true> archive;
  archive(message);
  return std::move(archive.written);
}

template <class Message>
Message decode(std::string_view bytes) {
  Message message{};
  Archive<false>{.unread = bytes}(message);
  return message;
}

}  // namespace paddock::tools
