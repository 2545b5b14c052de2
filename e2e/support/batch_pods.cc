#include "e2e/support/batch_pods.h"

#include "base/base64.h"

namespace usher::test {
namespace {

std::string RequireTranslated(std::string text) {
  if (!text.contains("batch-cpu")) throw std::runtime_error("expected batch-cpu in " + text);
  return text;
}

}  // namespace

json MakeBatchProfileReference() {
  return ParseYamlAsJson(
      "{apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile, metadata: {name: "
      "batch}}");
}

const json& GetBatchPod() {
  static const json kPod = ApplyTestDefaults(ParseYamlAsJson(R"(
    metadata: {namespace: analytics, labels: {workload: batch}}
    spec: {containers: [{resources: {requests: {cpu: 500m, memory: 1Gi}}}]})"));
  return kPod;
}

void StoreExampleCluster(Cluster& cluster) {
  for (const json& object : ReadManifests(GetSourcePath("examples/cluster"))) cluster.StoreObject(object);
}

void AdmitBatchPod(Cluster& cluster) {
  RequireTranslated(RequireOk(cluster.DryRunCreate(GetBatchPod()))["spec"].dump());
}

std::string ReviewBatchPod(const UsherProcess& usher) {
  const json response = usher.PostReview("/mutate", MakeAdmissionReview({.object = GetBatchPod()}));
  return RequireTranslated(DecodeBase64(response.value("patch", "")).value());
}

void WaitForBatchPodAdmission(Cluster& cluster) {
  WaitUntil("a pod to be translated", [&] {
    AdmitBatchPod(cluster);
    return true;
  });
}

}  // namespace usher::test
