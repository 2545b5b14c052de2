#include "model/koordinator/classes.h"

#include <algorithm>
#include <span>
#include <utility>

#include "model/kubernetes/pod.h"

namespace usher::koordinator {
namespace {

// Indexed by enumerator.
constexpr std::string_view kQosNames[] = {"none", "LSE", "LSR", "LS", "BE", "SYSTEM"};
constexpr std::string_view kPriorityNames[] = {"none", "koord-prod", "koord-mid", "koord-batch",
                                               "koord-free"};

template <class Class>
Class ParseClass(std::span<const std::string_view> names, std::string_view label) {
  const auto found = std::ranges::find(names, label);
  return found == names.end() ? Class::kNone : static_cast<Class>(found - names.begin());
}

}  // namespace

std::string_view GetClassName(Qos qos) { return kQosNames[std::to_underlying(qos)]; }
std::string_view GetClassName(Priority priority) { return kPriorityNames[std::to_underlying(priority)]; }
Qos ParseQos(std::string_view label) { return ParseClass<Qos>(kQosNames, label); }
Priority ParsePriority(std::string_view label) { return ParseClass<Priority>(kPriorityNames, label); }

Priority GetPriorityForValue(int64_t value) {
  if (value >= 9000 && value <= 9999) return Priority::kProd;
  if (value >= 7000 && value <= 7999) return Priority::kMid;
  if (value >= 5000 && value <= 5999) return Priority::kBatch;
  return value >= 3000 && value <= 3999 ? Priority::kFree : Priority::kNone;
}

Qos GetRawQos(Value pod) { return ParseQos(GetLabels(pod)[kQosLabel].AsString()); }

Priority GetRawPriority(Value pod) {
  const Value label = GetLabels(pod)[kPriorityClassLabel];
  if (label.Exists()) return ParsePriority(label.AsString());
  return GetPriorityForValue(pod["spec"]["priority"].AsInteger().value_or(0));
}

Priority GetEffectivePriority(Value pod) {
  if (const Priority raw = GetRawPriority(pod); raw != Priority::kNone) return raw;
  const Qos qos = GetRawQos(pod);
  const bool is_best_effort = qos == Qos::kNone ? GetKubeQos(pod) == KubeQos::kBestEffort : qos == Qos::kBe;
  return is_best_effort ? Priority::kBatch : Priority::kProd;
}

bool HasRequiredWholeCpus(Value pod, Qos qos) {
  if (qos != Qos::kLse && qos != Qos::kLsr) return true;
  const Quantity cpu = ComputeEffectiveRequest(pod, kCpu);
  return !cpu.IsZero() && cpu.IsInteger();
}

bool IsPinned(Value pod) {
  const Qos qos = GetRawQos(pod);
  return (qos == Qos::kLse || qos == Qos::kLsr) && GetEffectivePriority(pod) == Priority::kProd;
}

}  // namespace usher::koordinator
