// A neural network from an ONNX file, run by ONNX Runtime.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct OrtSession;

namespace policy {

/// Its first input is the observation, and its first output the action. Any further inputs are the
/// memory of a recurrent network, and the further outputs renew them, in the same order.
/// It has no state, and any number of threads may run it at once.
class Network {
 public:
  /// All who ask for one file with the same contents share a network. Errors name the file.
  static std::shared_ptr<const Network> open(const std::string& path);
  /// The file beside `path` in which PyTorch's exporter puts the weights; empty if there is none.
  static std::string weights_file(const std::string& path);

  explicit Network(std::string path);

  std::size_t observation_size() const { return inputs_.front().size; }
  std::size_t action_size() const { return action_size_; }
  std::size_t memory_size() const { return memory_size_; }

  /// `input` has the observation and then the memory. `output` gets the action and the new memory.
  void run(std::span<float> input, std::span<float> output) const;

 private:
  struct Input {
    std::string name;
    std::vector<std::int64_t> shape;
    std::size_t size = 1;
  };
  struct SessionDeleter {
    void operator()(OrtSession* session) const;
  };

  void start_session();
  void read_inputs();
  void read_outputs();
  /// Calls `take(k, values)` for each output that is used.
  template <class Take>
  void evaluate(std::span<float> input, const Take& take) const;

  std::string path_;
  std::unique_ptr<OrtSession, SessionDeleter> session_;
  std::vector<Input> inputs_;
  std::vector<std::string> output_names_;  // as many as there are inputs
  std::size_t action_size_ = 0, memory_size_ = 0;
};

}  // namespace policy
