// How failures travel. Code on either side of a library's boundary throws; the boundary itself
// carries only text, so that the two sides need not come from one compiler.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace paddock {

/// Throw this, or any `std::exception`, from a hook; the engine adds the plugin's name.
class Error : public std::runtime_error {
 public:
  /// `key` is the parameter at fault, dotted if nested. The user is shown its line in the world.
  explicit Error(const std::string& message, std::string key = {})
      : std::runtime_error(message), key_(std::move(key)) {}

  const std::string& key() const { return key_; }

 private:
  std::string key_;
};

/// Where a call across the boundary leaves its failure.
class Faults {
 public:
  virtual void report(std::string_view message, std::string_view key) noexcept = 0;

 protected:
  ~Faults() = default;
};

namespace detail {

/// The callee's side: gives the result of `body`, or reports what it throws and gives an empty one.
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

/// The caller's side: keeps a report, to throw it once the call has returned.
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
