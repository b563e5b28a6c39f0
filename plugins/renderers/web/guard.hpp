// Who may use the page.
#pragma once

#include <arpa/inet.h>
#include <fmt/format.h>
#include <httplib.h>
#include <sys/random.h>

#include <climits>
#include <paddock/text.hpp>

namespace drawing {

class Guard {
 public:
  explicit Guard(std::string host) : host_(std::move(host)) {
    constexpr std::size_t token_bytes = 16;
    std::array<std::uint8_t, token_bytes> bytes{};
    if (getentropy(bytes.data(), bytes.size()) != 0)
      throw paddock::Error("the system has no random bytes for a token");
    token_ = fmt::format("{:02x}", fmt::join(bytes, ""));
    std::array<char, HOST_NAME_MAX + 2> name{};
    gethostname(name.data(), name.size() - 1);
    machine_ = name.data();
  }

  const std::string& token() const { return token_; }
  bool is_local() const { return is_loopback(host_); }
  /// The name to print.
  std::string public_name() const {
    if (host_ == "0.0.0.0" || host_ == "::") return machine_;
    return host_.find(':') != std::string::npos ? "[" + host_ + "]" : host_;
  }

  /// Why a request is refused, or nothing.
  std::string_view objection(const httplib::Request& request) const {
    const std::string host = request.get_header_value("Host"),
                      given = request.get_param_value("token");
    if (!is_ours(host)) return "This is not the server's name.";
    if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
      return "Other sites may not use this server.";
    // It takes the same time wherever the first difference lies.
    int difference = given.size() == token_.size() ? 0 : 1;
    for (std::size_t k = 0; k < std::min(given.size(), token_.size()); ++k)
      difference |= given[k] ^ token_[k];
    return difference == 0 ? "" : "Open the whole address that sim printed, with its token.";
  }

 private:
  static bool is_address(const std::string& name) {
    in6_addr address{};
    return inet_pton(AF_INET, name.c_str(), &address) == 1 ||
           inet_pton(AF_INET6, name.c_str(), &address) == 1;
  }
  static bool is_loopback(const std::string& name) {
    return name == "localhost" || name == "::1" || (name.starts_with("127.") && is_address(name));
  }

  /// A stranger's name may have been pointed at this machine. Any port will do, as SSH forwards
  /// them.
  bool is_ours(const std::string& host) const {
    const std::string name =
        paddock::lower_case(host.starts_with('[') ? host.substr(1, host.find(']') - 1)
                                                  : host.substr(0, host.find(':')));
    return is_loopback(name) ||
           (!is_local() && (is_address(name) || paddock::equal_ignoring_case(name, host_) ||
                            paddock::equal_ignoring_case(name, machine_)));
  }

  std::string host_, machine_, token_;
};

}  // namespace drawing
