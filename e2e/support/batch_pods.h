#pragma once

#include "e2e/support/cluster.h"
#include "tests/support/usher_process.h"

namespace usher::test {

// Returns a pod that the profile `batch` of examples/cluster translates to batch resources.
const json& GetBatchPod();
// Returns a reference to the profile `batch`.
json MakeBatchProfileReference();
// Creates the objects of examples/cluster in `cluster`.
void StoreExampleCluster(Cluster& cluster);

// Dry-runs the batch pod through the API server. Throws unless the pod is admitted and translated.
void AdmitBatchPod(Cluster& cluster);
// Posts the batch pod directly to `usher` and returns the patch. Throws unless the patch translates the pod.
std::string ReviewBatchPod(const UsherProcess& usher);

// Polls until AdmitBatchPod succeeds. Throws on timeout.
void WaitForBatchPodAdmission(Cluster& cluster);

}  // namespace usher::test
