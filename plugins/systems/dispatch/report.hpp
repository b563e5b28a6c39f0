// The system `dispatch_report`. It is apart from `dispatch`, so that clones and sweeps write no
// file.
#pragma once

#include <fmt/core.h>

#include <paddock/csv.hpp>
#include <paddock/output_file.hpp>

#include "records.hpp"

namespace dispatch {

using namespace paddock;

class Report {
 public:
  static constexpr bool external = true;

  std::string path;

  static constexpr std::array params{
      param<&Report::path>("file", "A CSV file with a row for each robot").required()};

  void build(Setup& setup) {
    phases_ = setup.input<std::uint8_t>(phase_channel);
    records_ = setup.input<double>(record_channel);
    file_.emplace(path, setup.world(), "file");
  }

  void shutdown(World& world) {
    if (world.clock().step == 0) return;
    file_->write("robot,jobs,distance,utilization,blocked_time\n");
    for (const Index i : world.in_id_order()) {
      if (phases_[i].empty() || Phase{phases_[i][0]} == Phase::absent) continue;
      const std::span<const double> own = records_[i];
      const double present = std::max(own[record::present_time], world.clock().dt);
      file_->write(fmt::format("{},{},{:.6g},{:.4f},{:.6g}\n", csv_text(world.object(i).name),
                               own[record::jobs], own[record::distance],
                               own[record::busy_time] / present, own[record::blocked_time]));
    }
    file_->commit();
  }

 private:
  Input<std::uint8_t> phases_;
  Input<double> records_;
  std::optional<OutputFile> file_;
};

}  // namespace dispatch
