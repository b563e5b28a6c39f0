// Writers that take one frame at a time, so that memory doesn't grow with a film's length.
#pragma once

#include <memory>
#include <paddock/basics.hpp>
#include <paddock/output_file.hpp>

namespace drawing {

using Pixels = paddock::Table<const std::uint32_t>;  // rows from the top down

class Film {
 public:
  virtual ~Film() = default;
  /// All frames have the size of the first.
  virtual void add(Pixels frame) = 0;
  virtual void finish() = 0;
};

std::unique_ptr<Film> make_gif(paddock::OutputFile& file, double fps);
std::unique_ptr<Film> make_mp4(paddock::OutputFile& file, double fps);

}  // namespace drawing
