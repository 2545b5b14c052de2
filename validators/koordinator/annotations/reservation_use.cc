// Validates the metadata with which a pod selects a reservation or acts as one.

#include "base/text.h"
#include "validators/koordinator/annotations/checks.h"
#include "validators/koordinator/annotations/selector_schemas.h"

namespace usher::koordinator::annotations {
namespace {

constexpr std::string_view kRequiredField = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kTermsField = "reservationSelectorTerms";

void ValidateAffinityTerms(Value affinity, const FieldPath& path, Findings& findings) {
  const Value required = affinity[kRequiredField];
  if (!required || !required[kTermsField].empty() || !affinity["name"].AsString().empty()) return;
  findings.Warn(kReservationAffinity, path.Child(kRequiredField), {},
                "has no reservationSelectorTerms, so it matches nothing; add a term, or remove the field");
}

Schema MakeAffinitySchema() {
  const Schema text = Schema::MakeString();
  const Schema toleration = Schema::MakeStruct({{"key", text},
                                                {"operator", text},
                                                {"value", text},
                                                {"effect", text},
                                                {"tolerationSeconds", Schema::MakeInt64()}});
  const Schema terms = Schema::MakeList(MakeNodeSelectorTermSchema(kReservationAffinity));
  return Schema::MakeStruct({{"name", text},
                             {"reservationSelector", Schema::MakeMap(text)},
                             {"tolerations", Schema::MakeList(toleration)},
                             {kRequiredField, Schema::MakeStruct({{kTermsField, terms}})}})
      .WithCheck(ValidateAffinityTerms);
}

void ValidateOperatingMode(const PodView& view, Value mode, Value owners, Findings& findings) {
  static constexpr std::string_view kModes[] = {"Runnable", "Reservation"};
  if (mode) ValidateEnum(mode, kModes, kReservationMode, Severity::kWarn, view.GetLabelPath(mode), findings);
  const bool is_reservation = mode ? mode.AsString() == "Reservation" : view.is_partial;
  if (!is_reservation || (view.is_partial && !owners)) return;
  if (owners) {
    static const Schema kSchema = MakeReservationOwnersSchema(kReservationMode);
    const DecodeResult decoded = view.DecodeAnnotation(owners, kSchema, kReservationMode, findings);
    if (decoded.is_malformed || !decoded.GetValue().empty()) return;
  }
  findings.Warn(kReservationMode,
                owners ? view.GetAnnotationPath(owners) : FieldPath::ForAnnotation(kOwnersAnnotation), {},
                "has no owner, so no pod can use this reservation; set a JSON list of {object, controller, "
                "labelSelector}");
}

}  // namespace

void ValidateReservationUse(const PodView& view, const SchedulingMetadata& metadata, Findings& findings) {
  static const Schema kAffinity = MakeAffinitySchema();
  static const Schema kExact =
      Schema::MakeStruct({{"resourceNames", Schema::MakeList(Schema::MakeString())}});
  if (!metadata.reservation_affinity.AsString().empty())
    view.DecodeAnnotation(metadata.reservation_affinity, kAffinity, kReservationAffinity, findings);
  if (!metadata.reservation_exact.AsString().empty())
    view.DecodeAnnotation(metadata.reservation_exact, kExact, kReservationExact, findings);
  if (const Value order = metadata.reservation_order; order && !ParseInt64(order.AsString()))
    findings.Warn(kReservationOrder, view.GetLabelPath(order), order, "is ignored; must be a 64-bit integer");
  ValidateOperatingMode(view, metadata.operating_mode, metadata.reservation_owners, findings);
}

}  // namespace usher::koordinator::annotations
