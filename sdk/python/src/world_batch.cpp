// Many worlds that step together. paddock/_batch.py has checked the shapes of the arrays.
#include "world_batch.hpp"

namespace paddock::python {
namespace {

template <class T>
using MaybeArray = std::optional<InputArray<T>>;
/// A request for each agent of each world: its kind, its channel if it has one, and its values.
using Posts = std::vector<std::tuple<Request::Kind, std::string, InputArray<double>>>;

template <class T>
std::span<const T> span_or_none(const MaybeArray<T>& array) {
  return array ? span_of(*array) : std::span<const T>();
}

void post_rows(const OwnedBatch& batch, const Posts& posts, std::size_t number, World& world) {
  for (const auto& [kind, channel, values] : posts) {
    const std::size_t width = values.size() / batch.arrays().flags.size();
    for (std::size_t row = number * batch.agents().size(); const ObjectId id : batch.agents()) {
      std::span<const double> own = span_of(values).subspan(row * width, width);
      if (kind == Request::Kind::teleport)
        own = own.first(std::min(width, world.object(index_of(world, id)).state_size));
      world.post({kind, id, own, channel});
      ++row;
    }
  }
}

void step_batch(OwnedBatch& self, const MaybeArray<double>& commands,
                const MaybeArray<std::uint8_t>& mask, const Posts& posts) {
  const auto post = [&](std::size_t k, Simulation& world) { post_rows(self, posts, k, world); };
  WorldBatch::Step step{span_or_none(commands), span_or_none(mask)};
  if (!posts.empty()) step.prepare = post;
  self.run([&](WorldBatch& batch, WorldBatch::Observer observer) { batch.step(step, observer); });
}

void reset_batch(OwnedBatch& self, const MaybeArray<std::uint8_t>& mask,
                 const MaybeArray<std::uint64_t>& episodes,
                 const MaybeArray<std::uint32_t>& layouts, const Posts& posts) {
  const auto post = [&](std::size_t k, Simulation& world) { post_rows(self, posts, k, world); };
  self.run([&](WorldBatch& batch, WorldBatch::Observer observer) {
    batch.reset({span_or_none(mask), span_or_none(episodes), span_or_none(layouts), post},
                observer);
  });
}

void copy_in_batch(OwnedBatch& self, std::size_t source, const MaybeArray<std::uint8_t>& mask) {
  self.run([&](WorldBatch& batch, WorldBatch::Observer observer) {
    batch.copy_from(source, span_or_none(mask), observer);
  });
}

void gather_stage(OwnedBatch& self, const Stage& stage, const MaybeArray<std::uint8_t>& mask) {
  const auto gather = [&](std::size_t k, const World& world) {
    stage.mark(k) = stage.gather(k, world) ? 1 : 0;
  };
  self.run(
      [&](WorldBatch& batch, WorldBatch::Observer) { batch.visit(span_or_none(mask), gather); });
}

void fill_channels(OwnedBatch& self, const Stage& stage, const InputArray<std::uint8_t>& mask) {
  const auto fill = [&](std::size_t k, const World& world) { stage.fill_channels(k, world); };
  self.run([&](WorldBatch& batch, WorldBatch::Observer) { batch.visit(span_of(mask), fill); });
}

OwnedWorld clone_from_batch(OwnedBatch& self, std::size_t number) {
  std::unique_ptr<Simulation> copy;
  self.run([&](WorldBatch& batch, WorldBatch::Observer) { copy = batch.clone(number); });
  return OwnedWorld(std::move(copy));
}

/// Views that keep the batch alive: its fields by name, and its channels by name.
nb::tuple batch_views(nb::handle owner) {
  const BatchArrays& arrays = nb::cast<const OwnedBatch&>(owner).arrays();
  const auto view = [&]<class T>(const T* data, std::vector<std::size_t> shape) {
    shape.insert(shape.begin(), arrays.worlds);
    return nb::ndarray<nb::numpy, const T>(data, shape.size(), shape.data(), owner).cast();
  };
  nb::dict fields, channels;
  for (const auto& [name, table] : {std::pair("states", arrays.states),
                                    {"goals", arrays.goals},
                                    {"last_commands", arrays.last_commands},
                                    {"velocities", arrays.velocities}})
    fields[name] = view(table.data, {arrays.agents, table.length});
  fields["flags"] = view(arrays.flags.data(), {arrays.agents});
  fields["steps"] = view(arrays.steps.data(), {});
  for (const ChannelData* channel : arrays.channels) {
    std::vector<std::size_t> shape{arrays.agents};
    shape.insert(shape.end(), channel->shape.begin(), std::ranges::find(channel->shape, 0U));
    if (shape.size() == 1) shape.push_back(channel->width);
    channel->visit_row(
        0, [&](auto row) { channels[nb::cast(channel->name)] = view(row.data(), shape); });
  }
  return nb::make_tuple(fields, channels);
}

}  // namespace

OwnedBatch::OwnedBatch(const std::vector<OwnedWorld*>& layouts, std::size_t count,
                       const std::vector<ObjectId>& agents,
                       const std::vector<std::string_view>& channels, int threads)
    : agents_(agents) {
  // Copies, as other threads may use the originals once the GIL is released.
  std::vector<std::unique_ptr<Simulation>> copies;
  std::vector<const Simulation*> worlds;
  for (OwnedWorld* layout : layouts) worlds.push_back(copies.emplace_back(layout->clone()).get());
  with_plugin_exceptions([&] {
    const nb::gil_scoped_release unlocked;
    batch_ = WorldBatch::make({.layouts = worlds,
                               .count = count,
                               .agents = agents,
                               .channels = channels,
                               .threads = threads});
  });
}

void bind_world_batch(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<OwnedBatch>(module, "WorldBatch")
      .def(nb::init<const std::vector<OwnedWorld*>&, std::size_t, const std::vector<ObjectId>&,
                    const std::vector<std::string_view>&, int>())
      .def("views", batch_views)
      .def("step", step_batch, "commands"_a.none(), "mask"_a.none(), "posts"_a)
      .def("reset", reset_batch, "mask"_a.none(), "episodes"_a.none(), "layouts"_a.none(),
           "posts"_a)
      .def("copy_from", copy_in_batch, "source"_a, "mask"_a.none())
      .def("set_stages", [](OwnedBatch& self,
                            std::vector<const Stage*> stages) { self.stages = std::move(stages); })
      .def("gather", gather_stage, "stage"_a, "mask"_a.none())
      .def("fill_channels", fill_channels)
      .def("clone", clone_from_batch);
}

}  // namespace paddock::python
