// Tests the sample config file, and how the API server calls the entitlements webhook.
#include "e2e/support/fixtures.h"
#include "tests/support/paths.h"

namespace usher::test {
namespace {

using testing::HasSubstr;

class Entitlements : public ClusterTest {
 protected:
  static Command MakeFlags() {
    return {"--config=" + std::string(GetSourcePath("examples/entitlements/usher.conf"))};
  }
  static json MakeLabelPatch(const std::string& key, const json& value) {
    return {{"metadata", {{"labels", {{key, value}}}}}};
  }
  static json MakePod(const std::string& namespace_name, const std::string& name, json pod = json::object()) {
    pod["metadata"]["namespace"] = namespace_name;
    pod["metadata"]["name"] = name;
    return ApplyTestDefaults(pod);
  }
};

TEST_F(Entitlements, FollowNamespaceLabelChanges) {
  const RegisteredUsher usher(cluster, MakeFlags());
  const json namespace_object =
      cluster.StoreObject(ParseYamlAsJson("{apiVersion: v1, kind: Namespace, metadata: {name: rising}}"));
  const json pod = MakePod("rising", "api", MakeLabelPatch("koordinator.sh/priority-class", "koord-prod"));
  EXPECT_THAT(cluster.DryRunCreate(pod).GetMessage(),
              testing::AllOf(HasSubstr("entitlement."), HasSubstr("koord-prod"), HasSubstr("koord-batch")));
  RequireOk(cluster.Patch(namespace_object, MakeLabelPatch("tier", "production")));
  WaitUntil("the label to grant the entitlement", [&] { return cluster.DryRunCreate(pod).IsSuccess(); });
  RequireOk(cluster.Patch(namespace_object, MakeLabelPatch("tier", nullptr)));
  WaitUntil("the entitlement to be revoked", [&] { return !cluster.DryRunCreate(pod).IsSuccess(); });
}

TEST_F(Entitlements, RejectOnlyClassChangesWhenUsherIsDown) {
  RegisteredUsher usher(cluster, MakeFlags());
  const json labelled_pod =
      cluster.StoreObject(MakePod("tenant", "labelled", MakeLabelPatch("koordinator.sh/qosClass", "LS")));
  const json unlabelled_pod = cluster.StoreObject(MakePod("tenant", "bare"));
  usher->Kill();

  const auto is_failed_call = HasSubstr(R"(failed calling webhook "entitlements.usher.internal")");
  EXPECT_THAT(cluster.DryRunCreate(MakePod("tenant", "new")).GetMessage(), is_failed_call);
  for (const json& pod : {labelled_pod, unlabelled_pod}) {
    for (const char* subresource : {"", "status"}) {
      for (const char* key : {"koordinator.sh/qosClass", "koordinator.sh/priority-class",
                              "quota.scheduling.koordinator.sh/name"}) {
        EXPECT_THAT(cluster.Patch(pod, MakeLabelPatch(key, "LSR"), subresource).GetMessage(), is_failed_call)
            << key;
      }
    }
    RequireOk(cluster.Patch(pod, {{"status", {{"phase", "Running"}}}}, "status"));
    RequireOk(cluster.Patch(pod, {{"metadata", {{"finalizers", {"example.com/hold"}}}}}));
    RequireOk(cluster.Patch(pod, MakeLabelPatch("track", "stable")));
  }
  for (const char* exempt_namespace : {"kube-system", "usher-system"})
    RequireOk(cluster.DryRunCreate(MakePod(exempt_namespace, "rescue")));
}

}  // namespace
}  // namespace usher::test
