// Tests the policy that docs/switching.md offers in place of Koordinator's BindingAdmissionWebhook.
#include "e2e/support/fixtures.h"

namespace usher::test {
namespace {

using BindingPolicy = LocalControlPlaneTest;

TEST_F(BindingPolicy, AdmitsOnlyKoordSchedulerInSelectedNamespace) {
  for (const json& object : ReadManifests(GetSourcePath("examples/switching/binding-policy.yaml")))
    RequireOk(cluster.Create(object));
  cluster.StoreObject(
      ParseYamlAsJson("{apiVersion: v1, kind: Namespace, metadata: {name: migrated, labels: "
                      "{example.com/scheduler: koord-scheduler}}}"));
  const json selected_pod =
      cluster.StoreObject(ApplyTestDefaults({{"metadata", {{"namespace", "migrated"}}}}));
  const json other_pod =
      cluster.StoreObject(ApplyTestDefaults({{"metadata", {{"namespace", "unmigrated"}}}}));
  const auto dry_run_binding = [&](const json& pod, const std::string& username) {
    const json binding = {{"apiVersion", "v1"},
                          {"kind", "Binding"},
                          {"metadata", {{"name", pod["metadata"]["name"]}}},
                          {"target", {{"name", "node"}}}};
    return cluster.SendRequest(
        {.method = "POST",
         .target = cluster.GetObjectPath(pod) + "/binding?dryRun=All",
         .body = binding.dump(),
         .headers = {{"Impersonate-User", username}, {"Impersonate-Group", "system:masters"}}});
  };
  WaitUntil("the policy to deny kube-scheduler", [&] {
    return dry_run_binding(selected_pod, "system:kube-scheduler")
        .GetMessage()
        .contains("only koord-scheduler");
  });
  RequireOk(dry_run_binding(selected_pod, "system:serviceaccount:koordinator-system:koord-scheduler"));
  RequireOk(dry_run_binding(other_pod, "system:kube-scheduler"));
}

}  // namespace
}  // namespace usher::test
