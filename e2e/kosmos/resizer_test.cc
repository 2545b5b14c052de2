#include "e2e/kosmos/node_test.h"

namespace usher::test {
namespace {

using testing::HasSubstr;

class Resizer : public NodeTest {
 protected:
  // Waits until the CPU request and limit of `pod` equal `cpu`, and returns the updated pod.
  json WaitForPodCpu(const json& pod, int64_t cpu) {
    json current_pod;
    WaitUntil(fmt::format("a CPU request and limit of {}m", cpu), [&] {
      current_pod = RequireOk(cluster.Get(pod));
      return GetMillicores(current_pod, "/spec/containers/0/resources/requests/cpu") == cpu &&
             GetMillicores(current_pod, "/spec/containers/0/resources/limits/cpu") == cpu;
    });
    return current_pod;
  }

  // With a single etcd, resourceVersions order the writes.
  static int64_t GetResourceVersion(const json& object) {
    return std::stoll(object["metadata"].value("resourceVersion", ""));
  }

  // Returns `pod` with the status of a kubelet that reports no container resources, and so does not support
  // resize.
  static json AddUnresizableStatus(json pod) {
    pod["status"] = ParseYamlAsJson(R"(
      phase: Running
      containerStatuses: [{name: app, image: "app:1", imageID: "", ready: true, restartCount: 0, state: {running: {}}}])");
    return pod;
  }

  const Command flags = {"--plugins=podscale-resizer,*"};
};

TEST_F(Resizer, ShrinksOnePodBeforeGrowingAnother) {
  StoreNode(2000);
  const json new_pod = cluster.StoreObject(MakeScaledPod("a-new", 100));
  const json existing_pod = cluster.StoreObject(MakeScaledPod("z-existing", 1900));
  cluster.StoreObject(MakeNamedPodScale("z-existing", 2000));
  const LoadBalancedReplicas replicas(cluster, 2, flags);

  RequireOk(cluster.Create(MakeNamedPodScale("a-new", 6000)));
  const json grown_pod = WaitForPodCpu(new_pod, 1500);
  EXPECT_LT(GetResourceVersion(WaitForPodCpu(existing_pod, 500)), GetResourceVersion(grown_pod));
  EXPECT_THAT(grown_pod["metadata"]["managedFields"].dump(), HasSubstr(R"("subresource":"resize")"));

  RequireOk(cluster.Patch(MakeNamedPodScale("a-new"), {{"spec", {{"desired", {{"cpu", "500m"}}}}}}));
  const json regrown_pod = WaitForPodCpu(existing_pod, 1600);
  EXPECT_LT(GetResourceVersion(WaitForPodCpu(new_pod, 400)), GetResourceVersion(regrown_pod));
}

TEST_F(Resizer, RecordsOneEventAndContinuesWhenResizeIsRejected) {
  StoreNode(4000);
  const json unresizable_pod = cluster.StoreObject(AddUnresizableStatus(MakeScaledPod("stuck", 900)));
  const json resizable_pod = cluster.StoreObject(MakeScaledPod("web"));
  cluster.StoreObject(MakeNamedPodScale("stuck", 300));
  cluster.StoreObject(MakeNamedPodScale("web", 100));
  RegisteredUsher usher(cluster, flags);
  WaitUntil("an Event", [&] { return !ListEvents("ResizeRefused").empty(); });

  // Each patch triggers a reconcile of the node.
  for (int64_t cpu = 200; cpu <= 1000; cpu += 100) {
    RequireOk(
        cluster.Patch(MakeNamedPodScale("web"), {{"spec", {{"desired", {{"cpu", FormatMillicores(cpu)}}}}}}));
    WaitForPodCpu(resizable_pod, cpu);
  }
  std::this_thread::sleep_for(kNoWriteInterval);
  // The third attempt is 30 s after the first.
  EXPECT_THAT(usher->GetMetricValue("usher_podscale_writes_total", R"(result="refused")"),
              testing::AnyOf(1, 2));
  const json rejection_events = ListEvents("ResizeRefused");
  ASSERT_EQ(rejection_events.size(), 1);
  EXPECT_EQ(rejection_events[0]["type"], "Warning");
  EXPECT_THAT(rejection_events[0].value("message", ""),
              testing::AllOf(HasSubstr("stuck"), HasSubstr("300m"), HasSubstr("422")));
  EXPECT_EQ(RequireOk(cluster.Get(unresizable_pod)), unresizable_pod);
}

TEST_F(Resizer, KeepsRequestsWhenAnotherNamespaceOverfillsNode) {
  StoreNode(4000);
  const json pod = cluster.StoreObject(MakeScaledPod("web", 2000));
  const json scale = cluster.StoreObject(MakeNamedPodScale("web", 2000));
  const json neighbor_pod = cluster.StoreObject(MakeScaledPod("db", 1000, "tenant"));
  const json neighbor_scale = cluster.StoreObject(MakeNamedPodScale("db", 4000, "tenant"));
  const RegisteredUsher usher(cluster, flags);
  WaitForPodCpu(neighbor_pod, 2000);
  // The warning shows that the cache has the oversized pod.
  const auto expect_unchanged_pod = [&] {
    WaitUntil("the warning podscale.floors", [&] {
      json probe = scale;
      probe["spec"]["desired"]["cpu"] = "2001m";
      return json(cluster.SendWrite({.object = probe, .old_object = scale, .dry_run = true}).warnings)
          .dump()
          .contains("podscale.floors");
    });
    std::this_thread::sleep_for(kNoWriteInterval);
    EXPECT_EQ(RequireOk(cluster.Get(pod)), pod);
    EXPECT_EQ(GetMillicores(RequireOk(cluster.Get(scale)), "/status/actual/cpu"), 2000);
  };

  const json oversized_pod = cluster.StoreObject(MakeScaledPod("oversized", 3900, "tenant"));
  expect_unchanged_pod();

  // The same with only untracked pods in the other namespace.
  RequireOk(cluster.Delete(neighbor_scale));
  RequireOk(cluster.Delete(neighbor_pod));
  expect_unchanged_pod();

  // The kubelet rejects the pod, and the capacity becomes available.
  RequireOk(cluster.Patch(oversized_pod, {{"status", {{"phase", "Failed"}}}}, "status"));
  RequireOk(cluster.Patch(scale, {{"spec", {{"desired", {{"cpu", "3"}}}}}}));
  WaitForPodCpu(pod, 3000);
}

TEST_F(Resizer, SkipsResourceThatRequiresRestart) {
  StoreNode(4000);
  json pod = MakeScaledPod("web");
  pod["spec"]["containers"][0]["resizePolicy"] =
      ParseYamlAsJson("[{resourceName: memory, restartPolicy: RestartContainer}]");
  cluster.StoreObject(pod);
  const RegisteredUsher usher(cluster, flags);
  json scale = MakeNamedPodScale("web", 500);
  scale["spec"]["desired"]["memory"] = "1Gi";
  const ClusterResponse response = cluster.Create(scale);
  EXPECT_THAT(response.warnings, testing::ElementsAre(HasSubstr("RestartContainer")));
  EXPECT_EQ(RequireOk(response)["status"]["actual"]["memory"], "16Mi");
  EXPECT_EQ(WaitForPodCpu(pod, 500)["spec"]["containers"][0]["resources"]["limits"]["memory"], "16Mi");
}

}  // namespace
}  // namespace usher::test
