#include <algorithm>
#include <ranges>
#include <unordered_set>

#include <fmt/core.h>

#include "cache/kinds/katalyst_configs.h"
#include "model/katalyst/resources.h"
#include "validators/katalyst/plugins.h"
#include "validators/katalyst/spec.h"

namespace usher::katalyst {
namespace {

constexpr Rule kKccField{"kcc.field", Severity::kDeny,
                         "A KatalystCustomConfig (KCC) field has the wrong type"};
constexpr Rule kKccGroup{"kcc.group", Severity::kDeny,
                         "The group of a KCC's target type is not in `--katalyst-config-groups`"};
constexpr Rule kTypeEmpty{"kcc.type-empty", Severity::kDeny,
                          "A KCC's target type has no version or resource"};
constexpr Rule kTypeUnknown{"kcc.type-unknown", Severity::kWarn, "No CRD serves a KCC's target type"};
constexpr Rule kKccDuplicate{"kcc.duplicate", Severity::kDeny,
                             "Another KCC has the same target type. Only warns if that KCC is terminating"};
constexpr Rule kPriorityDuplicate{"kcc.priority-duplicate", Severity::kDeny, "A KCC lists a priority twice"};
constexpr Rule kKccKeys{"kcc.keys", Severity::kWarn,
                        "A KCC's key list is empty, or has an invalid label key"};
constexpr Rule kStrandsTargets{
    "kcc.strands-targets", Severity::kDeny,
    "A KCC lacks a priority or a key that a target's selector uses. Denies only an update that removes one"};
constexpr Rule kRetarget{"kcc.retarget", Severity::kWarn,
                         "A KCC's target type changes while the old kind has targets"};
constexpr Rule kDeleteInUse{"kcc.delete-in-use", Severity::kWarn, "A KCC that has targets is deleted"};

constexpr std::string_view kKeyListsField = "nodeLabelSelectorAllowedKeyList";

FieldPath GetTypePath() { return FieldPath("spec.targetType"); }

void ValidateKeyLists(Value entries, const FieldPath& path, Findings& findings) {
  std::unordered_set<int64_t> priorities;
  for (const auto [index, entry] : std::views::enumerate(entries.GetItems())) {
    const int64_t priority = entry["priority"].AsInteger().value_or(0);
    if (!priorities.insert(priority).second) {
      findings.Deny(kPriorityDuplicate, path.Index(index).Child("priority"), Literal(priority),
                    "must be unique; list all keys of this priority in one entry");
    }
    if (entry["keyList"].empty()) {
      findings.Warn(kKccKeys, path.Index(index).Child("keyList"), entry["keyList"],
                    "is empty, so selectors of this priority cannot use any label; list the label keys");
    }
  }
}

Schema MakeCustomConfigSchema() {
  const Schema text = Schema::MakeString();
  const Schema key =
      text.WithPredicate([](Value value) { return IsLabelKey(value.AsString()); }, kKccKeys, Severity::kWarn,
                         fmt::format("cannot be used in a selector; a label key is {}", kLabelKeySyntax));
  const Schema entry =
      Schema::MakeStruct({{"priority", Schema::MakeInt32()}, {"keyList", Schema::MakeList(key)}});
  return Schema::MakeStruct({
      {"targetType", Schema::MakeStruct({{"group", text}, {"version", text}, {"resource", text}})},
      {kKeyListsField, Schema::MakeList(entry).WithCheck(ValidateKeyLists)},
  });
}

// Reports the invalid fields of `type`, and returns whether there are none.
bool ValidateTargetType(ReviewContext& review, const TargetType& type) {
  const std::vector<std::string>& groups = review.GetSettings().katalyst.config_groups;
  const bool is_allowed = std::ranges::contains(groups, type.group);
  if (!is_allowed) {
    review.Deny(kKccGroup, GetTypePath().Child("group"), type.group,
                "must be a group that Katalyst's controller and --katalyst-config-groups list: " +
                    JoinStrings(groups, ", "));
  }
  if (type.version.empty())
    review.Deny(kTypeEmpty, GetTypePath().Child("version"), {}, "Required value: such as v1alpha1");
  if (type.resource.empty()) {
    review.Deny(kTypeEmpty, GetTypePath().Child("resource"), {},
                "Required value: the plural of a kind, such as adminqosconfigurations");
  }
  return is_allowed && !type.version.empty() && !type.resource.empty();
}

// Reports each priority and key that `target` uses and `config` does not list. The finding is a denial if
// `old_config`, which may be nullptr, listed it.
void ValidateTargetKeysListed(const CustomConfig& config, const CustomConfig* old_config,
                              const CachedObject<ConfigTarget>& target, Findings& findings) {
  if (!target.nodes) return;
  const auto* keys = config.FindAllowedKeys(target.priority);
  const auto* old_keys = old_config == nullptr ? nullptr : old_config->FindAllowedKeys(target.priority);
  const auto report = [&](bool is_removed, const Literal& value, const std::string& description) {
    findings.Report(kStrandsTargets, is_removed ? Severity::kDeny : Severity::kWarn,
                    FieldPath("spec").Child(kKeyListsField), value,
                    fmt::format("this {} is not listed, but target {} uses it, so Katalyst would deliver no "
                                "target of the kind; list it, or update that target first",
                                description, target.id.GetKey()));
  };
  if (keys == nullptr) return report(old_keys != nullptr, target.priority, "priority");
  for (const auto& [key, constraint] : target.nodes->GetConstraints()) {
    if (keys->contains(key)) continue;
    const bool is_removed = old_keys != nullptr && old_keys->contains(key);
    report(is_removed, key, fmt::format("key of priority {}", target.priority));
  }
}

class CustomConfigValidator {
 public:
  explicit CustomConfigValidator(PluginContext& context)
      : configs_(context.Require<CustomConfigStore>()),
        crds_(context.Require<CrdStore>()),
        targets_(context, context.GetSettings().katalyst) {}

  void ValidateWrite(ReviewContext& review, Value object) const {
    ValidateSpec(object, schema_, kKccField, review);
    const CustomConfig config(object);
    const Value old_object = review.GetRequest().old_object;
    const CustomConfig old_config(old_object);
    const bool has_same_type = old_object && old_config.target_type == config.target_type;
    if (old_object && !has_same_type) ValidateRetarget(review, object, old_config.target_type);
    if (!ValidateTargetType(review, config.target_type)) return;
    ValidateTypeServed(review, object, config.target_type);
    ValidateTypeUnique(review, object, config.target_type);
    for (const auto& target : targets_.ListActive(review, config.target_type, review.GetTime()))
      ValidateTargetKeysListed(config, has_same_type ? &old_config : nullptr, *target, review);
  }

  void ValidateDelete(ReviewContext& review, Value object) const {
    const auto targets = targets_.ListActive(review, CustomConfig(object).target_type, review.GetTime());
    if (targets.empty()) return;
    review.Warn(
        kDeleteInUse, GetTypePath(), object["spec"]["targetType"]["resource"],
        fmt::format("still has targets ({}); Katalyst's finalizer blocks deletion until they are deleted",
                    FormatFirstAndCount(targets.front()->id.GetKey(), targets.size())));
  }

 private:
  void ValidateTypeServed(ReviewContext& review, Value object, const TargetType& type) const {
    // Offline input without any CRD does not show which resources are served.
    if (crds_.GetSyncState() == Store::SyncState::kComplete && crds_.ListAll().empty()) return;
    const std::string name = type.resource + "." + type.group;
    const auto crd = IsDnsSubdomain(name) ? review.Find(crds_, "", name) : nullptr;
    if (crd && std::ranges::contains(crd->versions, type.version)) return;
    const std::string_view field = crd ? "version" : "resource";
    review.Warn(kTypeUnknown, GetTypePath().Child(field), object["spec"]["targetType"][field],
                type.ToString() + " is not served, so this KCC is invalid; install the CRD, or fix the name");
  }

  void ValidateTypeUnique(ReviewContext& review, Value object, const TargetType& type) const {
    const auto configs = review.ListPeers(configs_, type.ToString());
    if (!configs) return;
    const ObjectId id = GetRequestObjectId(review, object);
    for (const auto& other : *configs) {
      if (other->id.GetKey() == id.GetKey()) continue;
      review.Report(
          kKccDuplicate, other->being_deleted ? Severity::kWarn : Severity::kDeny, GetTypePath(),
          type.ToString(),
          fmt::format("is also the target type of KatalystCustomConfig {}; {}", other->id.GetKey(),
                      other->being_deleted ? "neither KCC works until that one finishes terminating"
                                           : "a kind may have one KCC per cluster, so edit that KCC"));
    }
  }

  void ValidateRetarget(ReviewContext& review, Value object, const TargetType& old_type) const {
    const auto targets = targets_.ListActive(review, old_type, review.GetTime());
    if (targets.empty()) return;
    review.Warn(
        kRetarget, GetTypePath(), object["spec"]["targetType"],
        fmt::format("leaves the targets of {} ({}) without a KCC; delete them, or create another KCC",
                    old_type.ToString(), FormatFirstAndCount(targets.front()->id.GetKey(), targets.size())));
  }

  Schema schema_ = MakeCustomConfigSchema();
  const CustomConfigStore& configs_;
  const CrdStore& crds_;
  ConfigTargetLister targets_;
};

}  // namespace

Plugin MakeKatalystKccPlugin(PluginContext& context) {
  const CustomConfigValidator validator(context);
  return {.name = "katalyst-kcc",
          .summary = "Validates a KatalystCustomConfig, also against the other KCCs and its targets",
          .rules = {&kKccField, &kKccGroup, &kTypeEmpty, &kTypeUnknown, &kKccDuplicate, &kPriorityDuplicate,
                    &kKccKeys, &kStrandsTargets, &kRetarget, &kDeleteInUse},
          .hooks = {MakeSpecValidationHook(MakeConfigWebhook(), GetCustomConfigResource(),
                                           std::bind_front(&CustomConfigValidator::ValidateWrite, validator)),
                    {.phase = Phase::kValidate,
                     .webhook = MakeFailOpenWebhook(),
                     .rule = ResourceRule::FromResource(GetCustomConfigResource(), kDelete),
                     .validate = std::bind_front(&CustomConfigValidator::ValidateDelete, validator)}}};
}

}  // namespace usher::katalyst
