#include "model/apimachinery/decode.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "base/duration.h"
#include "base/spelling.h"
#include "base/text.h"
#include "json/embedded_json.h"
#include "json/lazy_field_path.h"
#include "model/apimachinery/quantity.h"

namespace usher {
namespace {

using Kind = Schema::Kind;

bool IsInt32(Value value) { return value.AsInteger() && std::in_range<int32_t>(*value.AsInteger()); }

// Returns a description of the type that `kind` requires, or "" if `value` has that type.
std::string_view DescribeTypeMismatch(Value value, Kind kind) {
  if (kind == Kind::kBool && !value.AsBool()) return "true or false, without quotes";
  if (kind == Kind::kInt32 && !IsInt32(value)) return "a 32-bit integer, without quotes or a decimal point";
  if (kind == Kind::kInt64 && !value.AsInteger()) return "an integer, without quotes or a decimal point";
  if (kind == Kind::kNumber && !value.AsNumber()) return "a number, without quotes";
  if (kind == Kind::kNumber && std::isinf(*value.AsNumber())) return "a number that fits a 64-bit float";
  if (kind == Kind::kString && !value.IsString()) return "a string";
  if (kind == Kind::kQuantity && !Quantity::FromJson(value)) return "a quantity, such as 500m or 2Gi";
  if (kind == Kind::kDuration && !ParseDuration(value.AsString()))
    return R"(a duration with units from ns to h, such as "30s" or "1h30m")";
  if (kind == Kind::kIntOrString && !value.IsString() && !IsInt32(value))
    return "a 32-bit integer or a string";
  if (kind == Kind::kList && !value.IsArray()) return "a list";
  return (kind == Kind::kMap || kind == Kind::kStruct) && !value.IsObject() ? "an object" : "";
}

class Decoder {
 public:
  Decoder(const DecodeOptions& options, Findings& findings) : options_(options), findings_(findings) {}

  DecodeResult DecodeRoot(Value input, const Schema& schema, const LazyFieldPath& path) {
    Document decoded;
    if (input && ValidateType(input, schema, path)) ReadValue(input, schema, path, decoded.GetMutableRoot());
    return {.document = std::move(decoded), .is_malformed = malformed_};
  }

 private:
  // Returns whether `input` has the type of `schema`, and reports an error if not.
  bool ValidateType(Value input, const Schema& schema, const LazyFieldPath& path) {
    const std::string_view expected = DescribeTypeMismatch(input, schema.GetKind());
    if (expected.empty()) return true;
    malformed_ = true;
    if (options_.malformed_rule != nullptr) {
      findings_.Report(*options_.malformed_rule, options_.malformed_severity, path.ToFieldPath(), input,
                       "must be " + std::string(expected));
    }
    return false;
  }

  // Decodes the type-checked `input` into `out`. As in Go, a duplicate struct or map merges into the first.
  void ReadValue(Value input, const Schema& schema, const LazyFieldPath& path, MutableValue out) {
    if (schema.GetKind() == Kind::kList) return ReadList(input, schema.GetElement(), path, out);
    if (schema.GetKind() != Kind::kMap && schema.GetKind() != Kind::kStruct) return out.Assign(input);
    if (!out.IsObject()) out.Assign(Literal::MakeObject());
    if (schema.GetKind() == Kind::kMap) return ReadMap(input, schema.GetElement(), path, out);
    for (const Value member : input.GetMembers()) ReadField(member, schema, path, out);
  }

  void ReadList(Value input, const Schema& element, const LazyFieldPath& path, MutableValue out) {
    out.Assign(Literal::MakeArray());
    for (const auto [index, item] : std::views::enumerate(input.GetItems())) {
      const LazyFieldPath item_path = path.Index(index);
      // A mistyped item becomes null, so that later indices do not shift.
      const MutableValue target = out.AppendItem(Literal::MakeNull());
      if (item && ValidateType(item, element, item_path)) ReadValue(item, element, item_path, target);
    }
  }

  void ReadMap(Value input, const Schema& element, const LazyFieldPath& path, MutableValue out) {
    std::unordered_map<std::string_view, MutableValue> members;
    for (const MutableValue existing : out.GetMembers()) members[existing.GetKey()] = existing;
    for (const Value member : input.GetMembers()) {
      const LazyFieldPath member_path = path.Key(member.GetKey());
      if (member && !ValidateType(member, element, member_path)) continue;
      MutableValue& target = members[member.GetKey()];
      if (!target.Exists()) target = out.AddMember(member.GetKey(), Literal::MakeNull());
      target.Assign(Literal::MakeNull());
      if (member) ReadValue(member, element, member_path, target);
    }
  }

  void ReadField(Value member, const Schema& schema, const LazyFieldPath& path, MutableValue out) {
    const bool is_exact = options_.name_matching == DecodeOptions::NameMatching::kExact;
    const auto field = std::ranges::find_if(schema.GetFields(), [&](const Schema::Field& known) {
      return is_exact ? known.name == member.GetKey() : EqualsIgnoringCase(known.name, member.GetKey());
    });
    if (field == schema.GetFields().end()) return ReportUnknownField(member.GetKey(), schema, path);
    if (member.IsNull()) {
      // In Go, null leaves a string unchanged and clears a pointer, map or slice.
      if (field->schema.GetKind() != Kind::kString) out.RemoveMember(field->name);
      return;
    }
    const LazyFieldPath field_path = path.Child(field->name);
    if (!ValidateType(member, field->schema, field_path)) return;
    const MutableValue existing = out[field->name];
    ReadValue(member, field->schema, field_path,
              existing.Exists() ? existing : out.AddMember(field->name, Literal::MakeNull()));
  }

  void ReportUnknownField(std::string_view name, const Schema& schema, const LazyFieldPath& path) {
    if (options_.unknown_field_rule == nullptr) return;
    const std::vector known(std::from_range, std::views::transform(schema.GetFields(), &Schema::Field::name));
    findings_.Report(*options_.unknown_field_rule, options_.unknown_field_severity,
                     path.ToFieldPath().Child(name), {}, "unknown field" + FormatSuggestion(name, known));
  }

  const DecodeOptions& options_;
  Findings& findings_;
  bool malformed_ = false;
};

void RunChecksRecursively(Value value, const Schema& schema, const LazyFieldPath& path, Findings& findings) {
  if (!value) return;
  if (schema.GetKind() == Kind::kList) {
    for (const auto [index, item] : std::views::enumerate(value.GetItems()))
      RunChecksRecursively(item, schema.GetElement(), path.Index(index), findings);
  } else if (schema.GetKind() == Kind::kMap) {
    for (const Value member : value.GetMembers())
      RunChecksRecursively(member, schema.GetElement(), path.Key(member.GetKey()), findings);
  } else if (schema.GetKind() == Kind::kStruct) {
    for (const Value member : value.GetMembers()) {
      const auto field = std::ranges::find(schema.GetFields(), member.GetKey(), &Schema::Field::name);
      RunChecksRecursively(member, field->schema, path.Child(field->name), findings);
    }
  }
  for (const auto& [is_valid, check] : schema.GetChecks()) {
    if (!is_valid || !is_valid(value)) check(value, path.ToFieldPath(), findings);
  }
}

}  // namespace

DecodeResult DecodeValueUnchecked(Value input, const Schema& schema, const DecodeOptions& options,
                                  const FieldPath& path, Findings& findings) {
  return Decoder(options, findings).DecodeRoot(input, schema, LazyFieldPath(path));
}

void RunSchemaChecks(Value decoded, const Schema& schema, const FieldPath& path, Findings& findings) {
  RunChecksRecursively(decoded, schema, LazyFieldPath(path), findings);
}

DecodeResult DecodeValue(Value input, const Schema& schema, const DecodeOptions& options,
                         const FieldPath& path, Findings& findings) {
  DecodeResult decoded = DecodeValueUnchecked(input, schema, options, path, findings);
  RunSchemaChecks(decoded.GetValue(), schema, path, findings);
  return decoded;
}

DecodeResult DecodeJson(std::string_view json, const Schema& schema, const DecodeOptions& options,
                        const FieldPath& path, Findings& findings) {
  const Result<Document> parsed = ParseEmbeddedJson(json);
  if (parsed) return DecodeValue(parsed->GetRoot(), schema, options, path, findings);
  if (options.malformed_rule != nullptr)
    findings.Report(*options.malformed_rule, options.malformed_severity, path, json, parsed.error());
  return {.document = Document(), .is_malformed = true};
}

DecodeResult DecodeJson(std::string_view json, const Schema& schema) {
  const Result<Document> parsed = ParseEmbeddedJson(json);
  if (!parsed) return {.document = Document(), .is_malformed = true};
  Findings ignored;
  return DecodeValueUnchecked(parsed->GetRoot(), schema, {}, {}, ignored);
}

}  // namespace usher
