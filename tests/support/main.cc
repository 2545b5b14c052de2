#include <csignal>
#include <cstdlib>

#include <gmock/gmock.h>

int main(int argc, char** argv) {
  // A fixed seed makes property tests repeatable. To override: RC_PARAMS="seed=2 max_success=10000".
  setenv("RC_PARAMS", "seed=1 max_success=300", /*overwrite=*/0);
  std::signal(SIGPIPE, SIG_IGN);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
