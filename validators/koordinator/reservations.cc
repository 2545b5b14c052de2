#include "admission/hooks/reservation_hooks.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/annotations/pod_view.h"
#include "validators/koordinator/annotations/selector_schemas.h"
#include "validators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kUnusable{"reservation.validate", Severity::kDeny,
                         "A Reservation has an invalid owner selector or malformed restricted options"};
constexpr std::string_view kOptionsAnnotation = "scheduling.koordinator.sh/reservation-restricted-options";

void ValidateReservation(ReviewContext& review, Value reservation) {
  static const Schema kOwners = MakeReservationOwnersSchema(kUnusable);
  static const Schema kOptions = Schema::MakeStruct({{"resources", Schema::MakeList(Schema::MakeString())}});
  const Value spec = reservation["spec"];
  DecodeValue(spec["owners"], kOwners,
              {.name_matching = DecodeOptions::NameMatching::kExact, .malformed_rule = &kUnusable},
              FieldPath("spec.owners"), review);
  const std::string_view options = GetAnnotations(reservation)[kOptionsAnnotation].AsString();
  if (spec["allocatePolicy"].AsString() == "Restricted" && !options.empty()) {
    DecodeJson(options, kOptions, {.malformed_rule = &kUnusable, .unknown_field_rule = &kUnusable},
               FieldPath::ForAnnotation(kOptionsAnnotation), review);
  }

  // koord-scheduler schedules a Reservation as a pod that it builds from the template.
  const MetadataLayer layers[] = {{reservation["metadata"], "metadata"},
                                  {spec["template"]["metadata"], "spec.template.metadata"}};
  Document pod = BuildPod(layers, spec["template"]["spec"]);
  // The template's nodeName only requests a node; status.nodeName is set once the Reservation is bound.
  pod.GetMutableRoot()["spec"].SetMember("nodeName", reservation["status"]["nodeName"]);
  const std::string_view namespace_name = spec["template"]["metadata"]["namespace"].AsString();
  ValidatePodView({.pod = pod.GetRoot(),
                   .layers = layers,
                   .spec_path = "spec.template.spec",
                   .namespace_name = namespace_name.empty() ? "default" : namespace_name,
                   .is_update = review.GetRequest().operation == kUpdate},
                  review.GetSettings(), review);
}

}  // namespace

Plugin MakeReservationsPlugin(PluginContext& /*context*/) {
  std::vector<const Rule*> rules = ListPodViewRules();
  rules.insert(rules.begin(), &kUnusable);
  return {.name = "reservations",
          .summary = "Validates a Reservation's owners, and its template as a pod",
          .rules = std::move(rules),
          .hooks = {{.phase = Phase::kValidate,
                     .webhook = MakeReservationWebhook(),
                     .rule = MakeReservationRule(kCreate | kUpdate),
                     .validate = ValidateReservation}}};
}

}  // namespace usher::koordinator
