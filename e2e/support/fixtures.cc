#include "e2e/support/fixtures.h"

#include <fmt/core.h>
#include <unistd.h>

namespace usher::test {
namespace {

std::string GetExternalKubeconfigPath() { return GetEnvironmentVariable("USHER_E2E_KUBECONFIG"); }

ControlPlane& GetSharedControlPlane() {
  static ControlPlane control_plane;
  return control_plane;
}

}  // namespace

Cluster& GetSharedCluster() {
  static const std::unique_ptr<Cluster> kCluster = [] {
    auto cluster = std::make_unique<Cluster>(GetExternalKubeconfigPath().empty()
                                                 ? GetSharedControlPlane().GetKubeconfigPath()
                                                 : GetExternalKubeconfigPath());
    cluster->InstallCrds();
    return cluster;
  }();
  return *kCluster;
}

bool IsUsherInstalled() { return !GetEnvironmentVariable("USHER_E2E_INSTALLED").empty(); }

Command MakeChrootPrefix(const std::string& root, int user_id) {
  if (geteuid() == 0) return {FindProgram("chroot"), fmt::format("--userspec={0}:{0}", user_id), root};
  return {FindProgram("unshare"), fmt::format("--map-user={}", user_id), "--root=" + root};
}

void ClusterTest::SetUp() {
  if (IsUsherInstalled()) GTEST_SKIP() << "starts its own usher, but USHER_E2E_INSTALLED is set";
}

void LocalControlPlaneTest::SetUp() {
  if (!GetExternalKubeconfigPath().empty())
    GTEST_SKIP() << "requires a local control plane, but USHER_E2E_KUBECONFIG is set";
}

ControlPlane& LocalControlPlaneTest::GetControlPlane() { return GetSharedControlPlane(); }

}  // namespace usher::test
