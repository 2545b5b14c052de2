#pragma once

#include <string>
#include <thread>

#include <fmt/core.h>

#include "e2e/support/fixtures.h"
#include "model/apimachinery/quantity.h"

namespace usher::test {

// A fixture with one node without a kubelet, one SLA, and pods that each have a PodScale of the same name.
// CPU values are in millicores.
class NodeTest : public LocalControlPlaneTest {
 protected:
  // Longer than the first few delays of a controller's write backoff.
  static constexpr std::chrono::milliseconds kNoWriteInterval{1500};

  void TearDown() override {
    LocalControlPlaneTest::TearDown();
    // The Lease of a killed leader would delay the next test.
    for (const json& kind : {lease, event_reference})
      cluster.SendRequest({.method = "DELETE", .target = cluster.GetCollectionPath(kind)});
  }

  static std::string FormatMillicores(int64_t millicores) { return fmt::format("{}m", millicores); }
  static int64_t GetMillicores(const json& object, const char* pointer) {
    return Quantity::Parse(object.value(json::json_pointer(pointer), "0"))->ToMilli();
  }

  static json MakeScaledPod(const std::string& name, int64_t cpu = 20,
                            const std::string& namespace_name = "team") {
    const json limits = {{"cpu", FormatMillicores(cpu)}, {"memory", "16Mi"}};
    return ApplyTestDefaults(
        {{"metadata", {{"name", name}, {"namespace", namespace_name}}},
         {"spec", {{"nodeName", "small"}, {"containers", {{{"resources", {{"limits", limits}}}}}}}}});
  }

  static json MakeNamedPodScale(const std::string& name, int64_t desired = 20,
                                const std::string& namespace_name = "team") {
    json scale = ParseYamlAsJson(R"(
      apiVersion: systemautoscaler.polimi.it/v1beta1
      kind: PodScale
      spec: {serviceLevelAgreement: fast, service: cart, container: app}
      status: {})");
    scale["metadata"] = {{"name", name}, {"namespace", namespace_name}};
    scale["spec"].update(
        {{"namespace", namespace_name}, {"pod", name}, {"desired", {{"cpu", FormatMillicores(desired)}}}});
    return scale;
  }

  void StoreNode(int64_t allocatable) {
    cluster.StoreObject(node);
    cluster.StoreObject(sla);
    SetAllocatable(allocatable);
  }
  void SetAllocatable(int64_t cpu) {
    RequireOk(cluster.Patch(
        node, {{"status", {{"allocatable", {{"cpu", FormatMillicores(cpu)}, {"memory", "64Gi"}}}}}},
        "status"));
  }

  json ListEvents(const std::string& reason) {
    return cluster.List(event_reference, "fieldSelector=reason%3D" + reason);
  }

  const json node = ParseYamlAsJson("{apiVersion: v1, kind: Node, metadata: {name: small}}");
  const json sla = ParseYamlAsJson(R"(
    apiVersion: systemautoscaler.polimi.it/v1beta1
    kind: ServiceLevelAgreement
    metadata: {name: fast, namespace: team}
    spec: {metric: {responseTime: 100m}, defaultResources: {cpu: 20m}, service: {selector: {}, container: app}})");
  const json lease = ParseYamlAsJson(
      "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: usher-podscales, namespace: "
      "usher-system}}");
  const json event_reference = ParseYamlAsJson("{apiVersion: v1, kind: Event, metadata: {namespace: team}}");
};

inline bool IsPodScaleLeader(UsherProcess& usher) {
  return usher.GetMetricValue("usher_podscale_leader") == 1;
}

}  // namespace usher::test
