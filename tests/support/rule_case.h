#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/support/admission.h"

namespace usher::test {

// One entry of a file under tests/cases/. docs/development.md describes the keys.
struct RuleCase {
  // Maps a rule id to substrings, each of which must occur in a finding of that rule.
  using ExpectedFindings = std::map<std::string, std::vector<std::string>>;

  // Returns one message per difference between `response` and the expectations. Ignores the fields that
  // `result` does not list, because a real API server adds defaults.
  std::vector<std::string> CompareResponse(const TestResponse& response) const;

  std::string file;  // Relative to tests/cases/, without the extension.
  std::string name;
  std::vector<std::string> flags;
  std::vector<json> state;
  TestRequest request;
  ExpectedFindings denies;
  ExpectedFindings warns;
  std::vector<std::string> passes;
  std::vector<std::string> forbidden_texts;
  json result;
  bool e2e = false;
};

// Returns the cases of every file under tests/cases/. Throws if a file is invalid.
const std::vector<RuleCase>& GetAllRuleCases();

// Registers a test that calls `run` for each case that `filter` accepts, in a suite named after the case's
// file. Returns the number of tests.
size_t RegisterRuleCases(const std::function<bool(const RuleCase&)>& filter, void (*run)(const RuleCase&));

// Returns the rules of every plugin, by id.
const std::map<std::string, Rule>& GetRulesById();

// Returns the rule id at the start of `finding`, a denial or warning message.
inline std::string GetRuleId(const std::string& finding) { return finding.substr(0, finding.find(':')); }

}  // namespace usher::test
