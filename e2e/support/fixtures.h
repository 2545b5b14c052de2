#pragma once

#include <gmock/gmock.h>

#include "e2e/support/control_plane.h"
#include "e2e/support/webhooks.h"

namespace usher::test {

// Returns the cluster of $USHER_E2E_KUBECONFIG, or else a control plane that this program starts once. The
// CRDs of manifests/crds are installed.
Cluster& GetSharedCluster();

// Returns whether $USHER_E2E_INSTALLED is set, which means that the chart is installed with default settings.
bool IsUsherInstalled();

// Returns a command prefix that changes the root directory to `root` and the user to `user_id`.
Command MakeChrootPrefix(const std::string& root, int user_id);

// A test that starts its own usher, on any cluster. TearDown deletes the objects created through `cluster`.
class ClusterTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override { cluster.DeleteCreatedObjects(); }

  Cluster& cluster = GetSharedCluster();
};

// A test that stops the API server, or that requires a cluster without nodes and controllers. Skipped if
// $USHER_E2E_KUBECONFIG is set.
class LocalControlPlaneTest : public ClusterTest {
 protected:
  void SetUp() override;

  static ControlPlane& GetControlPlane();
};

}  // namespace usher::test
