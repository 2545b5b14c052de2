#include <gmock/gmock.h>

#include "base/text.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

TEST(WorkloadWarnings, ReportsEachFindingOnceInUsherReview) {
  const ProcessResult review = RunCommand({GetUsherBinaryPath(), "review", "-"}, {.input = R"(
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {koordinator.sh/priority: "5"}}
spec:
  template:
    metadata:
      labels: {koordinator.sh/qosClass: LSR, koordinator.sh/priority-class: koord-prod, koordinator.sh/priorty: "1"}
    spec:
      runtimeClassName: sandbox
      containers: [{name: app, resources: {requests: {cpu: 500m, kubernetes.io/rdma: "100"}}}]
)"});
  for (const char* finding : {"pod.whole-cpu", "resource.deprecated", "workload.unpinned",
                              "workload.misplaced-label", "near-miss.label", "RuntimeClass"}) {
    EXPECT_THAT(SplitString(review.standard_output, '\n'),
                testing::Contains(testing::HasSubstr(finding)).Times(1))
        << review.standard_output;
  }
}

}  // namespace
}  // namespace usher::test
