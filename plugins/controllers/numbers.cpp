#include "numbers.hpp"

#include <fmt/format.h>

#include <paddock/number_hints.hpp>

namespace controllers {

std::vector<double> numbers_of(const paddock::Node* node, std::size_t count, double fallback,
                               const std::string& key) {
  std::vector<double> numbers(count, fallback);
  if (node == nullptr) return numbers;
  const std::string_view name = paddock::split(key, '.').back();
  if (node->is_list() && node->size() != count) {
    throw paddock::Error(fmt::format("'{}' takes one number or a list of {}, not a list of {}",
                                     name, count, node->size()),
                         key);
  }
  constexpr double largest = 1e9;  // as for any other key
  for (std::size_t k = 0; k < count; ++k) {
    const paddock::Node& item = node->is_list() ? *node->items[k] : *node;
    const std::optional<double> number = item.number();
    if (!number || !(std::abs(*number) <= largest)) {
      const std::string fault =
          number ? fmt::format(", each within ±{:.0f}", largest) : why_not_a_number(item);
      throw paddock::Error(
          fmt::format("'{}' takes one number or a list of {}{}", name, count, fault),
          fmt::format("{}.{}", key, k));
    }
    numbers[k] = *number;
  }
  return numbers;
}

std::vector<double> gains_of(paddock::Setting setting, std::size_t count, const std::string& key) {
  if (!setting) return {};
  std::vector<double> gains = numbers_of(paddock::node_of(setting), count, 0, key);
  if (std::ranges::any_of(gains, [](double gain) { return gain < 0; }))
    throw paddock::Error(fmt::format("'{}' must not be negative", key), key);
  return gains;
}

}  // namespace controllers
