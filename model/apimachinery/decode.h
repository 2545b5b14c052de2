#pragma once

#include <string_view>

#include "json/document.h"
#include "model/apimachinery/schema.h"

namespace usher {

// How the consumer of a value decodes it, and the rules under which decoding errors are reported.
struct DecodeOptions {
  enum class NameMatching {
    kCaseInsensitive,  // Go's encoding/json, for JSON inside annotations and ConfigMaps.
    kExact,            // Kubernetes' decoder, for API objects.
  };

  NameMatching name_matching = NameMatching::kCaseInsensitive;
  const Rule* malformed_rule = nullptr;  // For syntax and type errors; null disables.
  Severity malformed_severity = Severity::kDeny;
  const Rule* unknown_field_rule = nullptr;  // For fields not in the schema; null disables.
  Severity unknown_field_severity = Severity::kWarn;
};

struct DecodeResult {
  Value GetValue() const { return document.GetRoot(); }

  // The value that Go decodes: fields have the schema's names, the last duplicate wins, and unknown, mistyped
  // and null fields are dropped. In a list or map, null is kept and means the zero value or a nil pointer.
  Document document;
  bool is_malformed = false;  // Go's decoder would return an error.
};

// Returns `input` or `json` decoded into `schema` with Go's semantics. Adds to `findings`, under `path`, the
// errors that `options` enables and the violations of the schema's checks.
DecodeResult DecodeValue(Value input, const Schema& schema, const DecodeOptions& options,
                         const FieldPath& path, Findings& findings);
DecodeResult DecodeJson(std::string_view json, const Schema& schema, const DecodeOptions& options,
                        const FieldPath& path, Findings& findings);
// Returns `json` decoded into `schema`, without checks or findings.
DecodeResult DecodeJson(std::string_view json, const Schema& schema);

// The two steps of DecodeValue, for callers that choose the severity of the checks from the decoded value.
DecodeResult DecodeValueUnchecked(Value input, const Schema& schema, const DecodeOptions& options,
                                  const FieldPath& path, Findings& findings);
void RunSchemaChecks(Value decoded, const Schema& schema, const FieldPath& path, Findings& findings);

}  // namespace usher
