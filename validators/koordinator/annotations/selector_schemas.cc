#include "validators/koordinator/annotations/selector_schemas.h"

#include <ranges>

#include "base/text.h"
#include "json/json_writer.h"
#include "model/apimachinery/selector.h"
#include "validators/common/selector_terms.h"
#include "validators/koordinator/ratchet_key.h"

namespace usher::koordinator {
namespace {

void ValidateNodeExpression(Value expression, const Rule& rule, const FieldPath& path, Findings& findings) {
  const std::string_view name = expression["operator"].AsString();
  const bool is_comparison = name == "Gt" || name == "Lt";
  // The operand of Gt or Lt must also be a valid label value, as under In.
  const auto op = is_comparison ? Requirement::Operator::kIn : Requirement::ParseOperator(name);
  if (!op) {
    return findings.Deny(rule, path, MakeRatchetKey({expression["key"].AsString(), name}),
                         "Unsupported value: operator " + QuoteString(name) +
                             " must be In, NotIn, Exists, DoesNotExist, Gt or Lt");
  }
  const Requirement requirement{std::string(expression["key"].AsString()), *op,
                                ReadStringList(expression["values"])};
  if (is_comparison && (requirement.values.size() != 1 || !ParseInt64(requirement.values[0])))
    return findings.Deny(rule, path, expression, "Gt and Lt require exactly one value, an integer in quotes");
  ValidateSelectorTerm(requirement, rule, path, findings);
}

void ValidateNodeField(Value expression, const Rule& rule, const FieldPath& path, Findings& findings) {
  const std::string_view name = expression["operator"].AsString();
  if ((name == "In" || name == "NotIn") && expression["values"].size() == 1) return;
  findings.Deny(rule, path, expression,
                "matchFields requires the operator In or NotIn, and exactly one value");
}

Schema MakeExpressionsSchema(void (*validate)(Value, const Rule&, const FieldPath&, Findings&),
                             const Rule& rule) {
  const Schema text = Schema::MakeString();
  // The check is on the list, because a check on the item schema skips null items.
  return Schema::MakeList(
             Schema::MakeStruct({{"key", text}, {"operator", text}, {"values", Schema::MakeList(text)}}))
      .WithCheck([validate, &rule](Value list, const FieldPath& path, Findings& findings) {
        for (const auto& [index, item] : std::views::enumerate(list.GetItems()))
          validate(item, rule, path.Index(index), findings);
      });
}

}  // namespace

Schema MakeValidSelectorSchema(const Rule& rule) {
  return GetLabelSelectorSchema().WithCheck([&rule](Value json, const FieldPath& path, Findings& findings) {
    ValidateSelectorTerms(json, MatchLabelsValidation::kWithExpressions, rule, path, findings);
  });
}

Schema MakeReservationOwnersSchema(const Rule& rule) {
  const auto make_reference = [](std::vector<Schema::Field> fields) {
    for (const char* name : {"apiVersion", "kind", "namespace", "name", "uid"})
      fields.push_back({name, Schema::MakeString()});
    return Schema::MakeStruct(std::move(fields));
  };
  return Schema::MakeList(Schema::MakeStruct({
      {"object",
       make_reference({{"resourceVersion", Schema::MakeString()}, {"fieldPath", Schema::MakeString()}})},
      {"controller",
       make_reference({{"controller", Schema::MakeBool()}, {"blockOwnerDeletion", Schema::MakeBool()}})},
      {"labelSelector", MakeValidSelectorSchema(rule)},
  }));
}

Schema MakeNodeSelectorTermSchema(const Rule& rule) {
  return Schema::MakeStruct({{"matchExpressions", MakeExpressionsSchema(ValidateNodeExpression, rule)},
                             {"matchFields", MakeExpressionsSchema(ValidateNodeField, rule)}});
}

}  // namespace usher::koordinator
