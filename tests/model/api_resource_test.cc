#include "model/apimachinery/api_resource.h"

#include <gtest/gtest.h>

namespace usher {
namespace {

TEST(ApiResource, GuessesPluralFromKindSuffix) {
  const std::pair<const char*, const char*> cases[] = {
      {"Gateway", "gateways"}, {"Policy", "policies"}, {"Ingress", "ingresses"},        {"Box", "boxes"},
      {"Batch", "batches"},    {"Mesh", "meshes"},     {"StatefulSet", "statefulsets"},
  };
  for (const auto& [kind, expected] : cases) EXPECT_EQ(ApiResource::GuessPlural(kind), expected);
}

}  // namespace
}  // namespace usher
