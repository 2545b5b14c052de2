#pragma once

#include <array>
#include <bitset>
#include <chrono>
#include <string_view>
#include <utility>

namespace usher::handover {

// An upstream system with a mutating webhook that usher replaces.
enum class System { kKoordinator, kKatalyst };

// Returns the name of `system` in flags, logs and metric labels.
constexpr std::string_view GetSystemName(System system) {
  return system == System::kKoordinator ? "koordinator" : "katalyst";
}

// One system's mutations of one resource. Either that system's webhook or usher makes all of them.
enum class MutationScope {
  kKoordinatorPods,
  kKoordinatorNodes,
  kKoordinatorQuotas,
  kKoordinatorReservations,
  kKatalystPods,
  kKatalystNodes,
};

// The requests for which the upstream webhook of `scope` is registered.
struct MutationScopeDefinition {
  MutationScope scope;
  System system;
  std::string_view group;
  std::string_view resource;  // Includes the subresource.
  std::string_view operation;
};
inline constexpr auto kMutationScopes = std::to_array<MutationScopeDefinition>({
    {MutationScope::kKoordinatorPods, System::kKoordinator, "", "pods", "CREATE"},
    {MutationScope::kKoordinatorNodes, System::kKoordinator, "", "nodes/status", "UPDATE"},
    {MutationScope::kKoordinatorQuotas, System::kKoordinator, "scheduling.sigs.k8s.io", "elasticquotas",
     "CREATE"},
    {MutationScope::kKoordinatorReservations, System::kKoordinator, "scheduling.koordinator.sh",
     "reservations", "CREATE"},
    {MutationScope::kKatalystPods, System::kKatalyst, "", "pods", "CREATE"},
    {MutationScope::kKatalystNodes, System::kKatalyst, "", "nodes/status", "UPDATE"},
});

class MutationScopeSet {
 public:
  bool Contains(MutationScope scope) const { return bits_[std::to_underlying(scope)]; }
  void Insert(MutationScope scope) { bits_[std::to_underlying(scope)] = true; }
  bool operator==(const MutationScopeSet&) const = default;

 private:
  std::bitset<kMutationScopes.size()> bits_;
};

// When usher yields a system's mutation scopes. kAuto yields while the system's webhook is registered.
enum class YieldPolicy { kAuto, kAlways, kNever };

struct HandoverSettings {
  YieldPolicy GetPolicy(System system) const {
    return system == System::kKoordinator ? koordinator : katalyst;
  }

  YieldPolicy koordinator = YieldPolicy::kAuto;
  YieldPolicy katalyst = YieldPolicy::kAuto;
  // How long usher keeps yielding after a webhook is deleted. API servers call a deleted webhook until their
  // caches are updated, and complete the requests in flight.
  std::chrono::nanoseconds takeover_delay = std::chrono::seconds(1);
};

}  // namespace usher::handover
