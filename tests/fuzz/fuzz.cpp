#include "fuzz.hpp"

namespace fuzz {

Host& host() {
  static const std::unique_ptr<Host> made = [] {
    std::unique_ptr<Host> all = make_host();
    all->plugins(
        [&](const PluginInfo& plugin) {
          all->plugin(std::string(name_of(plugin.kind)).append("/").append(plugin.name));
        },
        {});
    return all;
  }();
  return *made;
}

std::unique_ptr<Simulation> load(LoadOptions options) {
  options.headless = true;
  options.on_warning = discard;
  return host().load(options);
}

void exercise(Simulation& world) {
  constexpr Index most_objects = 300;  // more would slow the fuzzer down
  if (world.bodies().size > most_objects) return;
  world.step(3);
  world.picture();
  world.done();
  world.resolved();
  const std::string state = world.save();
  const std::uint64_t hash = world.hash();
  world.restore(state);
  if (world.hash() != hash) std::abort();
}

std::string as_file(std::string_view bytes) {
  static const int file = memfd_create("input", MFD_CLOEXEC);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    std::abort();
  return "/proc/self/fd/" + std::to_string(file);
}

}  // namespace fuzz

extern "C" [[gnu::visibility("default")]] int LLVMFuzzerInitialize(int*, char***) {
  fuzz::host();
  return 0;
}

extern "C" [[gnu::visibility("default")]] int LLVMFuzzerTestOneInput(const std::uint8_t* bytes,
                                                                     std::size_t size) {
  fuzz::allowing_errors([&] { fuzz::try_input({reinterpret_cast<const char*>(bytes), size}); });
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

/// Changed bytes mostly break the syntax, so half of the time a whole number is swapped for a hard
/// one.
extern "C" [[gnu::visibility("default")]] std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes,
                                                                              std::size_t size,
                                                                              std::size_t most,
                                                                              unsigned seed) {
  constexpr std::array hard{"0",  "-1",  "1",   "2",    "1e-300", "1e-9", "0.001",
                            "70", "1e4", "1e8", "-1e8", "1e9",    "inf",  "nan"};
  paddock::Random random(seed);
  if (size < sizeof(double) || random.bits() % 2 == 0) return LLVMFuzzerMutate(bytes, size, most);
  std::string text(reinterpret_cast<const char*>(bytes), size);
  const char* const number = hard[random.bits() % hard.size()];
  const std::size_t place = random.bits() % (size - sizeof(double) + 1);
  const std::size_t start = text.find_first_of("0123456789", place);
  if (text.find('\0') != std::string::npos) {
    const double value = std::strtod(number, nullptr);
    text.replace(place, sizeof value, reinterpret_cast<const char*>(&value), sizeof value);
  } else if (start != std::string::npos) {
    text.replace(start, text.find_first_not_of("0123456789.", start) - start, number);
  }
  return text.copy(reinterpret_cast<char*>(bytes), most);
}
