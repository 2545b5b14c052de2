#pragma once

#include <string>

#include "cluster/api_client.h"
#include "cluster/rate_limited_queue.h"
#include "model/apimachinery/policy_rule.h"

namespace usher {

// A core/v1 Event.
struct Event {
  enum class Type { kNormal, kWarning };
  struct ObjectReference {
    std::string api_version;
    std::string kind;
    std::string namespace_name;  // Empty for a cluster-scoped object.
    std::string name;
    std::string uid;  // Required for `kubectl describe` to show the Event.
  };

  ObjectReference involved_object;
  Type type = Type::kNormal;
  std::string reason;  // One word in CamelCase.
  std::string message;
};

// Creates Events on a background thread, at a limited rate. A failed write is logged and not retried.
class EventRecorder {
 public:
  static PolicyRule GetRequiredPolicyRule() { return {.resource = "events", .verbs = {"create"}}; }

  // In `limits`, a group consists of the Events with one object and reason.
  explicit EventRecorder(ApiClient& client, RateLimitedQueue::Limits limits = {})
      : client_(client), queue_(limits) {}

  // Queues `event`, or returns false if a limit drops it. Thread-safe; never waits for the API server.
  bool RecordEvent(Event event);

 private:
  ApiClient& client_;
  RateLimitedQueue queue_;
};

}  // namespace usher
