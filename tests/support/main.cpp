#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

int main(int argc, char** argv) {
  unsetenv("PADDOCK_PLUGIN_PATH");   // a developer's own plugins are not under test
  setenv("ROS_DOMAIN_ID", "90", 1);  // nor may their robots hear the tests
  if (std::getenv("PADDOCK_TEST_SIM") != nullptr) {
    // These have given this program that build's engine. Others that it starts must not get them.
    unsetenv("LD_PRELOAD");
    unsetenv("LD_LIBRARY_PATH");
  }
  return Catch::Session().run(argc, argv);
}
