// One live object of a plugin's type.
#pragma once

#include "base/scratch.hpp"
#include "config/binder.hpp"
#include "registry/registry.hpp"

namespace paddock::core {

/// A plugin as a world names it.
struct Choice {
  const Plugin* plugin = nullptr;
  const Node* settings = nullptr;  // its checked parameters, or just its name
};

class Instance {
 public:
  /// With default parameters. Failures are reported at `choice.settings`.
  explicit Instance(Choice choice);

  const Choice& choice() const { return choice_; }
  const Descriptor& descriptor() const { return choice_.plugin->descriptor; }
  void* object() const { return object_.get(); }
  Target params() const { return {descriptor().params, object()}; }

  /// Takes the parameters of `choice().settings`, which were checked when `owner` was read.
  void configure(const Document* owner, const ReadingContext& context) const {
    Binder::fill(params(), *choice_.settings, owner, context);
  }

  /// Calls a hook if the plugin has it. The error names the plugin, the hook and the library.
  template <class Argument>
  void call(Hook<Argument> Descriptor::*hook, std::type_identity_t<Argument>& argument,
            const char* hook_name) const {
    const Hook<Argument> function = descriptor().*hook;
    if (function == nullptr) return;
    const ScratchScope scratch;
    detail::Fault fault;
    function(object(), argument, fault);
    if (fault.failed) [[unlikely]]
      fail(fault, hook_name);
  }

  /// Throws `message` as this plugin's failure.
  [[noreturn]] void fail(const std::string& message) const;

 private:
  [[noreturn]] void fail(const detail::Fault& fault, const char* hook_name) const;

  Choice choice_;
  std::unique_ptr<void, void (*)(void*)> object_;
};

/// A failure at a place in the world file. Loading gathers these; later they are thrown as they
/// are.
class LocatedError : public Error {
 public:
  LocatedError(Location where, const std::string& what);

  Location location() const { return {source_.c_str(), line_, column_}; }

  std::string message;

 private:
  std::string source_;  // a copy, as the error may outlive the document
  std::uint32_t line_, column_;
};

}  // namespace paddock::core
