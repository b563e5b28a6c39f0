// Writes a running world as a world file.
#pragma once

#include "paddock/world_writer.hpp"
#include "step/live_world.hpp"

namespace paddock::core {

class WorldWriterService final : public WorldWriter {
 public:
  explicit WorldWriterService(const LiveWorld& live) : live_(live) {}

 private:
  void write(TextSink sink, Faults& faults) const noexcept override;

  const LiveWorld& live_;
};

}  // namespace paddock::core
