// Carrying a Python plugin's exception past the engine, which itself carries only text.
#pragma once

#include <exception>

namespace paddock::python {

/// The first that a plugin has raised on this thread, and that no caller has had yet.
inline thread_local std::exception_ptr plugin_exception;

/// Runs `call` and throws what a plugin raised in it, in preference to the engine's account of it.
template <class Call>
void with_plugin_exceptions(const Call& call) {
  try {
    call();
  } catch (...) {
    if (!plugin_exception) throw;
  }
  if (!plugin_exception) return;
  const std::exception_ptr raised = plugin_exception;
  plugin_exception = nullptr;
  std::rethrow_exception(raised);
}

}  // namespace paddock::python
