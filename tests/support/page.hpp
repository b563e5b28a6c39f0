// The page of a running `sim`, and a browser that shows it.
#pragma once

#include <fmt/core.h>

#include <regex>

#include "support/process.hpp"

namespace test {

struct Address {
  std::string url, port, token;

  explicit Address(Process& process) {
    std::string said;
    std::smatch match;
    test::await(
        [&] {
          said = process.output().err + process.output().out;  // a terminal has both in one
          return std::regex_search(
              said, match, std::regex(R"(http://127\.0\.0\.1:(\d+)/\?token=(\w{32})(?=\r?\n))"));
        },
        "the address");
    url = match.str(0);
    port = match[1];
    token = match[2];
  }
};

const fs::path geckodriver = source_dir / "build/geckodriver/bin/geckodriver";

class Browser {
 public:
  enum class Make { chromium, firefox };

  /// Returns once the browser is up, which takes long enough to miss a short run.
  explicit Browser(Make make) : process_(command_for(make), {.terminal = true}) {
    evaluate("page.title");
  }
  explicit Browser(const Address& address, Make make = Make::chromium) : Browser(make) {
    visit(address);
  }

  void visit(const Address& address) { evaluate("visit('" + address.url + "')"); }

  /// What an expression of browser.py prints.
  std::string evaluate(const std::string& python) {
    const std::size_t before = process_.output().out.size();
    process_.type(python + "\n");
    ++lines_;
    process_.await_output(fmt::format("[done {}]", lines_));
    return process_.output().out.substr(before);
  }

  /// Waits until an expression of browser.py is true.
  void await(const std::string& condition) { evaluate("wait_for(lambda: " + condition + ")"); }

  void close() {
    process_.type("\x04");
    succeeds(process_.finish());
  }

 private:
  static std::vector<std::string> command_for(Make make) {
    std::vector<std::string> words{"/usr/bin/python3", "-B",
                                   source_dir / "tests/support/browser.py"};
    if (make == Make::firefox) words.push_back(geckodriver);
    return words;
  }

  Process process_;
  int lines_ = 0;
};

}  // namespace test
