// Gives one command for ever, as for a test drive.
#include <algorithm>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

struct Constant {
  std::vector<double> command;

  static constexpr std::array params{
      param<&Constant::command>(
          "command", "The command, with one number for each input of the object's kinematics")
          .required()};

  void build(Setup& setup) const {
    const std::size_t size = setup.layout().command_size();
    if (command.size() == size) return;
    throw Error("its kinematics takes a command of " + std::to_string(size) +
                    " numbers, and this has " + std::to_string(command.size()),
                "command");
  }

  void decide(const Agents& agents) const {
    for (std::size_t k = 0; k < command.size(); ++k)
      std::ranges::fill(agents.command[k], command[k]);
  }
};

}  // namespace

PADDOCK_EXPORT(behavior<Constant>("constant", "Gives the same command in every step"))
