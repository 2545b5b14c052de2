#include "model/koordinator/entitlement.h"

#include <algorithm>
#include <stdexcept>

#include "base/text.h"
#include "model/apimachinery/decode.h"
#include "model/koordinator/classes.h"

namespace usher::koordinator {
namespace {

// Collects the decoder's errors. No review reports this rule.
constexpr Rule kInvalidEntry{"", Severity::kDeny, ""};

// Returns the schema of a list that rejects null items, which would skip the checks of `item`.
Schema MakeNonNullList(const Schema& item) {
  const auto has_no_null = [](Value list) { return std::ranges::none_of(list.GetItems(), &Value::IsNull); };
  return Schema::MakeList(item).WithPredicate(has_no_null, kInvalidEntry, Severity::kDeny,
                                              "must have no empty item");
}

template <class Class>
Schema MakeEnumList(std::initializer_list<Class> classes) {
  std::vector<std::string_view> names;
  for (const Class value : classes) names.push_back(GetClassName(value));
  names.push_back(Entitlement::kAnyName);
  return MakeNonNullList(Schema::MakeString().WithEnum(names, kInvalidEntry));
}

void ValidateEntrySelector(Value value, const FieldPath& path, Findings& findings) {
  const Result<Selector> selector = Selector::FromJson(value);
  if (!selector) return findings.Deny(kInvalidEntry, path, {}, selector.error());
  for (const Requirement& requirement : selector->GetRequirements()) {
    const Status status = ValidateRequirement(requirement);
    if (!status) findings.Deny(kInvalidEntry, path, {}, status.error());
  }
}

Schema MakeEntitlementsSchema() {
  const auto is_name = [](Value name) {
    return name.AsString() == Entitlement::kAnyName || IsDnsSubdomain(name.AsString());
  };
  const Schema names = MakeNonNullList(Schema::MakeString().WithPredicate(
      is_name, kInvalidEntry, Severity::kDeny, R"(must be a full object name, or "*" for all names)"));
  const Schema entry = Schema::MakeStruct({
      {"namespaceSelector", GetLabelSelectorSchema().WithCheck(ValidateEntrySelector)},
      {"qosClasses", MakeEnumList({Qos::kSystem, Qos::kLse, Qos::kLsr, Qos::kLs, Qos::kBe})},
      {"priorityClasses", MakeEnumList({Priority::kProd, Priority::kMid, Priority::kBatch, Priority::kFree})},
      {"priorityClassNames", names},
      {"elasticQuotas", names},
  });
  return MakeNonNullList(entry.WithCheck([](Value value, const FieldPath& path, Findings& findings) {
    if (value["namespaceSelector"]) return;
    findings.Deny(kInvalidEntry, path, {}, "needs a namespaceSelector; {} selects every namespace");
  }));
}

}  // namespace

std::vector<Entitlement> ReadEntitlements(Value list) {
  Findings findings;
  const DecodeOptions options{.name_matching = DecodeOptions::NameMatching::kExact,
                              .malformed_rule = &kInvalidEntry,
                              .unknown_field_rule = &kInvalidEntry,
                              .unknown_field_severity = Severity::kDeny};
  const Schema schema = MakeEntitlementsSchema();
  const DecodeResult decoded = DecodeValueUnchecked(list, schema, options, {}, findings);
  // The decoder drops values of the wrong type, so the checks would report them again as missing.
  if (!decoded.is_malformed) RunSchemaChecks(decoded.GetValue(), schema, {}, findings);
  std::vector<std::string> errors;
  // The rule id is empty, so each finding starts with the separator ": ".
  for (const Finding& finding : findings.GetAll()) errors.push_back(finding.ToString().substr(2));
  if (!errors.empty()) throw std::invalid_argument(JoinStrings(errors, "; "));

  std::vector<Entitlement> entitlements;
  for (const Value entry : decoded.GetValue().GetItems()) {
    entitlements.push_back(
        {.namespace_selector = ValueOrThrow(Selector::FromJson(entry["namespaceSelector"])),
         .qos_classes = ReadStringList(entry["qosClasses"]),
         .priority_classes = ReadStringList(entry["priorityClasses"]),
         .priority_class_names = ReadStringList(entry["priorityClassNames"]),
         .elastic_quotas = ReadStringList(entry["elasticQuotas"])});
  }
  return entitlements;
}

}  // namespace usher::koordinator
