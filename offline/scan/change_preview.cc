#include "offline/scan/change_preview.h"

#include <ranges>

#include <fmt/core.h>

#include "model/koordinator/resources.h"
#include "offline/diff.h"
#include "offline/manifest_input.h"

namespace usher {

std::vector<ScanResult> ConvertFindingsToResults(const Evaluation& evaluation) {
  if (evaluation.verdict == Verdict::kFail) return {{ScanTopic::kFailed, "", evaluation.failure_message}};
  const auto convert = [](const Finding& finding) {
    const ScanTopic topic = finding.severity == Severity::kDeny ? ScanTopic::kDenied : ScanTopic::kWarned;
    return ScanResult{topic, std::string(finding.rule->id), finding.ToString()};
  };
  return evaluation.findings | std::views::transform(convert) | std::ranges::to<std::vector>();
}

ChangePreview::ChangePreview(const Settings& settings, std::span<const PluginContext::Factory> factories,
                             ApiClient& client, std::span<const std::string> paths, ScanReport& report)
    : evaluator_(settings, factories, &client, OfflineEvaluator::OwnerLookup::kList) {
  ManifestInput input = ReadManifestInput(paths);
  if (!input.errors.empty()) throw std::runtime_error(JoinStrings(input.errors, "; "));
  std::vector<std::pair<ApiResource, Value>> objects;
  for (Manifest& manifest : input.manifests) {
    const MutableValue object = manifest.source.document.GetMutableRoot();
    objects.emplace_back(evaluator_.ResolveResource(object, "default"), object);
    if (koordinator::GetProfileResource().MatchesObject(object))
      profile_names_.emplace(object["metadata"]["name"].AsString());
    try {
      evaluator_.AddObject(object);
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("{}: {}", manifest.FormatLocation(), error.what()));
    }
  }
  for (const auto& [resource, object] : objects)
    report.AddResults(ConvertFindingsToResults(evaluator_.EvaluateObject(resource, object)),
                      Owner::FromObject(object));
}

std::vector<ScanResult> ChangePreview::CompareEvaluation(const ApiResource& resource, Value object,
                                                         Value user, const Evaluation& current) {
  const Evaluation proposed = evaluator_.EvaluateObject(resource, object, user);
  if (current.verdict == Verdict::kFail) return ConvertFindingsToResults(current);
  if (proposed.verdict == Verdict::kFail) return ConvertFindingsToResults(proposed);
  std::vector<ScanResult> results;
  for (const ProfileUse& use : proposed.GetEffectiveResult().review_result.profile_uses) {
    if (!profile_names_.contains(use.name)) continue;
    const int64_t percent = evaluator_.GetProbabilityPercent(use.name);
    results.push_back(
        {ScanTopic::kMatched, use.name, percent < 100 ? fmt::format("probability {}%", percent) : ""});
  }
  if (proposed.verdict == Verdict::kAllow) {
    std::string changes = SummarizeDiff(current.GetEffectiveResult().object.GetRoot(),
                                        proposed.GetEffectiveResult().object.GetRoot());
    if (!changes.empty()) results.push_back({ScanTopic::kChanged, "", std::move(changes)});
  } else if (current.verdict == Verdict::kAllow) {
    for (const auto& [topic, rule_id, detail] : ConvertFindingsToResults(proposed)) {
      if (topic == ScanTopic::kDenied) results.push_back({ScanTopic::kNewlyDenied, rule_id, detail});
    }
  }
  return results;
}

}  // namespace usher
