#include "cli/plugins.h"

#include "admission/oversized_review.h"
#include "controllers/caller_check.h"
#include "controllers/kosmos/plugins.h"
#include "controllers/owner_event_recorder.h"
#include "mutators/common/plugins.h"
#include "mutators/katalyst/plugins.h"
#include "mutators/koordinator/plugins.h"
#include "mutators/kosmos/plugins.h"
#include "validators/common/plugins.h"
#include "validators/katalyst/plugins.h"
#include "validators/koordinator/plugins.h"
#include "validators/kosmos/plugins.h"

namespace usher {

std::span<const PluginContext::Factory> GetPluginFactories() {
  // clang-format off
  static constexpr PluginContext::Factory kFactories[] = {
      // Pod mutators: each sees the edits of the previous ones.
      handover::MakeHandoverPlugin,
      koordinator::MakeProfilesPlugin,
      kosmos::MakeSlaDefaultsPlugin,
      katalyst::MakeKatalystVpaResourcesPlugin,
      katalyst::MakeKatalystSpdNamePlugin,
      koordinator::MakePodAdvicePlugin,  // Only warns; must see the amounts before translation.
      koordinator::MakeTranslationPlugin,
      katalyst::MakeReclaimedTranslationPlugin,
      koordinator::MakeExtendedResourceSpecPlugin,
      koordinator::MakeQuotaAffinityPlugin,
      koordinator::MakeGpuResourcesPlugin,
      koordinator::MakeResourceSpecPlugin,

      // Pod validators.
      katalyst::MakeKatalystQosPlugin,
      koordinator::MakePodQuotasPlugin,
      koordinator::MakeQuotaAdmissionPlugin,
      koordinator::MakeClassEntitlementsPlugin,
      koordinator::MakePodClassesPlugin,
      MakeTierResourcesPlugin,
      koordinator::MakeDeprecatedResourcesPlugin,
      koordinator::MakeDeviceAllocationPlugin,
      koordinator::MakeGpuValidationPlugin,
      koordinator::MakeRequiredLabelsPlugin,
      koordinator::MakePodAnnotationsPlugin,

      // Koordinator's objects.
      koordinator::MakeProfileChecksPlugin,
      koordinator::MakeReservationProfilesPlugin,
      koordinator::MakeReservationsPlugin,
      koordinator::MakeSchedulerConfigPlugin,
      koordinator::MakeSloConfigPlugin,
      koordinator::MakeQuotaDefaultsPlugin,
      koordinator::MakeQuotaValidationPlugin,

      // Nodes.
      koordinator::MakeNodeSettingsPlugin,
      koordinator::MakeNodeSloConflictsPlugin,
      koordinator::MakeNodeAmplificationPlugin,
      katalyst::MakeNodeOvercommitPlugin,

      // Katalyst's objects.
      katalyst::MakeKatalystKccPlugin,
      katalyst::MakeKatalystTargetsPlugin,
      katalyst::MakeKatalystAdminQosPlugin,
      katalyst::MakeKatalystAuthPlugin,
      katalyst::MakeKatalystOffloadingPlugin,
      katalyst::MakeKatalystVpaPlugin,
      katalyst::MakeKatalystIhpaPlugin,
      katalyst::MakeKatalystSpdPlugin,
      katalyst::MakeKatalystOvercommitConfigPlugin,
      katalyst::MakeKatalystTidePlugin,
      katalyst::MakeKatalystRecommendPlugin,

      // KOSMOS's objects.
      kosmos::MakeSlaValidationPlugin,
      kosmos::MakePodScaleSharesPlugin,
      kosmos::MakePodScaleValidationPlugin,
      kosmos::MakePodScaleRebalancerPlugin,
      kosmos::MakePodScaleResizerPlugin,

      // Every kind.
      MakeReviewLimitsPlugin,

      // Warnings and Events for users.
      workloads::MakeWorkloadWarningsPlugin,
      workloads::MakeNearMissesPlugin,
      MakeAutoscalerAdvicePlugin,
      koordinator::MakeResourceQuotaAdvicePlugin,
      koordinator::MakePriorityClassAdvicePlugin,
      MakeOwnerEventsPlugin,

      // The server.
      MakeCallerCheckPlugin,
  };
  // clang-format on
  return kFactories;
}

}  // namespace usher
