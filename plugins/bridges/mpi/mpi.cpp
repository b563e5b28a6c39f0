#include <mpi.h>

#include <list>
#include <paddock/cluster.hpp>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

class Mpi final : public Cluster {
 public:
  static constexpr bool external = true;

  void build(Setup& setup) {
    int is_started = 0;
    MPI_Initialized(&is_started);
    if (is_started != 0) throw Error("MPI can be started only once in a process");
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    setup.offer<Cluster>(*this);
  }

  void shutdown(World&) {
    for (Outgoing& outgoing : outgoing_) MPI_Wait(&outgoing.request, MPI_STATUS_IGNORE);
    MPI_Finalize();
  }

  int rank() const noexcept override { return rank_; }
  int size() const noexcept override { return size_; }

  void send(int to, std::string_view message) noexcept override {
    // A slow receiver must not hold back the memory of the messages to all others.
    if (outgoing_.size() >= tidy_at_) {
      outgoing_.remove_if([](Outgoing& outgoing) {
        int is_done = 0;
        MPI_Test(&outgoing.request, &is_done, MPI_STATUS_IGNORE);
        return is_done != 0;
      });
      tidy_at_ = 2 * outgoing_.size() + 1;
    }
    Outgoing& outgoing = outgoing_.emplace_back(Outgoing{std::string(message)});
    MPI_Isend(outgoing.bytes.data(), static_cast<int>(message.size()), MPI_CHAR, to, tag,
              MPI_COMM_WORLD, &outgoing.request);
  }

  bool receive(int& from, std::string_view& message) noexcept override {
    int has_come = 0, count = 0;
    MPI_Status status;
    // Open MPI's probe looks before it reads the network, so a first try misses what is waiting.
    for (int attempt = 0; attempt < 2 && has_come == 0; ++attempt)
      MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &has_come, &status);
    if (has_come == 0) return false;
    MPI_Get_count(&status, MPI_CHAR, &count);
    incoming_.resize(static_cast<std::size_t>(count));
    from = status.MPI_SOURCE;
    MPI_Recv(incoming_.data(), count, MPI_CHAR, from, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    message = incoming_;
    return true;
  }

 private:
  static constexpr int tag = 0;  // all messages are of one kind

  struct Outgoing {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  int rank_ = 0, size_ = 1;
  std::list<Outgoing> outgoing_;
  std::size_t tidy_at_ = 1;  // so many outgoing messages
  std::string incoming_;
};

}  // namespace

PADDOCK_EXPORT(paddock::system<Mpi>(
    "mpi", "Connects the processes of mpirun as the Cluster service; sweeps load it"))
