#include "mutators/common/resize_check.h"

#include <fmt/core.h>

#include "model/koordinator/classes.h"

namespace usher {

std::string FindResizeViolation(ReviewContext& review, const ConstraintStores& stores,
                                MutableValue resized_pod) {
  using koordinator::Qos;
  const NamespaceConstraints constraints(stores, review);
  constraints.ApplyDefaults(resized_pod);
  if (std::string violation = constraints.FindViolation(resized_pod); !violation.empty()) return violation;
  const Qos qos = koordinator::GetRawQos(resized_pod);
  if (!koordinator::HasRequiredWholeCpus(resized_pod, qos)) {
    return fmt::format("the {} pod would request {} CPUs, which pod.whole-cpu denies", GetClassName(qos),
                       ComputeEffectiveRequest(resized_pod, kCpu).ToString());
  }
  const ProfileMatch& match = review.GetProfileMatch();
  if (match.any && !match.skips_translation && qos != Qos::kBe &&
      koordinator::GetRawPriority(resized_pod) == koordinator::Priority::kBatch &&
      constraints.ListTranslationObstacles(resized_pod, nullptr).empty())
    return "the pod is not BE, so pod.batch-needs-be would deny the translated quantities";
  return "";
}

}  // namespace usher
