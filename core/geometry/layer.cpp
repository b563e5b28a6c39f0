#include "geometry/layer.hpp"

#include <bit>
#include <functional>
#include <numeric>

namespace paddock::core {
namespace {

constexpr std::size_t most_cells_per_piece = 4;  // bounds a grid's memory
// The counting sort keeps the count of cell c in entry c + 2; see `sort_into_cells`.
constexpr std::size_t count_offset = 2;
constexpr std::size_t ahead = 32;  // pieces that take as long as a fetch from memory

}  // namespace

void SplitPoints::resize(std::size_t count) {
  for (std::vector<float>* array : {&x_high, &x_low, &y_high, &y_low})
    array->resize(count + padding);
}

void SplitPoints::set(std::size_t i, Vec2 point) {
  const SplitFloat x(point.x), y(point.y);
  x_high[i] = x.high;
  x_low[i] = x.low;
  y_high[i] = y.high;
  y_low[i] = y.low;
}

void SplitEdges::resize(std::size_t count) {
  starts.resize(count);
  ends.resize(count);
}

void SplitEdges::set(std::size_t i, const Edge& edge) {
  starts.set(i, edge.a);
  ends.set(i, edge.b);
}

void Layer::add(Index index, Flags flags, const Outline& outline, std::uint32_t tested,
                std::uint32_t wanted) {
  for (const Piece& piece : outline.pieces) {
    if ((piece.tags & tested) != wanted) continue;
    // A disc's radius is exact; a circle round edges must enclose them after rounding.
    const double signed_radius =
        piece.edge_count == 0 ? piece.radius : -(piece.radius * rounding_growth + rounding_margin);
    // Too much only costs a look at the backs of some edges.
    constexpr float inside_growth = 1.001F;
    sources.push_back({piece.center, outline.edges.data() + piece.first_edge, index,
                       piece.tags | flags, static_cast<std::uint32_t>(edge_total_),
                       piece.edge_count, static_cast<float>(signed_radius),
                       piece.inside_radius * inside_growth});
    edge_total_ += piece.edge_count;
    total_load_ += std::max(piece.edge_count, 1U);
    has_compounds_ = has_compounds_ || (piece.tags & tag::compound) != 0;
  }
}

void Layer::prepare() {
  const std::size_t count = sources.size();
  slot_count_ = static_cast<std::uint32_t>(count);
  placed_.resize(count);
  cell_of_.resize(count);
  source.resize(count);
  centers.resize(count);
  radius.resize(count + SplitPoints::padding);
  owner.resize(count + SplitPoints::padding);
  tags.resize(count + SplitPoints::padding);
  edges.resize(edge_total_);
  std::iota(source.begin(), source.end(), 0);

  constexpr std::size_t few = 48;  // reading this many beats looking cells up
  if (count <= few) {
    load_per_area_ = infinity;
    return;
  }
  // Every query reaches out by the largest radius in the grid, so a few giants stay out of it.
  constexpr std::size_t most_giants = 16;
  std::vector<float> sizes(count);
  std::ranges::transform(sources, sizes.begin(),
                         [](const Source& s) { return std::abs(s.radius); });
  std::nth_element(sizes.begin(), sizes.begin() + most_giants, sizes.end(), std::greater());
  const float giant = 2 * sizes[most_giants];
  const auto giants = std::stable_partition(
      sources.begin(), sources.end(), [&](const Source& s) { return std::abs(s.radius) <= giant; });
  gridded_ = static_cast<std::uint32_t>(giants - sources.begin());
  add_levels();
}

/// Where a crowd of pieces is far smaller than the rest, it gets a grid of its own.
void Layer::add_levels() {
  constexpr double far_smaller = 16;  // as a ratio of radii
  // Fewer pieces don't repay a second look-up in each query.
  constexpr std::ptrdiff_t crowd = 1024;
  for (std::uint32_t end = gridded_; end > 0; end = levels_.back().begin) {
    const std::span<Source> left = std::span(sources).first(end);
    Level& level = levels_.emplace_back(Level{.end = end});
    for (const Source& piece : left)
      level.largest = std::max(level.largest, std::abs(piece.radius) * rounding_growth);
    const auto is_small = [&](const Source& piece) {
      return std::abs(piece.radius) * far_smaller < level.largest;
    };
    if (const std::ptrdiff_t small = std::ranges::count_if(left, is_small); small >= crowd) {
      std::stable_partition(left.begin(), left.end(), is_small);
      level.begin = static_cast<std::uint32_t>(small);
    }
    level.cell_starts.reserve(most_cells_per_piece * (level.end - level.begin) + count_offset);
  }
}

void Layer::place(const Bodies& bodies) {
  if (placed_.size() != sources.size()) prepare();
  place_sources(bodies, gridded_, slot_count_);
  if (!levels_.empty()) load_per_area_ = 0;
  for (Level& level : levels_)
    load_per_area_ += sort_into_cells(level, place_sources(bodies, level.begin, level.end));
  fill_slots();
}

Box Layer::place_sources(const Bodies& bodies, std::size_t begin, std::size_t end) {
  Box box{{infinity, infinity}, {-infinity, -infinity}};
  for (std::size_t i = begin; i < end; ++i) {
    const Source& piece = sources[i];
    const Vec2 position = bodies.position(piece.owner), heading = bodies.heading(piece.owner);
    const Vec2 center = position + rotate(piece.center, heading);
    box = box.including(center);
    placed_[i] = {center, piece.radius, static_cast<std::int32_t>(piece.owner),
                  static_cast<std::int32_t>(piece.tags)};
    for (std::size_t k = 0; k < piece.edge_count; ++k) {
      const auto& [a, b] = piece.body_edges[k];
      edges.set(piece.first_edge + k,
                {position + rotate(a, heading), position + rotate(b, heading)});
    }
  }
  return box;
}

void Layer::fill_slots() {
  for (std::size_t slot = 0; slot < slot_count_; ++slot) {
    if (slot + ahead < slot_count_) __builtin_prefetch(&placed_[source[slot + ahead]]);
    const PlacedPiece& piece = placed_[source[slot]];
    centers.set(slot, piece.center);
    radius[slot] = piece.radius;
    owner[slot] = piece.owner;
    tags[slot] = piece.tags;
  }
}

/// Counts the pieces in cells of area `spacing` squared. Returns how many share a typical piece's.
double Layer::count_cells(Level& level, Box box, double spacing) {
  // Tall rows give a ray fan few runs to read, and narrow columns give a small query short ones.
  const auto divide = [](double low, double high, double size) {
    const double last = std::floor((high - low) / size);
    return Axis{low, 1 / size, last, static_cast<std::uint64_t>(last) + 1, ~std::uint64_t{0}};
  };
  Axis columns = divide(box.low.x, box.high.x, spacing / 2);
  Axis rows = divide(box.low.y, box.high.y, spacing * 2);
  const double count = level.end - level.begin;
  const auto wrap = [](Axis& cells) {
    cells.stored = std::bit_ceil(cells.stored) / 2;
    cells.mask = cells.stored - 1;
  };
  while (static_cast<double>(columns.stored) * static_cast<double>(rows.stored) >
         most_cells_per_piece * count) {
    // Columns are a quarter the size of rows, so this wraps the side that is longer in metres.
    if (columns.stored > 4 * rows.stored) wrap(columns);
    else wrap(rows);
  }
  level.columns = columns;
  level.rows = rows;
  level.cell_starts.assign(columns.stored * rows.stored + count_offset, 0);
  const std::span<std::uint32_t> cells = std::span(cell_of_).first(level.end).subspan(level.begin);
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const Vec2 center = placed_[level.begin + k].center;
    cells[k] = static_cast<std::uint32_t>((rows.of(center.y) & rows.mask) * columns.stored +
                                          (columns.of(center.x) & columns.mask));
  }
  std::uint32_t* const counts = level.cell_starts.data() + count_offset;
  std::uint64_t pairs = 0;
  for (const std::uint32_t cell : cells) {
    pairs += counts[cell];
    ++counts[cell];
  }
  return 1 + 2 * static_cast<double>(pairs) / count;
}

double Layer::sort_into_cells(Level& level, Box box) {
  const std::uint32_t count = level.end - level.begin;
  const Vec2 size = box.size();
  constexpr double least_spacing = 1e-6;  // m, for pieces of no size
  const double finest = std::max(level.largest, least_spacing);
  double spacing =
      std::max({std::sqrt(size.x * size.y / count), (size.x + size.y) / count, finest});
  double crowding = count_cells(level, box, spacing);
  // Clusters and strays make the mean density a poor guide, so measure it and try again.
  constexpr int most_retries = 6;
  constexpr double most_crowding = 6, wanted_crowding = 2;  // pieces in a typical piece's cell
  for (int retry = 0; retry < most_retries && crowding > most_crowding && spacing > finest;
       ++retry) {
    spacing = std::max(spacing / std::sqrt(crowding / wanted_crowding), finest);
    crowding = count_cells(level, box, spacing);
  }

  // Entry c + 1 runs from the start of cell c to its end, which is where cell c + 1 starts.
  std::vector<std::uint32_t>& starts = level.cell_starts;
  starts[0] = level.begin;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::uint32_t i = level.begin, end = level.end; i < end; ++i) {
    if (i + 2 * ahead < end) {
      __builtin_prefetch(&starts[cell_of_[i + 2 * ahead] + 1]);
      __builtin_prefetch(&source[starts[cell_of_[i + ahead] + 1]], 1);
    }
    std::uint32_t& slot = starts[cell_of_[i] + 1];
    source[slot] = i;
    ++slot;
  }
  return std::max(crowding - 1, 1.0) / (spacing * spacing) * total_load_ /
         static_cast<double>(sources.size());
}

}  // namespace paddock::core
