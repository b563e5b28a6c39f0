#pragma once

#include <nlohmann/json.hpp>
#include <sstream>

#include "support/process.hpp"

namespace test {

using Json = nlohmann::json;

/// What a command that succeeds prints with `--json`.
inline Json sim_json(std::vector<std::string> words, const Launch& launch = {}) {
  words.emplace_back("--json");
  return Json::parse(succeeds(sim(std::move(words), launch)));
}

inline std::vector<Json> read_trace(const fs::path& file) {
  std::vector<Json> steps;
  std::istringstream lines(read(file));
  for (std::string line; std::getline(lines, line);) steps.push_back(Json::parse(line));
  return steps;
}

}  // namespace test
