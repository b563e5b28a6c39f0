// The extension module paddock._core, whose interface is in paddock/_core.pyi.
#include <paddock/engine.hpp>
#include <paddock/text.hpp>

#include "world.hpp"

namespace paddock::python {
namespace {

/// A host that Python owns, with the plugins that Python had registered when it was made.
struct OwnedHost {
  std::unique_ptr<Host> host;

  OwnedHost(const std::vector<std::string_view>& folders, const std::vector<Registration>& plugins)
      : host(make_host(folders)) {
    for (const Registration& plugin : plugins) host->add(describe(plugin));
  }

  nb::tuple load(std::string_view path, std::string_view text, std::uint64_t seed, int threads,
                 bool strict, bool headless, const std::vector<std::string_view>& set,
                 const std::optional<InputArray<std::uint8_t>>& grid) const {
    std::vector<std::string> warnings;
    const auto warn = [&](std::string_view warning) { warnings.push_back(printable(warning)); };
    LoadOptions options{.path = path,
                        .text = text,
                        .seed = seed,
                        .threads = threads,
                        .strict = strict,
                        .headless = headless,
                        .set = set,
                        .on_warning = warn};
    if (grid && grid->ndim() == 2)
      options.grid = {{}, grid->shape(1), grid->shape(0), span_of(*grid)};
    std::unique_ptr<Simulation> world;
    with_plugin_exceptions([&] {
      const nb::gil_scoped_release unlocked;
      world = host->load(options);
    });
    return nb::make_tuple(OwnedWorld(std::move(world)), warnings);
  }
};

/// A message may quote bytes of a file that are not UTF-8.
void translate_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const nb::object text =
        nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
    PyErr_SetObject(static_cast<PyObject*>(type), text.ptr());
  }
}

}  // namespace
}  // namespace paddock::python

NB_MODULE(_core, module) {
  using namespace paddock::python;
  using namespace nb::literals;
  nb::set_leak_warnings(false);  // scripts keep worlds in their globals to the end
  PyObject* const error = PyErr_NewExceptionWithDoc(
      "paddock.Error", "Bad input, or a plugin's failure.", PyExc_ValueError, nullptr);
  module.attr("Error") = nb::handle(error);
  nb::register_exception_translator(translate_error, error);

  bind_view(module);
  bind_world(module);
  bind_hooks(module);
  bind_staging(module);
  bind_world_batch(module);
  bind_navigation_batch(module);
  bind_planning(module);
  nb::class_<OwnedHost>(module, "Host")
      .def(nb::init<const std::vector<std::string_view>&, const std::vector<Registration>&>())
      .def("load", &OwnedHost::load, "path"_a, "text"_a, "seed"_a, "threads"_a, "strict"_a,
           "headless"_a, "set"_a, "grid"_a.none())
      .def("address",
           [](const OwnedHost& self) { return reinterpret_cast<std::uintptr_t>(self.host.get()); })
      .def("version", [](const OwnedHost& self) { return self.host->version(); })
      .def("color",
           [](const OwnedHost& self, std::string_view yaml) {
             const paddock::Color color = self.host->color(yaml);
             return std::tuple(color.r, color.g, color.b, color.a);
           })
      .def("plugins", [](const OwnedHost& self) {
        std::vector<std::tuple<std::string_view, std::string>> found;
        self.host->plugins(
            [&](const paddock::PluginInfo& plugin) {
              found.emplace_back(name_of(plugin.kind), plugin.name);
            },
            {});
        return found;
      });
}
