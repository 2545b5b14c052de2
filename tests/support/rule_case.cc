#include "tests/support/rule_case.h"

#include <algorithm>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "base/files.h"
#include "cache/manifest_loader.h"
#include "cli/plugins.h"
#include "tests/support/paths.h"

namespace usher::test {
namespace {

using Lines = std::vector<std::string>;

RuleCase::ExpectedFindings ReadExpectedFindings(const json& rules) {
  RuleCase::ExpectedFindings expected;
  for (const auto& [id, texts] : rules.items()) {
    expected[id] = texts.is_array() ? texts.get<Lines>() : Lines{texts.get<std::string>()};
  }
  return expected;
}

RuleCase ReadCase(const std::string& file, json entry) {
  const auto take_member = [&entry](const char* key, const json& default_value = {}) {
    json value = entry.value(key, default_value);
    entry.erase(key);
    return value;
  };
  RuleCase rule_case{.file = file,
                     .name = take_member("name"),
                     .flags = take_member("flags", json::array()),
                     .request = {.object = ApplyTestDefaults(take_member("object")),
                                 .old_object = ApplyTestDefaults(take_member("old")),
                                 .subresource = take_member("subresource", ""),
                                 .user_info = take_member("user"),
                                 .dry_run = take_member("dry_run", false),
                                 .late_patch = take_member("late_patch")},
                     .denies = ReadExpectedFindings(take_member("denies")),
                     .warns = ReadExpectedFindings(take_member("warns")),
                     .passes = take_member("passes", json::array()),
                     .forbidden_texts = take_member("never_says", json::array()),
                     .result = take_member("result"),
                     .e2e = take_member("e2e", false)};
  for (const json& object : take_member("state")) rule_case.state.push_back(ApplyTestDefaults(object));
  if (const json change = take_member("change"); !change.is_null()) {
    rule_case.request.object = rule_case.request.old_object;
    rule_case.request.object.merge_patch(change);
    rule_case.request.object = ApplyTestDefaults(rule_case.request.object);
  }
  if (!entry.empty()) throw std::invalid_argument(rule_case.name + ": unknown key " + entry.begin().key());
  return rule_case;
}

void CompareFindings(const RuleCase::ExpectedFindings& expected, const Lines& findings,
                     const std::string& finding_type, Lines& mismatches) {
  for (const std::string& finding : findings) {
    if (!expected.contains(GetRuleId(finding)))
      mismatches.push_back(fmt::format("unexpected {}: {}", finding_type, finding));
  }
  for (const auto& entry : expected) {
    for (const std::string& text : entry.second) {
      const auto matches = [&](const std::string& finding) {
        return GetRuleId(finding) == entry.first && finding.contains(text);
      };
      if (std::ranges::any_of(findings, matches)) continue;
      mismatches.push_back(fmt::format("expected a {} of {} that contains \"{}\", got: {}", finding_type,
                                       entry.first, text, JoinStrings(findings, " | ")));
    }
  }
}

class CaseTest : public testing::Test {
 public:
  explicit CaseTest(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

std::string ToTestName(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return text;
}

}  // namespace

Lines RuleCase::CompareResponse(const TestResponse& response) const {
  Lines mismatches;
  CompareFindings(denies, response.denials, "denial", mismatches);
  CompareFindings(warns, response.warnings, "warning", mismatches);
  const std::string all_findings =
      JoinStrings(response.denials, "\n") + "\n" + JoinStrings(response.warnings, "\n");
  for (const std::string& text : forbidden_texts) {
    if (all_findings.contains(text)) mismatches.push_back("a finding contains the forbidden text " + text);
  }
  if (!result.is_null()) mismatches.append_range(FindMismatches(result, response.object));
  return mismatches;
}

const std::vector<RuleCase>& GetAllRuleCases() {
  static const std::vector<RuleCase> kCases = [] {
    const std::filesystem::path root = GetSourcePath("tests/cases");
    std::vector<RuleCase> cases;
    for (const std::filesystem::path& path : ListManifestFiles(root)) {
      const std::string file = path.lexically_relative(root).replace_extension();
      try {
        const json content = ParseYamlAsJson(ReadFile(path));
        for (const json& entry : content.at("cases")) cases.push_back(ReadCase(file, entry));
      } catch (const std::exception& error) {
        throw std::runtime_error(path.string() + ": " + error.what());
      }
    }
    return cases;
  }();
  return kCases;
}

size_t RegisterRuleCases(const std::function<bool(const RuleCase&)>& filter, void (*run)(const RuleCase&)) {
  size_t count = 0;
  for (const RuleCase& rule_case : GetAllRuleCases()) {
    if (!filter(rule_case)) continue;
    ++count;
    testing::RegisterTest(ToTestName(rule_case.file).c_str(), ToTestName(rule_case.name).c_str(), nullptr,
                          nullptr, __FILE__, __LINE__,
                          [&rule_case, run] { return new CaseTest([&rule_case, run] { run(rule_case); }); });
  }
  return count;
}

const std::map<std::string, Rule>& GetRulesById() {
  static const std::map<std::string, Rule> kRules = [] {
    std::map<std::string, Rule> rules;
    const Pipeline pipeline({}, GetPluginFactories());
    for (const Plugin& plugin : pipeline.GetAllPlugins()) {
      for (const Rule* rule : plugin.rules) rules.emplace(rule->id, *rule);
    }
    return rules;
  }();
  return kRules;
}

}  // namespace usher::test
