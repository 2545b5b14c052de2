#include "server/review_endpoint.h"

#include <gmock/gmock.h>
#include <prometheus/registry.h>

#include "base/base64.h"
#include "cache/manifest_loader.h"
#include "cli/plugins.h"
#include "server/limits.h"
#include "tests/support/admission.h"

namespace usher::test {
namespace {

using testing::HasSubstr;

// A real API server cannot delay one watch event or fail one read.
class FakeLiveReader : public LiveReader {
 public:
  std::shared_ptr<const Store> Read(const ReadRequest& request, Deadline /*deadline*/) override {
    reads.push_back(request.options.resource.plural + "/" + request.options.name);
    if (should_fail) throw std::runtime_error("connection refused");
    const std::shared_ptr<Store> found = request.store->CreateEmptyStore();
    const std::vector<Store*> stores = {found.get()};
    for (const json& object : objects) StoreObject(ToDocument(object).GetMutableRoot(), stores);
    MarkComplete(stores);
    return found;
  }

  std::vector<json> objects;
  bool should_fail = false;
  std::vector<std::string> reads;
};

class CacheMiss : public testing::Test {
 protected:
  CacheMiss() {
    StoreObject(ToDocument(ParseYamlAsJson(R"(
      apiVersion: config.koordinator.sh/v1alpha1
      kind: ClusterColocationProfile
      metadata: {name: gold}
      spec: {namespaceSelector: {matchLabels: {tier: gold}}, priorityClassName: gold})"))
                    .GetMutableRoot(),
                pipeline.GetStores());
    MarkComplete(pipeline.GetStores());
    for (Store* store : pipeline.GetStores()) store->SetSyncState(Store::SyncState::kWatched);
  }

  HttpResponse MutatePod(const json& pod = json::object()) {
    const std::string body = MakeAdmissionReview({.object = ApplyTestDefaults(pod)}).dump();
    HttpResponse response = endpoint.Handle(
        {.method = "POST", .path = "/mutate", .content_type = "application/json", .body = body});
    for (; response.deferred; response = response.deferred()) thread_pools.push_back(response.thread_pool);
    return response;
  }

  const json gold_namespace =
      ParseYamlAsJson("{apiVersion: v1, kind: Namespace, metadata: {name: team, labels: {tier: gold}}}");
  Pipeline pipeline{{}, GetPluginFactories()};
  std::vector<ThreadPool> thread_pools;
  FakeLiveReader reader;
  prometheus::Registry registry;
  ReviewEndpoint endpoint{pipeline, &reader, nullptr, registry, [](auto&&...) {}};
};

TEST_F(CacheMiss, ReadsDependentObjectsInSuccessiveRounds) {
  reader.objects = {
      gold_namespace,
      ParseYamlAsJson(
          "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: gold}, value: 9001}")};
  const std::string patch = json::parse(MutatePod().body).at("response").at("patch");
  EXPECT_THAT(DecodeBase64(patch).value(), HasSubstr("9001"));
  EXPECT_THAT(reader.reads, testing::ElementsAre("namespaces/team", "priorityclasses/gold"));
}

TEST_F(CacheMiss, ReadsInBlockingPoolWhenRequestIsLarge) {
  reader.objects = {gold_namespace};
  EXPECT_THAT(MutatePod({{"padding", std::string(kSmallReviewBytes, 'x')}}).body,
              HasSubstr("profile.priority"));
  using enum ThreadPool;
  EXPECT_THAT(thread_pools,
              testing::ElementsAre(kLargeRequest, kBlockingIo, kLargeRequest, kBlockingIo, kLargeRequest));
}

TEST_F(CacheMiss, DeniesWhenLiveReadFindsNothing) {
  reader.objects = {gold_namespace};
  EXPECT_THAT(MutatePod().body, HasSubstr("profile.priority"));
  EXPECT_EQ(reader.reads.size(), 2);
}

TEST_F(CacheMiss, Returns500WhenLiveReadFails) {
  reader.should_fail = true;
  const HttpResponse response = MutatePod();
  EXPECT_EQ(response.status, 500);
  EXPECT_EQ(response.body, "connection refused\n");
}

}  // namespace
}  // namespace usher::test
