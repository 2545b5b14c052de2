#include "model/apimachinery/manifests.h"

#include <gtest/gtest.h>

namespace usher {
namespace {

TEST(ParseManifests, ExpandsListAndDefaultsKindOfItems) {
  const auto objects =
      ValueOrThrow(ParseManifests("{apiVersion: v1, kind: PodList, items: [{metadata: {name: a}}]}"));
  ASSERT_EQ(objects.size(), 1);
  EXPECT_EQ(objects.front().GetRoot()["kind"].AsString(), "Pod");
}

TEST(ParseManifests, ReportsLineAndNumberOfInvalidObject) {
  EXPECT_EQ(ParseManifests("apiVersion: v1").error_or(""), "line 1: object 1 needs a kind and an apiVersion");
  EXPECT_EQ(ParseManifests(R"({"apiVersion": "v1", "kind": "Pod"}
                              {"items": [{"items": []}]})")
                .error_or(""),
            "line 2: object 2 is a list inside a list");
}

}  // namespace
}  // namespace usher
