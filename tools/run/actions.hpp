#pragma once

#include <map>
#include <paddock/sdk.hpp>

namespace paddock::tools {

/// Commands from a CSV file. A row holds for its object from its step until that object's next row.
class Actions {
 public:
  /// Throws all that is wrong with the file, each with its line.
  Actions(const std::string& path, const World& world);

  /// Posts the commands for the coming step.
  void post(World& world);

 private:
  struct Start {
    std::uint64_t step;
    ObjectId object;

    auto operator<=>(const Start&) const = default;
  };

  struct Row {
    std::size_t line;
    std::vector<double> command;
  };

  std::string path_;
  std::map<Start, Row> waiting_;
  std::map<ObjectId, Row> current_;
};

}  // namespace paddock::tools
