#include <thread>

#include "e2e/support/fixtures.h"

namespace usher::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using testing::UnorderedElementsAre;

json MakeDeploymentWithDeniedPods() {
  return ParseYamlAsJson(R"(
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: team}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web, koordinator.sh/qosClass: BE}}
        spec: {containers: [{name: app, image: "app:1"}]})");
}

// Requires a cluster without controllers, whose pods and Events would be counted.
using Workloads = LocalControlPlaneTest;

TEST_F(Workloads, CauseNoCallWhenScaledOrCreatedByController) {
  const json deployment = cluster.StoreObject(MakeDeploymentWithDeniedPods());
  RegisteredUsher usher(cluster);
  RequireOk(cluster.Patch(deployment, ParseYamlAsJson("spec: {replicas: 2}")));
  RequireOk(cluster.Patch(deployment, ParseYamlAsJson("spec: {replicas: 3}"), "scale"));
  RequireOk(cluster.Patch(deployment, ParseYamlAsJson("status: {replicas: 3}"), "status"));
  json replica_set = MakeDeploymentWithDeniedPods();
  replica_set["kind"] = "ReplicaSet";
  replica_set["metadata"]["ownerReferences"] =
      ParseYamlAsJson("[{apiVersion: apps/v1, kind: Deployment, name: web, uid: u, controller: true}]");
  RequireOk(cluster.Create(replica_set));
  const auto get_call_count = [&] {
    return usher->GetMetricValue("usher_reviews_total", "deployments") +
           usher->GetMetricValue("usher_reviews_total", "replicasets");
  };
  EXPECT_EQ(get_call_count(), 0);
  RequireOk(cluster.Patch(deployment, ParseYamlAsJson("spec: {template: {spec: {hostname: web}}}")));
  EXPECT_EQ(get_call_count(), 1);
}

TEST_F(Workloads, AreAdmittedWhileUsherIsDown) {
  cluster.EnsureNamespace("team");
  RegisteredUsher usher(cluster);
  WaitUntil("a warning",
            [&] { return !cluster.DryRunCreate(MakeDeploymentWithDeniedPods()).warnings.empty(); });
  usher->Kill();
  const ClusterResponse response = cluster.Create(MakeDeploymentWithDeniedPods());
  EXPECT_TRUE(response.IsSuccess()) << response.GetMessage();
  EXPECT_THAT(response.warnings, IsEmpty());
}

class OwnerEvents : public LocalControlPlaneTest {
 protected:
  // Returns a pod that causes the warning resource.deprecated.
  static json MakeDeprecatedPod() {
    return ApplyTestDefaults(ParseYamlAsJson(R"(
      metadata: {generateName: run-}
      spec:
        restartPolicy: Never
        containers: [{resources: {requests: {kubernetes.io/rdma: "100"}}}])"));
  }

  // Creates the Job `job_name` with `pod` as its template, and returns `pod` with that Job as its controller.
  json StoreJobAndMakePod(const std::string& job_name, json pod = MakeDeprecatedPod()) {
    json job = ParseYamlAsJson("{apiVersion: batch/v1, kind: Job}");
    job["metadata"] = {{"name", job_name}, {"namespace", "team"}};
    job["spec"]["template"] = {{"metadata", {{"labels", pod["metadata"].value("labels", json::object())}}},
                               {"spec", pod["spec"]}};
    json owner = ParseYamlAsJson("{apiVersion: batch/v1, kind: Job, controller: true}");
    owner.update({{"name", job_name}, {"uid", cluster.StoreObject(job)["metadata"]["uid"]}});
    pod["metadata"]["ownerReferences"] = json::array({owner});
    return pod;
  }

  std::vector<std::string> ListJobEvents(const std::string& job_name) {
    std::vector<std::string> lines;
    for (const json& event :
         cluster.List(ParseYamlAsJson("{apiVersion: v1, kind: Event, metadata: {namespace: team}}"),
                      "fieldSelector=involvedObject.kind%3DJob,involvedObject.name%3D" + job_name)) {
      lines.push_back(
          JoinStrings(std::vector<std::string>{event["type"], event["reason"], event["message"]}, " "));
    }
    return lines;
  }

  // Causes an Event on `job_name` and waits for it. Events are written in order, so all earlier ones then
  // exist.
  void FlushEvents(const std::string& job_name) {
    RequireOk(cluster.Create(StoreJobAndMakePod(job_name)));
    WaitUntil("an Event", [&] { return !ListJobEvents(job_name).empty(); });
  }
};

TEST_F(OwnerEvents, AreRecordedOncePerFindingAndOwner) {
  const RegisteredUsher usher(cluster);
  const json pod = StoreJobAndMakePod("report");
  for (int i = 0; i < 5; ++i) RequireOk(cluster.Create(pod));
  json denied_pod = MakeDeprecatedPod();
  denied_pod["metadata"]["labels"]["koordinator.sh/qosClass"] = "BE";
  EXPECT_FALSE(cluster.Create(StoreJobAndMakePod("denied", denied_pod)).IsSuccess());
  FlushEvents("after-report");
  EXPECT_THAT(ListJobEvents("report"), ElementsAre(StartsWith("Warning PodWarning resource.deprecated: ")));
  EXPECT_THAT(ListJobEvents("denied"),
              UnorderedElementsAre(StartsWith("Warning PodWarning resource.deprecated: "),
                                   StartsWith("Warning PodDenied pod.qos-priority: ")));
}

TEST_F(OwnerEvents, AreNotRecordedUnlessOwnerHasUidAndFinding) {
  RegisteredUsher usher(cluster);
  const auto post_review = [&](json pod, const json& owner_patch) {
    pod["metadata"]["ownerReferences"][0].update(owner_patch);
    EXPECT_THAT(usher->PostReview("/validate", MakeAdmissionReview({.object = pod})).dump(),
                HasSubstr("resource.deprecated"));
  };
  const json pod = StoreJobAndMakePod("replaced");
  post_review(pod, {{"uid", "00000000-0000-0000-0000-000000000000"}});
  post_review(pod, {{"name", "missing"}});
  json valid_pod = MakeDeprecatedPod();
  valid_pod["spec"]["containers"][0].erase("resources");
  post_review(pod, StoreJobAndMakePod("valid", valid_pod)["metadata"]["ownerReferences"][0]);
  FlushEvents("after-valid");
  for (const char* job_name : {"replaced", "missing", "valid"})
    EXPECT_THAT(ListJobEvents(job_name), IsEmpty()) << job_name;
}

TEST_F(OwnerEvents, ContainOnlyValuesOfOwnerTemplate) {
  RegisteredUsher usher(cluster);
  json pod = StoreJobAndMakePod("edited");
  pod["spec"]["containers"][0]["resources"]["requests"] = {{"koordinator.sh/batch-cpu", "77777"}};
  pod["metadata"]["labels"]["koordinator.sh/qosClass"] = "BE";
  EXPECT_THAT(usher->PostReview("/validate", MakeAdmissionReview({.object = pod})).dump(),
              testing::AllOf(HasSubstr("resource.deprecated"), HasSubstr("pod.qos-priority")));
  FlushEvents("after-edited");
  EXPECT_THAT(ListJobEvents("edited"), ElementsAre(HasSubstr("kubernetes.io/rdma")));
}

TEST_F(OwnerEvents, AreNotRecordedForDryRunOrNonControllerOwner) {
  const RegisteredUsher usher(cluster);
  json pod = StoreJobAndMakePod("quiet");
  EXPECT_THAT(cluster.DryRunCreate(pod).warnings, ElementsAre(HasSubstr("resource.deprecated")));
  pod["metadata"]["ownerReferences"][0]["controller"] = false;
  RequireOk(cluster.Create(pod));
  FlushEvents("after-quiet");
  EXPECT_THAT(ListJobEvents("quiet"), IsEmpty());
}

TEST_F(OwnerEvents, AreNotRecordedInAuditMode) {
  {
    const RegisteredUsher usher(cluster, {"--mode=audit"});
    EXPECT_THAT(cluster.Create(StoreJobAndMakePod("audited")).warnings,
                ElementsAre(HasSubstr("resource.deprecated")));
    // There is no condition to wait for, because no Event is expected.
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
  EXPECT_THAT(ListJobEvents("audited"), IsEmpty());
}

TEST_F(OwnerEvents, AreDeclaredAsSideEffects) {
  const RegisteredUsher usher(cluster);
  std::vector<std::string> urls;
  for (const char* kind : {"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}) {
    for (const json& configuration :
         cluster.List({{"apiVersion", "admissionregistration.k8s.io/v1"}, {"kind", kind}})) {
      for (const json& webhook : configuration.value("webhooks", json::array())) {
        if (webhook.value("name", "").starts_with("pods.") && webhook["sideEffects"] == "NoneOnDryRun")
          urls.push_back(webhook["clientConfig"]["url"]);
      }
    }
  }
  EXPECT_THAT(urls,
              UnorderedElementsAre(EndsWith("/mutate"), EndsWith("/mutate/late"), EndsWith("/validate")));
}

}  // namespace
}  // namespace usher::test
