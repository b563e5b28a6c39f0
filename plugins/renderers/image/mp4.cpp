// Streams raw frames to ffmpeg. It gets the output as an open file, so no name of the user's
// reaches its command line.
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <paddock/text.hpp>

#include "film.hpp"

namespace drawing {
namespace {

class Mp4 final : public Film {
 public:
  Mp4(paddock::OutputFile& file, double fps) : file_(file), fps_(fps) {}
  ~Mp4() override {
    if (encoder_ > 0) kill(encoder_, SIGKILL);
    await_encoder();
  }

  void add(Pixels frame) override {
    if (encoder_ == 0) start(frame);
    std::span bytes = std::as_bytes(std::span(frame.data, frame.count * frame.length));
    while (!bytes.empty()) {
      const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR)
        throw paddock::Error("ffmpeg ended early; its message is above", "file");
      bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
    }
  }

  void finish() override {
    if (!await_encoder()) throw paddock::Error("ffmpeg failed; its message is above", "file");
  }

 private:
  void start(Pixels frame) {
    constexpr int output = 3;  // its descriptor in ffmpeg
    std::vector<std::string> words;
    // H.264 needs even sides, and players need yuv420p. Without tags, they guess the matrix from
    // the size. The pixels are sRGB, which has the primaries of BT.709.
    const std::string line = fmt::format(
        "ffmpeg -v error -xerror -f rawvideo -pix_fmt bgr0 -s {}x{} -r {} -i pipe:0 -vf "
        "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,"
        "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd "
        "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "
        "-c:v libx264 -preset veryfast -crf 18 -pix_fmt yuv420p -movflags +faststart -f mp4 -y "
        "/dev/fd/{}",
        frame.length, frame.count, fps_, output);
    for (const std::string_view word : paddock::split(line, ' ')) words.emplace_back(word);
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    // A socket, unlike a pipe, can be written to without the risk of SIGPIPE.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::system_error(errno, std::generic_category(), "socketpair");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, file_.descriptor(), output);
    // In a group of its own it is spared Ctrl-C, and can finish the film.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error =
        posix_spawnp(&encoder_, arguments[0], &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    socket_ = ends[0];
    if (error == 0) return;
    encoder_ = 0;
    throw paddock::Error("an MP4 needs the program ffmpeg on PATH; install it, or write a .gif",
                         "file");
  }

  bool await_encoder() {
    if (socket_ >= 0) close(socket_);
    socket_ = -1;
    int status = -1;
    while (encoder_ > 0 && waitpid(encoder_, &status, 0) < 0 && errno == EINTR) {
    }
    encoder_ = 0;
    return status == 0;
  }

  paddock::OutputFile& file_;
  double fps_;
  pid_t encoder_ = 0;
  int socket_ = -1;
};

}  // namespace

std::unique_ptr<Film> make_mp4(paddock::OutputFile& file, double fps) {
  return std::make_unique<Mp4>(file, fps);
}

}  // namespace drawing
