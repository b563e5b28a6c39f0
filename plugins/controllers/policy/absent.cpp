// Stands in for the controller in a build without ONNX Runtime, to say what is missing.
#include <paddock/sdk.hpp>

#include "package.hpp"

namespace policy {
namespace {

using namespace paddock;

struct Absent {
  Setting keys;

  static constexpr std::array params{all_keys<&Absent::keys>()};

  static void build(Setup& /*setup*/) {
    throw Error(std::string("it needs ONNX Runtime, which this build of Paddock lacks; `tools/dev "
                            "run` installs it, or else install ") +
                    runtime_package + " from conda-forge and build again",
                "name");
  }
  static void control(const Control& /*control*/) {}
};

}  // namespace
}  // namespace policy

PADDOCK_EXPORT(paddock::controller<policy::Absent>(
    "policy", "Runs an ONNX network; this build lacks ONNX Runtime"))
