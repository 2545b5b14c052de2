#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/apimachinery/finding.h"

namespace usher {

// Describes the Go type that another component decodes a value into, and the checks on that value. Build a
// schema once, and pass it to DecodeValue or DecodeJson (decode.h):
//
//   const auto kSchema = Schema::MakeStruct({{"ratio", Schema::MakeNumber().WithRange({0, 1}, kRule)}});
class Schema {
 public:
  enum class Kind {
    kAny,
    kBool,
    kInt32,
    kInt64,
    kNumber,
    kString,
    kQuantity,
    kDuration,
    kIntOrString,
    kList,
    kMap,
    kStruct
  };
  struct Field;
  // Called with a decoded value of the correct type, after the checks of its children.
  using Check = std::function<void(Value, const FieldPath&, Findings&)>;
  using Predicate = std::function<bool(Value)>;
  // Avoids building a FieldPath for valid values.
  struct GuardedCheck {
    Predicate is_valid;  // If set and true, `check` is not called.
    Check check;
  };
  struct Range {
    bool Contains(double number) const { return number >= min && number <= max; }

    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
  };

  static Schema MakeAny() { return Schema(Kind::kAny); }
  static Schema MakeBool() { return Schema(Kind::kBool); }
  static Schema MakeInt32() { return Schema(Kind::kInt32); }
  static Schema MakeInt64() { return Schema(Kind::kInt64); }
  static Schema MakeNumber() { return Schema(Kind::kNumber); }
  static Schema MakeString() { return Schema(Kind::kString); }
  static Schema MakeQuantity() { return Schema(Kind::kQuantity); }
  static Schema MakeDuration() { return Schema(Kind::kDuration); }
  static Schema MakeIntOrString() { return Schema(Kind::kIntOrString); }
  static Schema MakeList(const Schema& item) { return Schema(Kind::kList, std::make_shared<Schema>(item)); }
  static Schema MakeMap(const Schema& value) { return Schema(Kind::kMap, std::make_shared<Schema>(value)); }
  static Schema MakeStruct(std::vector<Field> fields);

  // Each returns a copy of this schema with one more check.
  Schema WithCheck(Check check) const { return WithGuardedCheck(nullptr, std::move(check)); }
  // Reports `message` if `is_valid` returns false.
  Schema WithPredicate(Predicate is_valid, const Rule& rule, Severity severity, std::string message) const;
  Schema WithRange(Range range, const Rule& rule, Severity severity = Severity::kDeny) const;
  Schema WithEnum(std::vector<std::string_view> allowed_values, const Rule& rule,
                  Severity severity = Severity::kDeny) const;

  Kind GetKind() const { return kind_; }
  const Schema& GetElement() const { return *element_; }
  const std::vector<Field>& GetFields() const { return *fields_; }
  const std::vector<GuardedCheck>& GetChecks() const { return checks_; }

 private:
  explicit Schema(Kind kind, std::shared_ptr<const Schema> element = nullptr)
      : kind_(kind), element_(std::move(element)) {}
  Schema WithGuardedCheck(Predicate is_valid, Check check) const;

  Kind kind_;
  std::shared_ptr<const Schema> element_;
  std::shared_ptr<const std::vector<Field>> fields_;
  std::vector<GuardedCheck> checks_;
};

struct Schema::Field {
  std::string_view name;
  Schema schema;
};

// Returns the schema of a Kubernetes LabelSelector, without checks.
const Schema& GetLabelSelectorSchema();

// The checks of WithRange and WithEnum, for values without a schema, such as labels.
void ValidateRange(Value number, Schema::Range range, const Rule& rule, Severity severity,
                   const FieldPath& path, Findings& findings);
void ValidateEnum(Value value, std::span<const std::string_view> allowed_values, const Rule& rule,
                  Severity severity, const FieldPath& path, Findings& findings);

}  // namespace usher
