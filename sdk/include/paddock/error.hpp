// Error handling. Both plugins and the engine throw exceptions, but only the text of an error
// crosses a library's boundary. The two sides may therefore be built with different compilers.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace paddock {

/// Throw this, or any `std::exception`, from a hook; the engine adds the plugin's name.
class Error : public std::runtime_error {
 public:
  /// `key` names the parameter at fault, as a dotted path if it is nested. The user is shown that
  /// key's line in the world file.
  explicit Error(const std::string& message, std::string key = {})
      : std::runtime_error(message), key_(std::move(key)) {}

  const std::string& key() const { return key_; }

 private:
  std::string key_;
};

/// Receives the error of a call across a library's boundary.
class Faults {
 public:
  virtual void report(std::string_view message, std::string_view key) noexcept = 0;

 protected:
  ~Faults() = default;
};

namespace detail {

/// Runs `body` in the callee and returns its result. If `body` throws, this reports the error and
/// returns an empty result.
template <class Body>
auto guard(Faults& faults, const Body& body) noexcept {
  try {
    return body();
  } catch (const Error& error) {
    faults.report(error.what(), error.key());
  } catch (const std::bad_alloc&) {
    faults.report("out of memory", {});
  } catch (const std::exception& error) {
    faults.report(error.what(), {});
  } catch (...) {
    faults.report("threw something that is not a std::exception", {});
  }
  return decltype(body())();
}

/// Stores a reported error in the caller, to be thrown after the call returns.
class Fault final : public Faults {
 public:
  void report(std::string_view what, std::string_view where) noexcept override {
    failed = true;
    message = what;
    key = where;
  }

  void rethrow() const {
    if (failed) [[unlikely]]
      throw Error(message, key);
  }

  bool failed = false;
  std::string message, key;
};

/// Makes a call that takes `Faults&`, and throws what it reported.
template <class Call>
auto checked(const Call& call) {
  Fault fault;
  if constexpr (std::is_void_v<decltype(call(fault))>) {
    call(fault);
    fault.rethrow();
  } else {
    auto result = call(fault);
    fault.rethrow();
    return result;
  }
}

}  // namespace detail
}  // namespace paddock
