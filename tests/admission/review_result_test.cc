#include "admission/review_result.h"

#include <gmock/gmock.h>

#include "tests/support/json.h"

namespace usher::test {
namespace {

TEST(WriteResponse, SummarizesAuditChangesInWarningAndListsThemInAnnotation) {
  const ReviewResult result{
      .audit = {.changed_paths = {"/spec/priority", "/metadata/labels/a~1b", "/metadata/labels/c"}}};
  const json response = json::parse(WriteResponse({.uid = "1"}, result)).at("response");
  EXPECT_EQ(response.at("warnings"),
            json::array({"audit mode: usher would change metadata.labels, spec.priority"}));
  EXPECT_EQ(response.at("auditAnnotations").at("would-change"),
            "/spec/priority, /metadata/labels/a~1b, /metadata/labels/c");
}

}  // namespace
}  // namespace usher::test
