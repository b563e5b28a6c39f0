// Requests to this process's own page, on loopback. "TOKEN" stands for its token.
#include <arpa/inet.h>

#include <cstdio>

#include "fuzz.hpp"

namespace {

using namespace fuzz;

constexpr std::size_t token_size = 32;
constexpr Index most_objects = 20;  // clicks may spawn them without end

struct Page {
  std::unique_ptr<Simulation> world;
  std::uint16_t port = 0;
  std::string token;

  /// The address is known only from what the renderer prints.
  Page() {
    const std::string log = as_file("");
    std::FILE* const usual = stderr;
    stderr = std::fopen(log.c_str(), "we");
    world = host().load(
        {.text = "world: {renderers: [web]}\ngui: {speed: inf}\nrobot: {kinematics: diff}"});
    static_cast<void>(std::fclose(stderr));
    stderr = usual;
    const std::string address = read_file(log, 1000);
    port = static_cast<std::uint16_t>(std::stoi(address.substr(address.rfind(':') + 1)));
    token = address.substr(address.find('=') + 1, token_size);
  }
};

}  // namespace

void fuzz::try_input(std::string_view input) {
  static const Page page;
  std::string request(input);
  if (const std::size_t at = request.find("TOKEN"); at != std::string::npos)
    request.replace(at, 5, page.token);
  const int client = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_in server{AF_INET, htons(page.port), {htonl(INADDR_LOOPBACK)}};
  // The fuzzer's own timer interrupts calls.
  while (connect(client, reinterpret_cast<const sockaddr*>(&server), sizeof server) != 0 &&
         errno != EISCONN) {
    if (errno != EINTR && errno != EALREADY) std::abort();
  }
  send(client, request.data(), request.size(), MSG_NOSIGNAL);
  shutdown(client, SHUT_WR);
  for (std::array<char, 1 << 14> answer{}; recv(client, answer.data(), answer.size(), 0) > 0;) {
  }
  close(client);
  page.world->poll_controls(false, [](const InputEvent& gesture) {
    page.world->apply_input(gesture);
    return true;
  });
  page.world->step();
  if (page.world->bodies().size > most_objects) page.world->reset();
}
