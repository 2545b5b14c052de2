#pragma once

#include "base/metrics.h"
#include "cluster/event_recorder.h"
#include "controllers/kosmos/write_backoff.h"
#include "model/kosmos/shares.h"

namespace usher::kosmos {

struct ControllerClients {
  ApiClient& client;
  EventRecorder& event_recorder;
  CounterFamily& write_counters;
};

// Sends the patches and Events of one reconcile of one node.
class ReconcileContext {
 public:
  struct Patch {
    std::string_view action;  // The metric's action label.
    std::string path;
    std::string_view content_type;
    std::string body;                   // JSON.
    std::string_view resource_version;  // A precondition, if not empty.
  };

  ReconcileContext(const ControllerClients& clients, WriteBackoff& backoff, std::stop_token stop)
      : clients_(clients), backoff_(backoff), stop_(std::move(stop)) {}

  // Sends `patches` concurrently, and returns their results in the order of `patches`.
  std::vector<WriteBackoff::WriteResult> SendPatches(const std::vector<Patch>& patches);
  // Records an Event on the PodScale of `share`.
  void RecordEvent(const Share& share, Event::Type type, std::string reason, std::string message) const;

 private:
  WriteBackoff::WriteResult SendPatch(const Patch& patch);

  const ControllerClients& clients_;
  WriteBackoff& backoff_;
  std::stop_token stop_;
};

// A controller. It must write nothing if `node` is already in the desired state.
using ReconcileFunction = void (*)(const NodeShares& node, ReconcileContext& context);

// Patches the PodScales whose status or node label differs from their share in `node`, decreases first.
void RebalancePodScales(const NodeShares& node, ReconcileContext& context);
// Sets request = limit = actual in the tracked containers of `node`. All decreases precede all increases, so
// a container with one of each is resized twice.
void ResizeContainers(const NodeShares& node, ReconcileContext& context);

}  // namespace usher::kosmos
