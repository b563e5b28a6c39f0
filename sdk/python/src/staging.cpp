#include "staging.hpp"

#include <cstring>

namespace paddock::python {
namespace {

/// As `View.rows`, `have_flag` and `clearances` give them.
std::span<const double> numbers_of(const World& world, Index i, const Stage::Probe& probe,
                                   std::size_t width) {
  const auto& [method, field, number, array] = probe;
  const Bodies& b = world.bodies();
  const Geometry& geometry = world.geometry();
  thread_local std::vector<double> numbers;
  if (method == "have_flag") return numbers = {b.is(i, static_cast<Flags>(number)) ? 1.0 : 0.0};
  if (method == "clearances")
    return numbers = {std::min(
               number, geometry.clearance(geometry.shape(i), b.pose(i), number, {i}).distance)};
  if (field == "goal") return numbers = {b.goal_x[i], b.goal_y[i], b.goal_theta[i]};
  if (field == "world_velocity") return numbers = {b.vx[i], b.vy[i]};
  numbers.clear();
  if (field == "state") numbers = {b.x[i], b.y[i], b.theta[i]};
  const Table<const double>& table = field == "state" ? b.extra : command_table(b, field);
  for (std::size_t k = 0; k < table.count && numbers.size() < width; ++k)
    numbers.push_back(table[k][i]);
  return numbers;
}

/// Calls `visit(own, staged)` with the bytes of each row, until that gives false.
template <class Visit>
bool for_staged_rows(const Stage& stage, std::size_t number, const World& world,
                     const Visit& visit) {
  for (std::size_t row = number * stage.objects.size(); const ObjectId id : stage.objects) {
    const Index i = world.index_of(id);
    if (i == nobody) return false;
    for (const Stage::Probe& probe : stage.probes) {
      const auto& [method, name, slot, array] = probe;
      const std::size_t size = array.nbytes() / array.shape(0);
      const std::span staged(static_cast<std::byte*>(array.data()) + row * size, size);
      bool goes_on = false;
      const auto offer = [&](auto values) {
        goes_on = values.size_bytes() == size && visit(std::as_bytes(values), staged);
      };
      if (method != "readings") {
        offer(numbers_of(world, i, probe, size / sizeof(double)));
      } else if (const ChannelRow reading = find_reading(
                     world, i, name,
                     slot < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(slot)))) {
        reading.visit(offer);
      }
      if (!goes_on) return false;
    }
    ++row;
  }
  return true;
}

}  // namespace

bool Stage::gather(std::size_t number, const World& world) const {
  return for_staged_rows(*this, number, world,
                         [](std::span<const std::byte> own, std::span<std::byte> staged) {
                           std::ranges::copy(own, staged.begin());
                           return true;
                         });
}

bool Stage::is_current(std::size_t number, const World& world) const {
  return for_staged_rows(*this, number, world,
                         [](std::span<const std::byte> own, std::span<std::byte> staged) {
                           return std::memcmp(own.data(), staged.data(), own.size()) == 0;
                         });
}

std::span<const double> Stage::result(std::size_t k, std::size_t number) const {
  const StagedArray& array = std::get<StagedArray>(results[k]);
  const std::size_t size = array.size() / marks.size();
  return {static_cast<const double*>(array.data()) + number * size, size};
}

void Stage::fill_channels(std::size_t number, const World& world) const {
  for (std::size_t k = 0; k < results.size(); ++k) {
    const std::span<const double> values = result(k, number);
    const std::size_t width = values.size() / objects.size();
    for (std::size_t row = 0; row < objects.size(); ++row) {
      const Index i = world.index_of(objects[row]);
      const ChannelRow reading =
          i != nobody ? find_reading(world, i, std::get<std::string>(results[k])) : ChannelRow();
      if (reading.values<double>().size() == width)
        std::ranges::copy(values.subspan(row * width, width),
                          Channel<double>(reading.channel)[reading.row].begin());
    }
  }
}

const Stage* StagedWorld::find(std::string_view key, ObjectId first_object,
                               std::size_t count) const {
  const auto found = std::ranges::find_if(stages, [&](const Stage* stage) {
    return stage->objects.size() == count && stage->objects[0] == first_object && stage->key == key;
  });
  return found != stages.end() ? *found : nullptr;
}

void bind_staging(nb::module_& module) {
  nb::class_<Stage>(module, "Stage")
      .def(nb::init<std::string, std::vector<ObjectId>, std::vector<Stage::Probe>,
                    decltype(Stage::results), decltype(Stage::marks)>());
}

}  // namespace paddock::python
