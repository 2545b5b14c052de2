#pragma once

#include <string_view>

#include "json/value.h"

namespace usher::koordinator {

inline constexpr std::string_view kQosLabel = "koordinator.sh/qosClass";
inline constexpr std::string_view kPriorityClassLabel = "koordinator.sh/priority-class";
inline constexpr std::string_view kPriorityLabel = "koordinator.sh/priority";

enum class Qos { kNone, kLse, kLsr, kLs, kBe, kSystem };
enum class Priority { kNone, kProd, kMid, kBatch, kFree };

// Convert between a class and its label value. kNone is named "none", and an unknown `label` is kNone.
std::string_view GetClassName(Qos qos);
std::string_view GetClassName(Priority priority);
Qos ParseQos(std::string_view label);
Priority ParsePriority(std::string_view label);
// Returns the priority class whose range contains `value`, the value of a PriorityClass.
Priority GetPriorityForValue(int64_t value);

// Return the class that the labels or spec.priority of `pod` set, without Koordinator's defaults.
Qos GetRawQos(Value pod);
Priority GetRawPriority(Value pod);
// Returns GetRawPriority(pod), defaulted to batch for a BE or unlabelled BestEffort pod, otherwise to prod.
Priority GetEffectivePriority(Value pod);

// Returns false if `qos` is LSE or LSR and the effective CPU request of `pod` is zero or fractional.
bool HasRequiredWholeCpus(Value pod, Qos qos);

// Returns whether koord-scheduler gives `pod` dedicated CPUs: it is LSE or LSR, with prod priority.
bool IsPinned(Value pod);

}  // namespace usher::koordinator
