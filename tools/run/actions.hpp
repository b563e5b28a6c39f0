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
  struct Row {
    std::size_t line;
    std::vector<double> command;
  };

  std::string path_;
  std::map<std::pair<std::uint64_t, ObjectId>, Row> waiting_;  // by step and object
  std::map<ObjectId, Row> current_;
};

}  // namespace paddock::tools
