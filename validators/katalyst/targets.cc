#include <algorithm>
#include <ranges>
#include <unordered_set>

#include <fmt/core.h>

#include "cache/kinds/katalyst_configs.h"
#include "json/json_writer.h"
#include "validators/katalyst/plugins.h"
#include "validators/katalyst/spec.h"

namespace usher::katalyst {
namespace {

constexpr Rule kTargetField{"kcc.target-field", Severity::kDeny,
                            "A target's selector, priority or node names have the wrong type"};
constexpr Rule kTargetBoth{"kcc.target-both", Severity::kDeny, "A target has both a selector and node names"};
constexpr Rule kTargetDuration{
    "kcc.target-duration", Severity::kDeny,
    "A target has only one of `nodeNames` and `lastDuration`, or `lastDuration` is not a positive duration"};
constexpr Rule kTargetExpired{"kcc.target-expired", Severity::kWarn, "An updated target has already expired"};
constexpr Rule kTargetSelector{"kcc.target-selector", Severity::kDeny, "A target's selector does not parse"};
constexpr Rule kSelectorTrivial{"kcc.target-selector-trivial", Severity::kWarn,
                                "A target's selector is only whitespace, or cannot match any node"};
constexpr Rule kPriorityUnused{"kcc.target-priority-unused", Severity::kWarn,
                               "A target has a priority but no selector"};
constexpr Rule kTargetNoKcc{"kcc.target-no-kcc", Severity::kWarn, "A target's kind has no KCC, or several"};
constexpr Rule kTargetPriority{"kcc.target-priority", Severity::kDeny,
                               "The KCC does not list a selector's priority"};
constexpr Rule kTargetKey{"kcc.target-key", Severity::kDeny,
                          "The KCC does not list a selector's key at its priority"};
constexpr Rule kTargetGlobal{"kcc.target-global", Severity::kDeny,
                             "Two targets of a kind have neither a selector nor node names"};
constexpr Rule kTargetNodes{"kcc.target-nodes", Severity::kDeny, "Two targets of a kind name the same node"};
constexpr Rule kTargetOverlap{"kcc.target-overlap", Severity::kDeny,
                              "One node could match the selectors of two targets of equal kind and priority"};
constexpr Rule kTargetOverlapAssumed{
    "kcc.target-overlap-assumed", Severity::kDeny,
    "Two selectors of equal kind and priority are disjoint, but Katalyst would treat them as overlapping"};

constexpr std::string_view kStrategyGroups = "strategygroups";
constexpr std::string_view kRenameHint = "To rename a target, delete the old one first";
// Per rule. The cost of a finding is proportional to the selector's length, and every peer may overlap.
constexpr size_t kMaxOverlapCount = 10;

FieldPath GetSelectorPath() { return FieldPath("spec.nodeLabelSelector"); }
FieldPath GetNodeNamesPath() { return FieldPath("spec.ephemeralSelector.nodeNames"); }

// Denies each malformed term of `selector`. Terms are separated by commas outside parentheses.
void ValidateSelectorSyntax(std::string_view selector, Findings& findings) {
  bool is_in_parentheses = false;
  for (size_t start = 0, end = 0; end <= selector.size(); ++end) {
    const char c = end < selector.size() ? selector[end] : ',';
    if (c == '(' || c == ')') is_in_parentheses = c == '(';
    if (end < selector.size() && (c != ',' || is_in_parentheses)) continue;
    const std::string_view term = selector.substr(start, end - start);
    start = end + 1;
    const Result<Selector> parsed = Selector::Parse(term);
    if (parsed && !parsed->empty()) continue;
    findings.Deny(kTargetSelector, GetSelectorPath(), TrimWhitespace(term),
                  (parsed ? "a term is empty; remove the extra comma" : parsed.error()) +
                      R"-(; example: "a=b,!c,d in (e,f)")-");
  }
}

void ValidateTargetSelector(const ConfigTarget& target, Findings& findings) {
  if (target.selector.empty()) {
    if (target.priority == 0) return;
    return findings.Warn(kPriorityUnused, FieldPath("spec.priority"), Literal(target.priority),
                         "is ignored without spec.nodeLabelSelector; remove the priority");
  }
  if (!target.node_names.empty()) {
    findings.Deny(
        kTargetBoth, GetSelectorPath(), {},
        "Forbidden: must not be set together with ephemeralSelector.nodeNames; remove one of the fields");
  }
  if (!target.nodes) {
    ValidateSelectorSyntax(target.selector, findings);
  } else if (target.nodes->HasAllNodes()) {
    findings.Warn(kSelectorTrivial, GetSelectorPath(), target.selector,
                  "selects every node and overrides the global target; remove it to make this target global");
  } else if (target.nodes->IsEmpty()) {
    findings.Warn(kSelectorTrivial, GetSelectorPath(), target.selector,
                  "cannot match any node, because its requirements are ANDed; use `in` for alternatives");
  }
}

void ValidateLifetime(ReviewContext& review, const ConfigTarget& target, Value duration) {
  const FieldPath path("spec.ephemeralSelector.lastDuration");
  if (!target.lifetime) {
    if (target.node_names.empty()) return;
    return review.Deny(kTargetDuration, path, {},
                       R"(Required value: nodeNames requires a duration, such as "2h")");
  }
  if (target.node_names.empty())
    review.Deny(kTargetDuration, GetNodeNamesPath(), {}, "Required value: lastDuration requires node names");
  if (target.lifetime->count() <= 0) {
    review.Deny(kTargetDuration, path, duration,
                R"(must be a positive duration with units from ns to h, such as "90m" or "48h", or Katalyst )"
                "deletes this target immediately");
  } else if (review.GetRequest().operation == kUpdate && target.HasExpired(review.GetTime())) {
    review.Warn(kTargetExpired, path, duration,
                "has elapsed since creationTimestamp, so Katalyst will delete this target; increase it");
  }
}

// Validates the priority and the selector keys of `target` against `configs`, the KCCs of its `type`.
void ValidateAgainstKcc(const ConfigTarget& target, const TargetType& type,
                        const CustomConfigStore::ObjectList& configs, Findings& findings) {
  if (configs.empty()) {
    return findings.Warn(
        kTargetNoKcc, {}, {},
        fmt::format("no KatalystCustomConfig names {}, so no node receives this target", type.ToString()));
  }
  if (configs.size() > 1) {
    const auto names =
        configs | std::views::transform([](const auto& config) { return config->id.GetKey(); });
    return findings.Warn(kTargetNoKcc, {}, {},
                         fmt::format("{} has several KatalystCustomConfigs ({}), so Katalyst validates and "
                                     "delivers none of its targets; delete all but one",
                                     type.ToString(), JoinStrings(names, ", ")));
  }
  if (target.selector.empty()) return;
  const CachedObject<CustomConfig>& config = *configs.front();
  const std::set<std::string>* keys = config.FindAllowedKeys(target.priority);
  if (keys == nullptr) {
    const auto priorities = config.allowed_keys | std::views::transform([](const auto& entry) {
                              return std::to_string(entry.first);
                            });
    return findings.Deny(kTargetPriority, FieldPath("spec.priority"), Literal(target.priority),
                         fmt::format("is not a priority of KatalystCustomConfig {}; add it to the KCC first, "
                                     "in a separate apply, or use one of [{}]",
                                     config.id.GetKey(), JoinStrings(priorities, ", ")));
  }
  if (!target.nodes) return;
  const std::string allowed_keys = TruncateText(JoinStrings(*keys, ", "), 500);
  for (const auto& [key, constraint] : target.nodes->GetConstraints()) {
    if (keys->contains(key)) continue;
    findings.Deny(kTargetKey, GetSelectorPath(), key,
                  fmt::format("KatalystCustomConfig {} does not allow this key at priority {}; add it to the "
                              "KCC first, in a separate apply, or use only [{}]",
                              config.id.GetKey(), target.priority, allowed_keys));
  }
}

void ValidateGlobalUnique(const TargetList& peers, Findings& findings) {
  for (const auto& peer : peers) {
    if (!peer->IsGlobal()) continue;
    findings.Deny(kTargetGlobal, FieldPath("spec"), {},
                  fmt::format("Forbidden: {} is already the global target of this kind; edit that target, or "
                              "set nodeLabelSelector. {}",
                              peer->id.GetKey(), kRenameHint));
  }
}

void ValidateNodeNameUnique(const std::string& name, size_t index, const TargetList& peers,
                            Findings& findings) {
  if (peers.empty()) return;
  findings.Deny(kTargetNodes, GetNodeNamesPath().Index(index), name,
                fmt::format("is also listed by {}; remove it from one target. {}", peers.front()->id.GetKey(),
                            kRenameHint));
}

std::string DescribeNode(const Labels& labels) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : labels) pairs.push_back(fmt::format("{}={}", key, value));
  return pairs.empty() ? "a node with none of their labels" : "a node labelled " + JoinStrings(pairs, ",");
}

void ValidateSelectorsDisjoint(const ConfigTarget& target, const TargetList& peers, Findings& findings) {
  // Counted separately, so that setting one rule to warn cannot hide the denials of the other.
  size_t overlap_count = 0;
  size_t assumed_count = 0;
  // An overlap at another priority is another violation, so ratcheting compares the priority too.
  const auto deny = [&](const Rule& rule, const std::string& message) {
    findings.Deny(
        rule, GetSelectorPath(),
        InvalidValue::MakeRedacted(
            Literal(fmt::format("{} {}", target.priority, target.selector)).GetValue()),
        fmt::format("Invalid value: {}: {}", QuoteString(TruncateText(target.selector, 200)), message));
  };
  for (const auto& peer : peers) {
    const std::optional<Labels> labels = target.nodes->FindCommonLabels(*peer->nodes);
    if (!labels && (!target.nodes->HasUpstreamOverlap(*peer->nodes) || ++assumed_count > kMaxOverlapCount))
      continue;
    const std::string other = fmt::format("{} ({}) at priority {}", peer->id.GetKey(),
                                          QuoteString(TruncateText(peer->selector, 200)), target.priority);
    if (labels) {
      deny(kTargetOverlap,
           fmt::format("overlaps {}: {} matches both; make the selectors disjoint, or use different "
                       "priorities. {}",
                       other, DescribeNode(*labels), kRenameHint));
      if (++overlap_count == kMaxOverlapCount) return;
    } else {
      deny(kTargetOverlapAssumed,
           fmt::format("is disjoint from {}, but Katalyst assumes an overlap and would mark both "
                       "invalid; use different priorities, or distinguish them by a key that each "
                       "selector has in a single `=` or `in` requirement",
                       other));
    }
  }
}

void ValidateTarget(const CustomConfigStore& config_store, const ConfigTargetLister& lister,
                    ReviewContext& review, Value object) {
  static const Schema kSchema = Schema::MakeStruct({
      {"nodeLabelSelector", Schema::MakeString()},
      {"priority", Schema::MakeInt32()},
      {"ephemeralSelector", Schema::MakeStruct({{"nodeNames", Schema::MakeList(Schema::MakeString())}})},
  });
  const Request& request = review.GetRequest();
  const TargetType type{std::string(request.group), std::string(request.version),
                        std::string(request.resource)};
  auto configs = review.ListPeers(config_store, type.ToString()).value_or(CustomConfigStore::ObjectList());
  std::erase_if(configs, [](const auto& config) { return config->being_deleted; });
  // Katalyst generates StrategyGroups in bulk and without selectors. They are targets only if a KCC says so.
  if (configs.empty() && type.resource == kStrategyGroups) return;

  ValidateSensitiveSpec(object, kSchema, kTargetField, review);
  const ConfigTarget target(object);
  ValidateTargetSelector(target, review);
  ValidateLifetime(review, target, object["spec"]["ephemeralSelector"]["lastDuration"]);
  ValidateAgainstKcc(target, type, configs, review);
  const ObjectId id = GetRequestObjectId(review, object);
  const auto list_peers = [&](std::string_view index_key) {
    TargetList peers = lister.ListActive(review, type, review.GetTime(), index_key);
    std::erase_if(peers, [&](const auto& peer) { return peer->id.GetKey() == id.GetKey(); });
    return peers;
  };
  if (target.IsGlobal()) ValidateGlobalUnique(list_peers(kGlobalTargetsKey), review);
  std::unordered_set<std::string_view> seen_names;
  for (const auto [index, name] : std::views::enumerate(target.node_names)) {
    if (seen_names.insert(name).second)
      ValidateNodeNameUnique(name, index, list_peers(MakeNodeKey(name)), review);
  }
  if (target.nodes) ValidateSelectorsDisjoint(target, list_peers(MakePriorityKey(target.priority)), review);
}

}  // namespace

Plugin MakeKatalystTargetsPlugin(PluginContext& context) {
  const auto& configs = context.Require<CustomConfigStore>();
  const ConfigTargetLister lister(context, context.GetSettings().katalyst);
  const Hook::Validator validate = std::bind_front(ValidateTarget, std::cref(configs), lister);
  const auto validate_other_kinds = [validate](ReviewContext& review, Value object) {
    constexpr std::string_view kExcluded[] = {"katalystcustomconfigs", "customnodeconfigs", kStrategyGroups};
    if (!std::ranges::contains(kExcluded, review.GetRequest().resource)) validate(review, object);
  };
  Plugin plugin{
      .name = "katalyst-targets",
      .summary = "Validates the node selection of a Katalyst configuration against its KCC and peers",
      .rules = {&kTargetField, &kTargetBoth, &kTargetDuration, &kTargetExpired, &kTargetSelector,
                &kSelectorTrivial, &kPriorityUnused, &kTargetNoKcc, &kTargetPriority, &kTargetKey,
                &kTargetGlobal, &kTargetNodes, &kTargetOverlap, &kTargetOverlapAssumed}};
  for (const TargetGroupStore* group : lister.GetGroupStores()) {
    ApiResource resource = group->GetListOptions().resource;
    plugin.hooks.push_back(MakeSpecValidationHook(MakeConfigWebhook(), resource, validate_other_kinds));
    resource.plural = kStrategyGroups;
    plugin.hooks.push_back(MakeSpecValidationHook(MakeFailOpenWebhook(), resource, validate));
  }
  return plugin;
}

}  // namespace usher::katalyst
