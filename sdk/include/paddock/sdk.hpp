// All that a plugin needs. Start with plugin.hpp and kinds.hpp.
// Opt in to more with contacts.hpp, eigen.hpp, numpy_random.hpp, output_file.hpp, overlay.hpp,
// simd-inl.hpp and text.hpp.
#pragma once

#include "paddock/host.hpp"
#include "paddock/plugin.hpp"
