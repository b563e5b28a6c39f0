#include <numeric>
#include <paddock/numpy_random.hpp>

#include "support/worlds.hpp"

namespace test {
namespace {

// The values are NumPy's, from `numpy.random.default_rng(seed)`.
TEST_CASE("NumpyRandom follows NumPy's default generator") {
  NumpyRandom uniform(0), normal(0), integers(0);
  CHECK(uniform.uniform() == near(0.636961687));
  CHECK(uniform.uniform() == near(0.269786714));
  CHECK(normal.normal() == near(0.12573022, 1e-8));
  CHECK(normal.normal() == near(-0.13210486, 1e-8));
  double sum = 0;
  for (int k = 2; k < 100'000; ++k) sum += normal.normal();  // through wedges and tails
  CHECK(sum == near(-90.81870266986324, 1e-7));
  for (const int expected : {9, 7, 7, 5}) CHECK(integers.integer(4, 10) == expected);
  CHECK(NumpyRandom((1ULL << 40) + 3).uniform() == near(0.7736560850714245, 1e-15));

  std::vector<int> items(256);
  std::iota(items.begin(), items.end(), 0);
  NumpyRandom(48).shuffle(std::span(items));
  items.resize(4);
  CHECK(items == std::vector{90, 74, 208, 218});
}

TEST_CASE("streams with neighbouring keys are independent and standard normal") {
  constexpr int count = 200'000;
  double sum = 0, squares = 0, products = 0, beyond = 0, last = 0;
  for (std::uint64_t k = 0; k < count; ++k) {
    const double x = Random(derive_key(7, k)).normal();
    sum += x;
    squares += x * x;
    products += x * std::exchange(last, x);
    beyond += std::abs(x) > 2 ? 1 : 0;
  }
  const double four_sigma = 4 / std::sqrt(count);
  CHECK(sum / count == near(0, four_sigma));
  CHECK(squares / count == near(1, std::sqrt(2) * four_sigma));
  CHECK(products / count == near(0, four_sigma));
  CHECK(beyond / count == near(std::erfc(std::sqrt(2)), 0.21 * four_sigma));
}

}  // namespace
}  // namespace test
