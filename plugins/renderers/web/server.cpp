#include "server.hpp"

#include <poll.h>

#include <utility>

namespace drawing {
namespace {

using namespace std::chrono_literals;
using Time = std::chrono::steady_clock;

// What one client may take. The times count from its connection.
constexpr auto time_to_ask = 2s, time_to_listen = 20s;
constexpr std::size_t most_request_bytes = 16 << 10, most_body_bytes = 1024;

constexpr int stop_poll_interval = 50;    // ms
constexpr std::size_t thread_count = 16;  // each open page holds one while it waits for news

/// One request and its answer.
class Exchange final : public httplib::Stream {
 public:
  Exchange(socket_t socket, const std::stop_token& stop) : socket_(socket), stop_(stop) {}

  bool is_readable() const override { return await(POLLIN, time_to_ask); }
  bool is_writable() const override { return await(POLLOUT, time_to_listen); }

  ssize_t read(char* into, std::size_t count) override {
    if (taken_ == received_) {
      if (received_ == request_.size() || !is_readable()) return -1;
      const ssize_t more =
          recv(socket_, &request_[received_], request_.size() - received_, MSG_DONTWAIT);
      if (more <= 0) return -1;
      received_ += static_cast<std::size_t>(more);
    }
    count = std::min(count, received_ - taken_);
    std::copy_n(&request_[taken_], count, into);
    taken_ += count;
    return static_cast<ssize_t>(count);
  }

  ssize_t write(const char* bytes, std::size_t count) override {
    for (std::size_t done = 0; done < count;) {
      if (!is_writable()) return -1;
      const ssize_t sent = send(socket_, bytes + done, count - done, MSG_NOSIGNAL | MSG_DONTWAIT);
      if (sent < 0) return -1;
      done += static_cast<std::size_t>(sent);
    }
    return static_cast<ssize_t>(count);
  }

  void get_remote_ip_and_port(std::string&, int&) const override {}
  void get_local_ip_and_port(std::string&, int&) const override {}
  socket_t socket() const override { return socket_; }

 private:
  bool await(short event, Time::duration allowed) const {
    pollfd wanted{socket_, event, 0};
    while (Time::now() < began_ + allowed) {
      if (poll(&wanted, 1, stop_.stop_requested() ? 0 : stop_poll_interval) > 0) return true;
      if (stop_.stop_requested()) break;
    }
    return false;
  }

  socket_t socket_;
  const std::stop_token& stop_;
  Time::time_point began_ = Time::now();
  std::array<char, most_request_bytes> request_{};
  std::size_t received_ = 0, taken_ = 0;
};

}  // namespace

BoundedServer::BoundedServer(std::stop_token stop) : stop_(std::move(stop)) {
  new_task_queue = [] { return new httplib::ThreadPool(thread_count); };
  set_payload_max_length(most_body_bytes);
  // The default, SO_REUSEPORT, would let two runs share a port.
  set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
}

bool BoundedServer::process_and_close_socket(socket_t socket) {
  bool answered = false, closed = false;
  try {
    Exchange exchange(socket, stop_);
    answered = process_request(exchange, true, closed,
                               [](httplib::Request& request) { request.ranges.clear(); });
  } catch (const std::exception&) {  // a request that can't be parsed just goes unanswered
  }
  close(socket);
  return answered;
}

}  // namespace drawing
