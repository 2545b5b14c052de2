// Each test connects to its own usher from loopback addresses that it assigns to pods.
#include <filesystem>

#include <fmt/core.h>

#include "base/files.h"
#include "e2e/support/faulty_api_server.h"
#include "e2e/support/fixtures.h"
#include "e2e/support/sockets.h"

namespace usher::test {
namespace {

class Callers : public LocalControlPlaneTest {
 protected:
  // Stores a pod with the address 127.0.0.`host`, and waits until the API server's watch cache has it.
  json StorePodAt(uint8_t host, const std::string& namespace_name, const std::string& patch = "{}") {
    json pod = ApplyTestDefaults(
        {{"metadata", {{"namespace", namespace_name}, {"name", fmt::format("caller-{}", host)}}}});
    const std::string address = fmt::format("127.0.0.{}", host);
    pod["status"] = {{"phase", "Running"}, {"podIP", address}};
    pod.merge_patch(ParseYamlAsJson(patch));
    pod = cluster.StoreObject(pod);
    WaitUntil("the watch cache", [&] {
      return !cluster.List(pod, "resourceVersion=0&fieldSelector=status.podIP%3D" + address).empty();
    });
    return pod;
  }

  // Returns whether `connection`, which has completed its handshake, gets a successful response to a review.
  static bool GetsResponse(TestSocket& connection) {
    const std::string body = MakeAdmissionReview({.object = ApplyTestDefaults(json::object())}).dump();
    return connection.SendBytes(MakeMutateHeader(body.size()) + body) &&
           connection.ReceiveMessage().starts_with("HTTP/1.1 200");
  }

  // Returns whether a new connection from 127.0.0.`host` is served.
  static bool IsServed(const UsherProcess& usher, uint8_t host) {
    TestSocket connection = TestSocket::ConnectToPort(usher.GetPort(), host);
    return connection.PerformClientHandshake() && GetsResponse(connection);
  }

  static double CountLookups(const UsherProcess& usher, const std::string& result) {
    return usher.GetMetricValue("usher_caller_lookups_total", fmt::format(R"(result="{}")", result));
  }

  // Like IsServed, but after the first lookup has finished, so that the result does not depend on its
  // duration.
  static bool IsServedAfterLookup(const UsherProcess& usher, uint8_t host) {
    const double initial_count = usher.GetMetricValue("usher_caller_lookups_total");
    IsServed(usher, host);
    WaitUntil("a lookup", [&] { return usher.GetMetricValue("usher_caller_lookups_total") > initial_count; });
    return IsServed(usher, host);
  }

  // Starts an usher that the API server does not call, so that all lookups are the test's.
  UsherProcess StartUsher(Command flags = {}, const std::string& host = "127.0.0.1") {
    flags.push_back("--kubeconfig=" + cluster.GetKubeconfigPath());
    return UsherProcess(flags, {.host = host});
  }
};

TEST_F(Callers, AreRefusedOnlyIfOneTenantPodHasTheirAddress) {
  cluster.EnsureNamespace("team");
  const struct {
    std::vector<std::string> namespaces;
    std::string patch;
    bool expected_served;
  } cases[] = {
      {{"team"}, "{}", false},
      {{"team"}, "status: {phase: Pending}", false},
      {{"team"}, "status: {phase: Succeeded}", true},
      {{"team"}, "status: {phase: Failed}", true},
      {{"team"}, "spec: {hostNetwork: true}", true},
      {{"kube-system"}, "{}", true},
      {{"usher-system"}, "{}", true},
      {{"tunnel"}, "{}", true},
      {{"team", "tenant"}, "{}", true},
      {{}, "{}", true},
  };
  const UsherProcess usher = StartUsher({"--caller-namespaces=tunnel"});
  for (uint8_t host = 2; const auto& test_case : cases) {
    SCOPED_TRACE(json(test_case.namespaces).dump() + " " + test_case.patch);
    for (const std::string& namespace_name : test_case.namespaces)
      StorePodAt(host, namespace_name, test_case.patch);
    EXPECT_EQ(IsServedAfterLookup(usher, host++), test_case.expected_served);
  }
  EXPECT_EQ(CountLookups(usher, "refused"), 2);
  EXPECT_EQ(CountLookups(usher, "failed"), 0);
  EXPECT_GE(usher.GetMetricValue("usher_connections_refused_total"), 2);
  EXPECT_THAT(usher.ReadLog(), testing::HasSubstr("127.0.0.2, the address of pod team/caller-2"));
}

TEST_F(Callers, AreRefusedOnIpv6Listener) {
  if (!std::filesystem::exists("/proc/net/if_inet6")) GTEST_SKIP() << "requires IPv6";
  StorePodAt(2, "team");
  EXPECT_FALSE(IsServedAfterLookup(StartUsher({}, "[::ffff:127.0.0.1]"), 2));
}

TEST_F(Callers, AreServedWhenCheckIsDisabled) {
  StorePodAt(2, "team");
  const UsherProcess usher = StartUsher({"--plugins=-caller-check,*"});
  EXPECT_TRUE(IsServed(usher, 2));
  EXPECT_EQ(usher.GetMetricValue("usher_caller_lookups_total"), 0);
}

TEST_F(Callers, AreServedWhenLookupIsForbidden) {
  StorePodAt(2, "team");
  FaultyApiServer proxy(GetControlPlane());
  proxy.SetFaultInjector([](const std::string& header) { return header.contains("status.podIP") ? 403 : 0; });
  const TempDir directory;
  WriteFile(directory / "token", ClientConfig::LoadKubeconfig(cluster.GetKubeconfigPath()).token);
  const UsherProcess usher({"--kubeconfig=" + proxy.WriteKubeconfig(directory / "token")});
  EXPECT_TRUE(IsServedAfterLookup(usher, 2));
  EXPECT_GE(CountLookups(usher, "failed"), 1);
}

TEST_F(Callers, AreDisconnectedOncePodStatusHasTheirAddress) {
  cluster.EnsureNamespace("team");
  RegisteredUsher usher(cluster);
  TestSocket connection = TestSocket::ConnectToPort(usher->GetPort(), 2);
  ASSERT_TRUE(connection.PerformClientHandshake() && GetsResponse(connection));
  StorePodAt(2, "team");
  WaitUntil("usher to close the connection", [&] { return !GetsResponse(connection); });

  // The API server is still served. Each of the two addresses had a first lookup and one repetition.
  const double initial_count = usher->GetMetricValue("usher_reviews_total");
  for (int i = 0; i < 20; ++i) {
    RequireOk(cluster.DryRunCreate(ApplyTestDefaults(json::object())));
    EXPECT_TRUE(IsServed(*usher, 1));
  }
  EXPECT_GE(usher->GetMetricValue("usher_reviews_total") - initial_count, 40);
  EXPECT_LE(CountLookups(*usher, "allowed"), 3);
}

TEST_F(Callers, CauseNoReadOrMetricSeriesForUnservedResource) {
  const UsherProcess usher = StartUsher();
  for (int i = 0; i < 20; ++i) {
    const std::string resource = fmt::format("unserved{}s", i);
    json target = ParseYamlAsJson(R"(
      {apiVersion: config.katalyst.kubewharf.io/v1alpha1, metadata: {name: global, namespace: team}, spec: {}})");
    target["kind"] = fmt::format("Unserved{}", i);
    json config = target;
    config["kind"] = "KatalystCustomConfig";
    config["spec"]["targetType"] = {
        {"group", "config.katalyst.kubewharf.io"}, {"version", "v1alpha1"}, {"resource", resource}};
    for (const json& object : {target, config}) {
      usher.GetClient().SendRequest(
          {.method = "POST", .target = "/validate", .body = MakeAdmissionReview({.object = object}).dump()});
    }
  }
  EXPECT_EQ(usher.GetMetricValue("usher_reviews_total"), 40);
  EXPECT_THAT(usher.SendProbe("/metrics").body, testing::Not(testing::HasSubstr("unserved")));
}

}  // namespace
}  // namespace usher::test
