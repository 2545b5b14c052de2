#include "mutators/common/pod_translator.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.h"
#include "model/koordinator/classes.h"
#include "model/koordinator/translated_mark.h"

namespace usher {
namespace {

// Lists what translation kept, so that the late hook can distinguish it from what a later webhook added: a
// reference to an absent quantity as "app/limits.cpu", and a native resource as "app/cpu".
constexpr std::string_view kKeptAnnotation = "usher.internal/kept";

std::string MakeResourceKey(Value container, std::string_view native_name) {
  return fmt::format("{}/{}", container["name"].AsString(), native_name);
}

// Returns `name` in `field_name` of `resources`. An absent request defaults to the limit.
Value GetDefaultedQuantity(Value resources, std::string_view field_name, std::string_view name) {
  const Value value = resources[field_name][name];
  return value ? value : resources[kLimits][name];
}

}  // namespace

void TranslationObstacles::Report(ReviewContext& review, const Rule& rule, std::string_view tier_name) const {
  std::vector<std::string> reasons = namespace_limits;
  for (const auto& [path, limit] : huge_page_limits)
    reasons.push_back(path.ToString() + " needs native cpu or memory (remove the huge pages)");
  const bool denies =
      review.GetSettings().koordinator.under_limits == koordinator::NamespaceLimitsPolicy::kDeny &&
      review.GetRuleMode(rule) == RuleMode::kEnforce;
  review.Report(rule, denies ? Severity::kDeny : Severity::kWarn, {}, {},
                fmt::format("{} cpu and memory to {} resources: {}",
                            denies ? "cannot translate" : "usher admits the pod without translating",
                            tier_name, JoinStrings(reasons, "; ")));
}

bool PodTranslator::TranslateContainers() {
  const Value recorded = GetAnnotations(pod_)[kKeptAnnotation];
  if (is_late_ && recorded) {
    for (const std::string_view key : SplitString(recorded.AsString(), ',')) kept_keys_.emplace(key);
  }
  if (const auto obstacles = FindObstacles();
      !obstacles.namespace_limits.empty() || !obstacles.huge_page_limits.empty()) {
    ReportObstacles(obstacles);
    koordinator::UnmarkTranslated(pod_);
    return false;
  }

  InlineResourceReferences(pod_, [this](const auto& reference) { return ResolveReference(reference); });

  // A pod without quantities is marked too, for the late hook, unless batch quantities would get it denied.
  bool is_translated = &tier_ != &kBatchTier || koordinator::GetRawQos(pod_) == koordinator::Qos::kBe;

  ForEachContainer(pod_, [&](MutableValue container, ContainerIndex index) {
    const MutableValue resources = container["resources"];
    if (resources.empty()) return;
    for (const std::string_view native_name : kNativeResources) {
      DiscardSuperseded(container, index, native_name);
      TranslateResource(resources, index, native_name);
      is_translated = is_translated || HasResource(resources, tier_.GetResourceName(native_name));
      if (HasNonZeroResource(resources, native_name))
        kept_keys_.insert(MakeResourceKey(container, native_name));
    }
  });
  constraints_.SuppressDefaults(pod_);
  if (!is_translated) return true;
  koordinator::MarkTranslated(pod_, tier_.name);
  if (!kept_keys_.empty()) {
    SetAnnotation(pod_, kKeptAnnotation, JoinStrings(kept_keys_, ","));
  } else if (recorded.Exists()) {
    RemoveAnnotation(pod_, kKeptAnnotation);
  }
  return true;
}

void PodTranslator::SetTierQuantity(MutableValue list, std::string_view native_name,
                                    const Quantity& quantity) const {
  list.SetMember(tier_.GetResourceName(native_name),
                 (native_name == kCpu ? quantity.ToMilliQuantity() : quantity).ToString());
}

TranslationObstacles PodTranslator::FindObstacles() {
  TranslationObstacles obstacles;
  const bool keeps_native_zero = constraints_.HasAnyDefault();
  bool changes_native = keeps_native_zero;
  ForEachContainer(pod_, [&](Value container, ContainerIndex index) {
    const Value resources = container["resources"];
    const auto is_removed = [&](std::string_view name) {
      if (OverwritesTierResource() || !HasResource(resources, tier_.GetResourceName(name)))
        return HasResource(resources, name);
      return HasNonZeroResource(resources, name) && !KeepsNative(container, name);
    };
    if (keeps_native_zero || std::ranges::none_of(kNativeResources, is_removed)) return;
    changes_native = true;
    for (const Value limit : resources[kLimits].GetMembers()) {
      if (limit.GetKey().starts_with("hugepages-"))
        obstacles.huge_page_limits.emplace_back(index.GetPath(kLimits, limit.GetKey()), limit);
    }
  });
  if (changes_native &&
      review_.GetSettings().koordinator.under_limits != koordinator::NamespaceLimitsPolicy::kTranslate)
    obstacles.namespace_limits = constraints_.ListTranslationObstacles(pod_, is_late_ ? &tier_ : nullptr);
  return obstacles;
}

bool PodTranslator::IsAppliedDefault(Value container, std::string_view field_name,
                                     std::string_view native_name) {
  if (!applied_defaults_) applied_defaults_.emplace(pod_);
  return constraints_.IsAppliedDefault(*applied_defaults_, container, field_name, native_name);
}

bool PodTranslator::KeepsNative(Value container, std::string_view native_name) {
  const Value resources = container["resources"];
  if (OverwritesTierResource() || !HasResource(resources, tier_.GetResourceName(native_name))) return false;
  if (is_late_) return kept_keys_.contains(MakeResourceKey(container, native_name));
  const auto is_submitted = [&](std::string_view field_name) {
    return !Quantity::FromJsonOrZero(resources[field_name][native_name]).IsZero() &&
           !IsAppliedDefault(container, field_name, native_name);
  };
  return is_submitted(kRequests) || is_submitted(kLimits);
}

bool PodTranslator::IsSuperseded(Value container, std::string_view field_name, std::string_view native_name) {
  return HasResource(container["resources"], tier_.GetResourceName(native_name)) &&
         (is_late_ || IsAppliedDefault(container, field_name, native_name)) &&
         !KeepsNative(container, native_name);
}

void PodTranslator::DiscardSuperseded(MutableValue container, ContainerIndex index,
                                      std::string_view native_name) {
  const MutableValue resources = container["resources"];
  const std::string_view tier_name = tier_.GetResourceName(native_name);
  if (!HasResource(resources, tier_name)) return;
  for (const std::string_view field_name : {kRequests, kLimits}) {
    const Value native = resources[field_name][native_name];
    if (Quantity::FromJsonOrZero(native).IsZero() || !IsSuperseded(container, field_name, native_name))
      continue;
    if (is_late_ && !IsAppliedDefault(container, field_name, native_name)) {
      const std::string_view other_field_name = field_name == kLimits ? kRequests : kLimits;
      const std::string_view tier_field_name =
          resources[field_name][tier_name] ? field_name : other_field_name;
      review_.Warn(
          kLateNative, index.GetPath(field_name, native_name), native,
          fmt::format("was set after translation and is discarded, because the container has {}[{}]: "
                      "{}; exclude pods labelled {} from the webhook or policy that sets it",
                      tier_field_name, tier_name,
                      Quantity::FromJsonOrZero(resources[tier_field_name][tier_name]).ToString(),
                      koordinator::kTranslatedKey));
    }
    constraints_.ClearResource(resources[field_name], native_name);
  }
}

Quantity PodTranslator::ResolveReference(const ResourceReference& reference) {
  const auto& [container, field_name, native_name] = reference;
  const Value resources = container["resources"];
  std::string key = fmt::format("{}/{}.{}", container["name"].AsString(), field_name, native_name);
  Quantity quantity = Quantity::FromJsonOrZero(GetDefaultedQuantity(resources, field_name, native_name));
  const bool reads_tier = quantity.IsZero() ? is_late_ && !kept_keys_.contains(key)
                                            : IsSuperseded(container, field_name, native_name);
  if (reads_tier) {
    quantity = Tier::ToNativeQuantity(
        native_name, GetDefaultedQuantity(resources, field_name, tier_.GetResourceName(native_name)));
  }
  if (quantity.IsZero()) kept_keys_.insert(std::move(key));
  return KeepsNative(container, native_name) ? Quantity() : quantity;
}

}  // namespace usher
