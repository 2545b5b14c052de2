#include "model/apimachinery/schema.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/core.h>

#include "base/spelling.h"
#include "base/text.h"
#include "json/json_writer.h"

namespace usher {
namespace {

bool IsWithinRange(Value number, Schema::Range range) {
  return !number.AsNumber() || range.Contains(*number.AsNumber());
}

bool IsAllowedValue(Value value, std::span<const std::string_view> allowed_values) {
  return !value || std::ranges::contains(allowed_values, value.AsString());
}

}  // namespace

Schema Schema::MakeStruct(std::vector<Field> fields) {
  Schema schema(Kind::kStruct);
  schema.fields_ = std::make_shared<std::vector<Field>>(std::move(fields));
  return schema;
}

Schema Schema::WithGuardedCheck(Predicate is_valid, Check check) const {
  Schema checked = *this;
  checked.checks_.push_back({std::move(is_valid), std::move(check)});
  return checked;
}

Schema Schema::WithPredicate(Predicate is_valid, const Rule& rule, Severity severity,
                             std::string message) const {
  return WithGuardedCheck(std::move(is_valid), [&rule, severity, message = std::move(message)](
                                                   Value value, auto& path, auto& findings) {
    findings.Report(rule, severity, path, value, message);
  });
}

Schema Schema::WithRange(Range range, const Rule& rule, Severity severity) const {
  return WithGuardedCheck(std::bind_back(IsWithinRange, range),
                          [=, &rule](Value value, auto& path, auto& findings) {
                            ValidateRange(value, range, rule, severity, path, findings);
                          });
}

Schema Schema::WithEnum(std::vector<std::string_view> allowed_values, const Rule& rule,
                        Severity severity) const {
  Predicate is_allowed = std::bind_back(IsAllowedValue, allowed_values);
  auto check = [values = std::move(allowed_values), &rule, severity](Value value, auto& path,
                                                                     auto& findings) {
    ValidateEnum(value, values, rule, severity, path, findings);
  };
  return WithGuardedCheck(std::move(is_allowed), std::move(check));
}

const Schema& GetLabelSelectorSchema() {
  static const Schema kExpression = Schema::MakeStruct({{"key", Schema::MakeString()},
                                                        {"operator", Schema::MakeString()},
                                                        {"values", Schema::MakeList(Schema::MakeString())}});
  static const Schema kSelector = Schema::MakeStruct({{"matchLabels", Schema::MakeMap(Schema::MakeString())},
                                                      {"matchExpressions", Schema::MakeList(kExpression)}});
  return kSelector;
}

void ValidateRange(Value number, Schema::Range range, const Rule& rule, Severity severity,
                   const FieldPath& path, Findings& findings) {
  if (IsWithinRange(number, range)) return;
  std::string message = fmt::format("must be from {} to {}", range.min, range.max);
  if (std::isinf(range.max)) message = fmt::format("must be at least {}", range.min);
  if (std::isinf(range.min)) message = fmt::format("must be at most {}", range.max);
  findings.Report(rule, severity, path, number, std::move(message));
}

void ValidateEnum(Value value, std::span<const std::string_view> allowed_values, const Rule& rule,
                  Severity severity, const FieldPath& path, Findings& findings) {
  if (IsAllowedValue(value, allowed_values)) return;
  const std::string quoted = JoinStrings(std::views::transform(allowed_values, QuoteString), ", ");
  findings.Report(rule, severity, path, value,
                  "must be one of " + quoted + FormatSuggestion(value.AsString(), allowed_values));
}

}  // namespace usher
