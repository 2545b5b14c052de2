// Runs a control plane with the project's CRDs, for ./dev cluster and the benchmarks. Prints the path of its
// kubeconfig, and serves until SIGTERM or SIGINT.
#include <iostream>

#include "cli/serve/process.h"
#include "e2e/support/cluster.h"
#include "e2e/support/control_plane.h"

int main() {
  try {
    const usher::test::ControlPlane control_plane;
    usher::test::Cluster(control_plane.GetKubeconfigPath()).InstallCrds();
    const usher::StopSignal stop_signal;
    std::cout << control_plane.GetKubeconfigPath() << '\n' << std::flush;
    stop_signal.WaitForSignal();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
