#include "network.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <paddock/text.hpp>

#include "../../maps/scene/file_faults.hpp"
#include "runtime.hpp"

namespace policy {
namespace {

constexpr std::size_t max_file_size = std::size_t{1} << 30;  // bytes
constexpr std::size_t max_inputs = 32;
constexpr std::size_t max_input_size = std::size_t{1} << 20;  // numbers

std::size_t hash_of_file(const std::string& path) {
  return path.empty() ? 0 : std::hash<std::string>()(paddock::read_file(path, max_file_size));
}

/// Null unless the type is a tensor of float32.
const OrtTensorTypeAndShapeInfo* as_float_tensor(const OrtTypeInfo& type, const std::string& file) {
  const OrtTensorTypeAndShapeInfo* tensor = nullptr;
  check(ort().CastTypeInfoToTensorInfo(&type, &tensor), file);
  if (tensor == nullptr) return nullptr;
  ONNXTensorElementDataType element{};
  check(ort().GetTensorElementType(tensor, &element), file);
  return element == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT ? tensor : nullptr;
}

paddock::Error refusal(const std::string& file, const std::string& reason) {
  return paddock::Error(paddock::printable(file + " " + reason), "file");
}

}  // namespace

std::string Network::weights_file(const std::string& path) {
  const std::string beside = path + ".data";
  std::error_code ignored;
  return std::filesystem::is_regular_file(beside, ignored) ? beside : "";
}

std::shared_ptr<const Network> Network::open(const std::string& path) {
  using Key = std::tuple<std::string, std::size_t, std::size_t>;
  static std::mutex mutex;
  static std::map<Key, std::weak_ptr<const Network>> in_use;

  const Key key{path, hash_of_file(path), hash_of_file(weights_file(path))};
  const std::lock_guard lock(mutex);
  std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const Network> network = in_use[key].lock();
  if (!network) {
    network = std::make_shared<const Network>(path);
    in_use[key] = network;
  }
  return network;
}

template <class Take>
void Network::evaluate(std::span<float> input, const Take& take) const {
  const OrtApi& api = ort();
  const std::size_t count = inputs_.size();
  std::array<const char*, max_inputs> input_names{}, output_names{};
  std::array<OrtValue*, max_inputs> input_values{}, output_values{};
  std::array<Owned<OrtValue>, max_inputs> input_owners, output_owners;
  for (std::size_t k = 0; k < count; ++k) {
    const Input& own = inputs_[k];
    input_names[k] = own.name.c_str();
    output_names[k] = output_names_[k].c_str();
    check(api.CreateTensorWithDataAsOrtValue(
              runtime().main_memory, input.data(), own.size * sizeof(float), own.shape.data(),
              own.shape.size(), ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &input_values[k]),
          path_);
    input_owners[k].reset(input_values[k]);
    input = input.subspan(own.size);
  }
  check(api.Run(session_.get(), nullptr, input_names.data(), input_values.data(), count,
                output_names.data(), count, output_values.data()),
        path_);
  for (std::size_t k = 0; k < count; ++k) output_owners[k].reset(output_values[k]);
  for (std::size_t k = 0; k < count; ++k) {
    void* data = nullptr;
    std::size_t bytes = 0;
    check(api.GetTensorMutableData(output_values[k], &data), path_);
    check(api.GetTensorSizeInBytes(output_values[k], &bytes), path_);
    take(k, std::span(static_cast<const float*>(data), bytes / sizeof(float)));
  }
}

Network::Network(std::string path) : path_(std::move(path)) {
  start_session();
  read_inputs();
  read_outputs();
  // A file need not declare the sizes of its outputs, so a trial finds them.
  std::vector<float> zeros(observation_size() + memory_size_);
  evaluate(zeros, [&](std::size_t k, std::span<const float> values) {
    if (k == 0) {
      action_size_ = values.size();
    } else if (values.size() != inputs_[k].size) {
      throw refusal(path_,
                    fmt::format("can't be run as a recurrent network: its input '{}' has {} "
                                "numbers, but its output '{}' has {}",
                                inputs_[k].name, inputs_[k].size, output_names_[k], values.size()));
    }
  });
}

void Network::SessionDeleter::operator()(OrtSession* session) const {
  ort().ReleaseSession(session);
}

void Network::start_session() {
  model_files::refuse_lfs_pointer(path_, "file");
  if (model_files::file_begins_with(path_, "PK\x03\x04"))
    throw refusal(path_,
                  "is a zip archive, such as PyTorch saves; export the network to ONNX first");
  OrtSessionOptions* options = nullptr;
  check(ort().CreateSessionOptions(&options), path_);
  const Owned<OrtSessionOptions> owner(options);
  // With one thread there is no pool. A second C library must not start threads.
  check(ort().SetIntraOpNumThreads(options, 1), path_);
  check(ort().SetInterOpNumThreads(options, 1), path_);
  // Each of these has a lock, at which our threads would queue.
  check(ort().DisableCpuMemArena(options), path_);
  check(ort().DisableMemPattern(options), path_);
  // It would map the file of weights, and then see what a new export writes over it.
  const std::filesystem::path weights_path = weights_file(path_);
  const std::string weights_name = weights_path.filename();
  std::string weights;
  if (!weights_path.empty()) {
    model_files::refuse_lfs_pointer(weights_path, "file");
    weights = paddock::read_file(weights_path, max_file_size);
    const char* const name = weights_name.c_str();
    char* const data = weights.data();
    const std::size_t size = weights.size();
    check(ort().AddExternalInitializersFromFilesInMemory(options, &name, &data, &size, 1), path_);
  }
  OrtSession* session = nullptr;
  check(ort().CreateSession(runtime().environment, path_.c_str(), options, &session), path_);
  session_.reset(session);
}

void Network::read_inputs() {
  std::size_t count = 0;
  check(ort().SessionGetInputCount(session_.get(), &count), path_);
  if (count == 0 || count > max_inputs)
    throw refusal(path_, fmt::format("has {} inputs, but may have 1 to {}", count, max_inputs));
  for (std::size_t k = 0; k < count; ++k) {
    char* name = nullptr;
    check(ort().SessionGetInputName(session_.get(), k, runtime().allocator, &name), path_);
    Input input{.name = Owned<char>(name).get()};

    OrtTypeInfo* type = nullptr;
    check(ort().SessionGetInputTypeInfo(session_.get(), k, &type), path_);
    const Owned<OrtTypeInfo> owner(type);
    const OrtTensorTypeAndShapeInfo* const tensor = as_float_tensor(*type, path_);
    if (tensor == nullptr)
      throw refusal(path_, fmt::format("has an input '{}' that is not of float32", input.name));

    std::size_t rank = 0;
    check(ort().GetDimensionsCount(tensor, &rank), path_);
    input.shape.resize(rank);
    check(ort().GetDimensions(tensor, input.shape.data(), rank), path_);
    for (std::int64_t& length : input.shape) {
      // A length that is left open is the batch's. Robots run one by one, so that the bits of
      // each don't depend on the others.
      length = std::max<std::int64_t>(length, 1);
      if (static_cast<std::size_t>(length) > max_input_size / input.size)
        throw refusal(path_, fmt::format("has an input '{}' of more than the limit of {} numbers",
                                         input.name, max_input_size));
      input.size *= static_cast<std::size_t>(length);
    }
    if (k > 0) memory_size_ += input.size;
    inputs_.push_back(std::move(input));
  }
}

void Network::read_outputs() {
  std::size_t count = 0;
  check(ort().SessionGetOutputCount(session_.get(), &count), path_);
  if (count == 0) throw refusal(path_, "has no output");
  if (count < inputs_.size())
    throw refusal(path_, fmt::format("has an input '{}' that none of its outputs renews; only the "
                                     "first input is the observation",
                                     inputs_[count].name));
  for (std::size_t k = 0; k < inputs_.size(); ++k) {
    char* name = nullptr;
    check(ort().SessionGetOutputName(session_.get(), k, runtime().allocator, &name), path_);
    output_names_.emplace_back(Owned<char>(name).get());

    OrtTypeInfo* type = nullptr;
    check(ort().SessionGetOutputTypeInfo(session_.get(), k, &type), path_);
    const Owned<OrtTypeInfo> owner(type);
    if (as_float_tensor(*type, path_) == nullptr)
      throw refusal(path_,
                    fmt::format("has an output '{}' that is not of float32", output_names_[k]));
  }
}

void Network::run(std::span<float> input, std::span<float> output) const {
  evaluate(input, [&](std::size_t k, std::span<const float> values) {
    if (values.size() != (k == 0 ? action_size_ : inputs_[k].size))
      throw refusal(path_,
                    fmt::format("has changed the size of its output '{}'", output_names_[k]));
    std::ranges::copy(values, output.begin());
    output = output.subspan(values.size());
  });
}

}  // namespace policy
