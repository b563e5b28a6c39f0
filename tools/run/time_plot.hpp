// Plots objects' channels over the time of a run.
#pragma once

#include <paddock/output_file.hpp>
#include <paddock/sdk.hpp>

#include "common/chart.hpp"

namespace paddock::tools {

struct TimePlotOptions {
  std::string path, size;
  std::vector<std::string> channels, objects;

  static constexpr std::array params{
      param<&TimePlotOptions::path>("plot", "Plot channels over time into a .png, .svg or .pdf")
          .in("FILE"),
      param<&TimePlotOptions::channels>("channel",
                                        "What to plot, such as speed, clearance, battery or "
                                        "ranges[3]; by default speed and clearance")
          .in("NAME"),
      param<&TimePlotOptions::objects>("of", "The object to plot; by default every robot")
          .in("NAME"),
      param<&TimePlotOptions::size>(
          "plot_size", "The plot's size in inches, as in 3.4x2.5; add cm or mm for those units")
          .in("WxH")};
};

class TimePlot {
 public:
  /// Records the start. It throws if an object or a channel is unknown.
  TimePlot(const TimePlotOptions& options, const World& world);

  void record(const World& world);
  /// For a run that has gone back to this time, in s.
  void forget_after(double time);
  void finish();

 private:
  struct Quantity {
    std::string name;
    std::optional<std::size_t> item;  // of a row; without one, a longer row gives its least
  };
  struct Followed {
    ObjectId id;
    double theta = std::nan("");  // after the last step
  };

  void choose_objects(const World& world, std::span<const std::string> names);
  void add_panel(const World& world, const std::string& text);
  /// NaN if the object has none.
  static double read(const World& world, Index i, const Quantity& quantity,
                     const Followed& followed);

  std::string path_;
  OutputFile file_;
  std::vector<Quantity> quantities_;
  std::vector<Followed> objects_;
  Chart chart_;
  std::size_t points_ = 0;
};

}  // namespace paddock::tools
