#include "cache/kinds/quotas.h"

#include <gmock/gmock.h>

#include "tests/support/json.h"

namespace usher::koordinator {
namespace {

using test::json;

Document MakeObject(const std::string& name, const json& labels = {}, const json& annotations = {}) {
  return test::ToDocument(
      {{"metadata",
        {{"name", name}, {"namespace", "team"}, {"labels", labels}, {"annotations", annotations}}}});
}

class QuotaBindingStoreTest : public testing::Test {
 protected:
  void SetUp() override {
    PutAndPublish(MakeObject("web"));
    bindings_.SetSyncState(Store::SyncState::kWatched);
  }
  void PutAndPublish(const Document& quota) {
    bindings_.Put(quota.GetRoot());
    bindings_.Publish();
  }

  QuotaBindingStore bindings_;
};

TEST_F(QuotaBindingStoreTest, KeepsSnapshotWhenBindingIsUnchanged) {
  const auto before = bindings_.GetSnapshot();
  PutAndPublish(MakeObject("web", {}, {{"quota.scheduling.koordinator.sh/runtime", R"({"cpu":"1"})"}}));
  EXPECT_EQ(bindings_.GetSnapshot(), before);
}

TEST_F(QuotaBindingStoreTest, RebuildsSnapshotWhenBindingChanges) {
  PutAndPublish(MakeObject("web", {{kQuotaIsParentLabel, "true"}}));
  EXPECT_TRUE(bindings_.GetSnapshot()->Find("web")->is_parent);
  PutAndPublish(
      MakeObject("web", {{kQuotaIsParentLabel, "true"}}, {{kQuotaNamespacesAnnotation, R"(["dev"])"}}));
  EXPECT_NE(bindings_.GetSnapshot()->FindByBoundNamespace("dev"), nullptr);
  PutAndPublish(MakeObject("mail"));
  EXPECT_NE(bindings_.GetSnapshot()->Find("mail"), nullptr);
  bindings_.Erase({"team", "mail"});
  bindings_.Publish();
  EXPECT_EQ(bindings_.GetSnapshot()->Find("mail"), nullptr);
}

TEST_F(QuotaBindingStoreTest, RemovesQuotaWhenRelistOmitsIt) {
  bindings_.BeginList();
  bindings_.EndList();
  bindings_.Publish();
  EXPECT_EQ(bindings_.GetSnapshot()->Find("web"), nullptr);
}

TEST(QuotaMemberStore, RemovesPodWhenLabelIsRemoved) {
  QuotaMemberStore pods;
  pods.SetSyncState(Store::SyncState::kWatched);
  pods.Put(MakeObject("indexer", {{kQuotaNameLabel, "web"}}).GetRoot());
  EXPECT_EQ(pods.ListByIndex("web")->size(), 1);
  pods.Put(MakeObject("indexer").GetRoot());
  EXPECT_THAT(pods.ListAll(), testing::IsEmpty());
}

}  // namespace
}  // namespace usher::koordinator
