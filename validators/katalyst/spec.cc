#include "validators/katalyst/spec.h"

namespace usher::katalyst {

Webhook MakeConfigWebhook() {
  Webhook webhook = MakeSpecWebhook("katalyst-configs");
  // Katalyst generates both resources in bulk. StrategyGroups go to the fail-open webhook instead.
  webhook.conditions.push_back(
      {"not-generated", "!(request.resource.resource in ['customnodeconfigs', 'strategygroups'])"});
  return webhook;
}

void ValidateSpec(Value object, const Schema& schema, const Rule& type_rule, Findings& findings) {
  const Literal empty_spec = Literal::MakeObject();
  DecodeValue(object["spec"] ? object["spec"] : empty_spec.GetValue(), schema,
              {.name_matching = DecodeOptions::NameMatching::kExact, .malformed_rule = &type_rule},
              FieldPath("spec"), findings);
}

void ValidateSensitiveSpec(Value object, const Schema& schema, const Rule& type_rule, Findings& findings) {
  Findings unredacted;
  ValidateSpec(object, schema, type_rule, unredacted);
  for (Finding& finding : unredacted.TakeAll()) {
    if (finding.rule == &type_rule)
      finding.invalid_value = InvalidValue::MakeRedacted(Literal(finding.invalid_value.GetJson()).GetValue());
    findings.Report(*finding.rule, finding.severity, std::move(finding.path),
                    std::move(finding.invalid_value), std::move(finding.message));
  }
}

Hook::Validator MakeSpecValidator(Schema schema, const Rule& type_rule) {
  return [schema = std::move(schema), &type_rule](ReviewContext& review, Value object) {
    ValidateSpec(object, schema, type_rule, review);
  };
}

Hook::Validator MakeConfigValidator(const Schema& config_schema, const Rule& type_rule) {
  const Schema schema = Schema::MakeStruct({{"config", config_schema}});
  return [schema, &type_rule](ReviewContext& review, Value object) {
    // katalyst-targets reports a spec that is not an object.
    if (!object["spec"].IsObject()) return;
    if (!object["spec"]["config"])
      review.Deny(type_rule, FieldPath("spec.config"), {}, "Required value: an empty object is accepted");
    ValidateSpec(object, schema, type_rule, review);
  };
}

Schema MakeWorkloadRefSchema() {
  return Schema::MakeStruct(
      {{"apiVersion", Schema::MakeString()}, {"kind", Schema::MakeString()}, {"name", Schema::MakeString()}});
}

ObjectId GetRequestObjectId(const ReviewContext& review, Value object) {
  return {review.GetRequest().namespace_name, object["metadata"]["name"].AsString()};
}

}  // namespace usher::katalyst
