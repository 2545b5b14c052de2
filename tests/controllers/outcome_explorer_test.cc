#include "controllers/writes/outcome_explorer.h"

#include <gmock/gmock.h>

#include "cache/cache_reader.h"
#include "tests/support/json.h"

namespace usher::test {
namespace {

struct Weight {
  explicit Weight(Value object) : value(object["spec"]["weight"].AsInteger().value_or(0)) {}

  int64_t value;
};

constexpr std::string_view kWeightFields[] = {"weight"};
constexpr ConflictDomain kWeightDomain{"weights", "", kWeightFields};

// A rule that the weights of all objects sum to at most 10.
class OutcomeExplorer : public testing::Test {
 protected:
  using enum Exploration::Kind;

  static Document MakeWeight(const std::string& name, int weight) {
    return ToDocument(
        {{"metadata", {{"name", name}, {"resourceVersion", "7"}}}, {"spec", {{"weight", weight}}}});
  }

  void AddStored(const std::string& name, int weight) { store_.Put(MakeWeight(name, weight).GetRoot()); }

  void AddPending(const std::string& name, std::optional<int> old_weight, std::optional<int> weight) {
    const auto make = [&](std::optional<int> value) { return value ? MakeWeight(name, *value) : Document(); };
    writes_.push_back(PendingWrite::FromChange(kWeightDomain, resource_, make(old_weight).GetRoot(),
                                               make(weight).GetRoot()));
    pending_["weights"].push_back(writes_.back().get());
  }

  Exploration::Kind ExploreCreate(const std::string& name, int weight) {
    const auto run = [&](PeerView& view) {
      const LiveReads live_reads;
      int64_t sum = weight;
      for (const auto& peer : CacheReader(live_reads, &view).ListPeers(store_, "").value())
        sum += peer->value;
      return ReviewResult{.verdict = sum <= 10 ? Verdict::kAllow : Verdict::kDeny};
    };
    const CoordinatedReview review{.resource = resource_, .id = ObjectId("", name), .run = run};
    return ExploreOutcomes(review, pending_, [this](const ReadRequest&) { return &store_; }).kind;
  }

 private:
  const ApiResource resource_{.version = "v1", .plural = "weights"};
  PeerStore<Weight> store_{resource_, kWeightDomain};
  std::vector<std::shared_ptr<PendingWrite>> writes_;
  PendingWritesByResource pending_;
};

TEST_F(OutcomeExplorer, CountsPendingCreateAgainstOtherObjectsOnly) {
  AddPending("a", std::nullopt, 6);
  EXPECT_EQ(ExploreCreate("b", 4), kPassed);
  EXPECT_EQ(ExploreCreate("b", 5), kDependent);
  EXPECT_EQ(ExploreCreate("b", 11), kBlocked);
  EXPECT_EQ(ExploreCreate("a", 10), kPassed);
}

TEST_F(OutcomeExplorer, DoesNotCountPendingDeleteInFavorOfWrite) {
  AddStored("a", 6);
  AddPending("a", 6, std::nullopt);
  EXPECT_EQ(ExploreCreate("b", 5), kDependent);
}

TEST_F(OutcomeExplorer, FindsViolationThatNeedsOneWriteStoredAndAnotherRejected) {
  AddStored("a", 5);
  AddStored("b", 0);
  AddPending("a", 5, 0);
  AddPending("b", 0, 5);
  EXPECT_EQ(ExploreCreate("c", 5), kDependent);
  EXPECT_EQ(ExploreCreate("c", 0), kPassed);
}

TEST_F(OutcomeExplorer, LimitsPendingUpdatesButNotPendingCreates) {
  for (int i = 0; i < 100; ++i) AddPending("new-" + std::to_string(i), std::nullopt, 0);
  EXPECT_EQ(ExploreCreate("z", 1), kPassed);
  for (int i = 0; i < 5; ++i) {
    AddStored("old-" + std::to_string(i), 1);
    AddPending("old-" + std::to_string(i), 1, 0);
  }
  EXPECT_EQ(ExploreCreate("z", 1), kUndecided);
}

}  // namespace
}  // namespace usher::test
