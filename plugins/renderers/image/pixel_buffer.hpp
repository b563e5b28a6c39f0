// The service through which a renderer hands its pixels to a program.
#pragma once

#include <paddock/basics.hpp>

namespace paddock {

class PixelBuffer {
 public:
  static constexpr std::string_view service_name = "paddock.pixel_buffer";

  /// Of the last picture that it was shown: rows from the top down, as 0x..RRGGBB.
  virtual Table<const std::uint32_t> pixels() const noexcept = 0;

 protected:
  ~PixelBuffer() = default;
};

}  // namespace paddock
