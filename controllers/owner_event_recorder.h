#pragma once

#include <memory>

#include "admission/pipeline.h"
#include "cluster/api_client.h"

namespace usher {

// Returns the plugin that declares OwnerEventRecorder's stores, RBAC rules and side effects.
Plugin MakeOwnerEventsPlugin(PluginContext& context);

// Records the findings on a controller's new pod as Events on its owner; only the controller sees the
// response. The caller and the pod's ownerReference are not authenticated, so a review is only a trigger:
// each Event is a finding on the stored owner's own pod template.
class OwnerEventRecorder {
 public:
  // Records nothing if `client` and `reader` are nullptr, in audit mode, or if `pipeline` does not enable the
  // plugin.
  OwnerEventRecorder(Pipeline& pipeline, ApiClient* client, LiveReader* reader);
  ~OwnerEventRecorder();

  // Queues the Events for the review of `request` that ended with `result`. Thread-safe; never blocks.
  void RecordFindings(const Request& request, const ReviewResult& result) const;

 private:
  class Verifier;
  std::unique_ptr<Verifier> verifier_;
};

}  // namespace usher
