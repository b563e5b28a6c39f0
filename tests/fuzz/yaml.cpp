// The reader of YAML text alone: encodings, anchors, merges and limits.
#include "fuzz.hpp"

namespace {

struct Anything {
  paddock::Setting world;
  static constexpr std::array params{paddock::param<&Anything::world>("world", "Any value")};
};

}  // namespace

void fuzz::try_input(std::string_view input) {
  Anything keys;
  host().read(as_file(input), keys, discard);
}
