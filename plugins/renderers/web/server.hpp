// cpp-httplib, with a bound on the bytes and the time that one client can take. On its own it
// keeps header lines and chunked bodies of any length.
#pragma once

#include <httplib.h>

#include <stop_token>

namespace drawing {

class BoundedServer final : public httplib::Server {
 public:
  explicit BoundedServer(std::stop_token stop);

 private:
  bool process_and_close_socket(socket_t socket) override;

  std::stop_token stop_;
};

}  // namespace drawing
