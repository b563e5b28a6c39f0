#include "registry/instance.hpp"

namespace paddock::core {

LocatedError::LocatedError(Location where, const std::string& what)
    : Error(fmt::format("{}: error: {}", to_string(where), what)),
      message(what),
      source_(where.source),
      line_(where.line),
      column_(where.column) {}

Instance::Instance(Choice choice) : choice_(choice), object_(nullptr, descriptor().destroy) {
  detail::Fault fault;
  object_.reset(descriptor().create(fault));
  if (fault.failed) fail(fault, "its constructor");
}

void Instance::fail(const std::string& message) const {
  const std::string& library = choice_.plugin->library;
  throw LocatedError(choice_.settings->location,
                     fmt::format("{} {}{}", choice_.plugin->title(), message,
                                 library.empty() ? ""
                                                 : "\n  the plugin is in " + library +
                                                       "; fix it, or remove it from the world"));
}

void Instance::fail(const detail::Fault& fault, const char* hook_name) const {
  // With a key, the plugin has found fault with the user's input and not with itself.
  if (fault.key.empty()) fail(fmt::format("failed in {}: {}", hook_name, fault.message));
  throw LocatedError(choice_.settings->locate(fault.key),
                     fmt::format("{}: {}", choice_.plugin->title(), fault.message));
}

}  // namespace paddock::core
