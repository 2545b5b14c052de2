#include "admission/oversized_review.h"

#include <algorithm>

#include <fmt/core.h>

#include "json/json_scanner.h"

namespace usher {
namespace {

constexpr std::string_view kReviewLimitsPluginName = "review-limits";
constexpr Rule kReviewTooLarge{"review.too-large", Severity::kDeny,
                               "The review of a new object exceeds the limit of body size or of memory"};

bool IsEnforcedDenial(const Rule& rule, const Settings& settings) {
  const auto mode = settings.rule_modes.find(rule.id);
  return rule.max_severity == Severity::kDeny &&
         (mode == settings.rule_modes.end() || mode->second == RuleMode::kEnforce);
}

// Returns the first hook of `phase` that could mutate or deny the CREATE `request`, or nullptr.
const Hook* FindEnforcingHook(const Pipeline& pipeline, Phase phase, const Request& request) {
  for (const Plugin* plugin : pipeline.GetEnabledPlugins()) {
    const bool can_deny = std::ranges::any_of(
        plugin->rules, [&](const Rule* rule) { return IsEnforcedDenial(*rule, pipeline.GetSettings()); });
    for (const Hook& hook : plugin->hooks) {
      if (hook.phase != phase || !hook.rule.Matches(request)) continue;
      if (phase != Phase::kValidate || (can_deny && !hook.only_warns_on_create)) return &hook;
    }
  }
  return nullptr;
}

}  // namespace

Plugin MakeReviewLimitsPlugin(PluginContext& /*context*/) {
  return {.name = kReviewLimitsPluginName,
          .summary =
              "Denies a new object that is too large to review, instead of leaving it to the failure policy",
          .rules = {&kReviewTooLarge}};
}

Result<Document> ParseReviewPrefix(std::string_view body_prefix) {
  constexpr int kRequestDepth = 2;
  size_t length = 0;
  int depth = 0;
  JsonScanner scanner;
  for (size_t i = 0; (i = scanner.FindNextUnquoted(body_prefix, i)) < body_prefix.size(); ++i) {
    const char c = body_prefix[i];
    if (c == '{' || c == '[') ++depth;
    if (c == '}' || c == ']') --depth;
    if (c == ',' && depth == kRequestDepth) length = i;
  }
  return Document::Parse(std::string(body_prefix.substr(0, length)) + R"(,"object":{}}})");
}

std::optional<ReviewResult> DenyOversizedRequest(const Pipeline& pipeline, Phase phase,
                                                 const Request& request, std::string_view limit_message) {
  const Settings& settings = pipeline.GetSettings();
  if (settings.audit || request.operation != kCreate || IsFromKubelet(request) ||
      !pipeline.IsEnabled(kReviewLimitsPluginName) || !IsEnforcedDenial(kReviewTooLarge, settings))
    return std::nullopt;
  const Hook* hook = FindEnforcingHook(pipeline, phase, request);
  if (hook == nullptr) return std::nullopt;
  return ReviewResult{.verdict = Verdict::kDeny,
                      .findings = {{.rule = &kReviewTooLarge,
                                    .severity = Severity::kDeny,
                                    .message = fmt::format(
                                        "{}; make the object smaller, including any status", limit_message)}},
                      .resource_rule = &hook->rule};
}

}  // namespace usher
