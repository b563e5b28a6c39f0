#pragma once

#include <paddock/tree.hpp>

namespace controllers {

/// `count` numbers from a key that takes a list of that many, or one number for all. Without a
/// node, each is `fallback`. `key` is its dotted path, for the error.
std::vector<double> numbers_of(const paddock::Node* node, std::size_t count, double fallback,
                               const std::string& key);

/// The same for the gains of `count` joints, which must not be negative. Empty if none are given.
std::vector<double> gains_of(paddock::Setting setting, std::size_t count, const std::string& key);

}  // namespace controllers
