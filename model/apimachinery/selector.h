#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "model/apimachinery/labels.h"

namespace usher {

// One term of a label selector.
struct Requirement {
  enum class Operator { kIn, kNotIn, kExists, kDoesNotExist, kGreaterThan, kLessThan };

  // Returns the operator that a matchExpressions entry calls `name`, or nullopt if there is none.
  static std::optional<Operator> ParseOperator(std::string_view name);

  // Returns whether `value`, the value of the label `key` or nullopt if absent, satisfies this requirement.
  bool MatchesValue(std::optional<std::string_view> value) const;
  bool RequiresLabel() const { return op == Operator::kIn || op == Operator::kExists; }
  bool operator==(const Requirement&) const = default;

  std::string key;
  Operator op = Operator::kIn;
  std::vector<std::string> values;  // One integer for kGreaterThan and kLessThan.
};

// Returns an error if `requirement` has an invalid key or value, or the wrong value count for its operator.
Status ValidateRequirement(const Requirement& requirement);

// A conjunction of requirements. An empty selector matches all labels.
class Selector {
 public:
  Selector() = default;
  explicit Selector(std::vector<Requirement> requirements) : requirements_(std::move(requirements)) {}

  // Converts the LabelSelector `selector`, or returns an error. An absent selector is empty. As in
  // Koordinator, the syntax of matchLabels is validated only if matchExpressions is not empty.
  static Result<Selector> FromJson(Value selector);
  // Parses `text` like apimachinery's labels.Parse ("a=b,!c,d in (e,f),g>1"), or returns a syntax error.
  static Result<Selector> Parse(std::string_view text);

  bool Matches(Value labels) const;
  bool Matches(const Labels& labels) const;

  const std::vector<Requirement>& GetRequirements() const { return requirements_; }
  bool empty() const { return requirements_.empty(); }
  bool operator==(const Selector&) const = default;

 private:
  std::vector<Requirement> requirements_;
};

}  // namespace usher
