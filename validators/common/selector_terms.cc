#include "validators/common/selector_terms.h"

#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "json/json_writer.h"
#include "validators/koordinator/ratchet_key.h"

namespace usher {
namespace {

using koordinator::MakeRatchetKey;

// Denies `value` unless it is a string or null, and returns whether it is.
bool ValidateTermString(Value value, const Rule& rule, const FieldPath& path, Findings& findings) {
  if (value && !value.IsString()) findings.Deny(rule, path, value, "must be a string; add quotes");
  return !value || value.IsString();
}

void ValidateMatchExpression(Value expression, const Rule& rule, const FieldPath& path, Findings& findings) {
  const std::string_view key = expression["key"].AsString();
  const std::string_view name = expression["operator"].AsString();
  const std::optional<Requirement::Operator> op = Requirement::ParseOperator(name);
  if (!op) {
    return findings.Deny(rule, path, MakeRatchetKey({key, name}),
                         fmt::format("Unsupported value: operator {} of key {} must be In, NotIn, Exists or "
                                     "DoesNotExist",
                                     QuoteString(name), QuoteString(key)));
  }
  Requirement requirement{.key = std::string(key), .op = *op};
  for (const Value value : expression["values"].GetItems()) {
    ValidateTermString(value, rule, path.Child("values").Index(requirement.values.size()), findings);
    requirement.values.emplace_back(value.AsString());
  }
  ValidateSelectorTerm(requirement, rule, path, findings);
}

}  // namespace

void ValidateSelectorTerm(const Requirement& requirement, const Rule& rule, const FieldPath& path,
                          Findings& findings) {
  // The empty string is a valid value, so only the key and the value count of this copy can be invalid.
  const Requirement without_values{requirement.key, requirement.op,
                                   std::vector<std::string>(requirement.values.size())};
  if (const Status status = ValidateRequirement(without_values); !status) {
    return findings.Deny(
        rule, path, MakeRatchetKey({requirement.key, std::to_string(std::to_underlying(requirement.op))}),
        "Invalid value: " + status.error());
  }
  for (const std::string& value : requirement.values) {
    if (IsLabelValue(value)) continue;
    findings.Deny(
        rule, path, MakeRatchetKey({requirement.key, "value", value}),
        "Invalid value: " + ValidateRequirement({requirement.key, requirement.op, {value}}).error());
  }
}

void ValidateSelectorTerms(Value selector, MatchLabelsValidation validation, const Rule& rule,
                           const FieldPath& path, Findings& findings) {
  const Value expressions = selector["matchExpressions"];
  const bool validates_labels = validation == MatchLabelsValidation::kAlways || !expressions.empty();
  for (const Value label : selector["matchLabels"].GetMembers()) {
    const FieldPath label_path = path.Child("matchLabels").Key(label.GetKey());
    if (!ValidateTermString(label, rule, label_path, findings) || !validates_labels) continue;
    ValidateSelectorTerm({.key = std::string(label.GetKey()), .values = {std::string(label.AsString())}},
                         rule, label_path, findings);
  }
  for (const auto [index, expression] : std::views::enumerate(expressions.GetItems()))
    ValidateMatchExpression(expression, rule, path.Child("matchExpressions").Index(index), findings);
}

}  // namespace usher
