#include "model/kosmos/pod_requests.h"

#include <algorithm>
#include <string>
#include <utility>

#include "model/kubernetes/pod.h"

namespace usher::kosmos {
namespace {

// Numbers are LEB128 varints: seven bits in each byte, least significant first.
constexpr unsigned kContinuationBit = 0x80;

void PackNumber(std::string& bytes, uint64_t number) {
  for (; number >= kContinuationBit; number >>= 7) bytes += static_cast<char>(number | kContinuationBit);
  bytes += static_cast<char>(number);
}

void PackString(std::string& bytes, std::string_view text) {
  PackNumber(bytes, text.size());
  bytes += text;
}

// The Unpack functions consume a prefix of `bytes`.
int64_t UnpackNumber(std::string_view& bytes) {
  int64_t number = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    number |= int64_t{byte % kContinuationBit} << shift;
    if (byte < kContinuationBit) return number;
  }
}

std::string_view UnpackString(std::string_view& bytes) {
  const auto size = static_cast<size_t>(UnpackNumber(bytes));
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

Amounts UnpackAmounts(std::string_view& bytes) { return {UnpackNumber(bytes), UnpackNumber(bytes)}; }

// The resize policy is packed as a bit mask of the resources that require a restart.
constexpr PerResource<int64_t> kRestartBits{.cpu = 1, .memory = 2};

void PackContainer(std::string& bytes, Value container) {
  PackString(bytes, container["name"].AsString());
  const Amounts requests = ReadAmounts(container["resources"][kRequests]);
  int64_t restart_mask = 0;
  for (const Resource resource : kResources) {
    PackNumber(bytes, requests[resource]);
    for (const Value policy : container["resizePolicy"].GetItems()) {
      if (policy["resourceName"].AsString() == GetResourceName(resource) &&
          policy["restartPolicy"].AsString() == "RestartContainer")
        restart_mask |= kRestartBits[resource];
    }
  }
  PackNumber(bytes, restart_mask);
}

// Unpacks the fields that follow a container's name.
ContainerRequests UnpackContainer(std::string_view& bytes) {
  const Amounts amounts = UnpackAmounts(bytes);
  const int64_t restart_mask = UnpackNumber(bytes);
  return {amounts, {(restart_mask & kRestartBits.cpu) != 0, (restart_mask & kRestartBits.memory) != 0}};
}

struct UnpackedPod {
  std::string_view node_name;
  Amounts effective;
  Amounts sidecars_and_overhead;
  std::string_view containers;  // Still packed.
};

UnpackedPod UnpackPod(std::string_view bytes) {
  return {UnpackString(bytes), UnpackAmounts(bytes), UnpackAmounts(bytes), bytes};
}

// Read a count of millicores or bytes as a Quantity, so that sums do not overflow.
constexpr PerResource<Quantity (*)(Value)> kAmountReaders{
    .cpu = [](Value quantity) { return Quantity(ReadAmount(Resource::kCpu, quantity)); },
    .memory = [](Value quantity) { return Quantity(ReadAmount(Resource::kMemory, quantity)); }};

int64_t SumSidecarsAndOverhead(Value spec, Resource resource) {
  const std::string_view name = GetResourceName(resource);
  Quantity total = kAmountReaders[resource](spec["overhead"][name]);
  for (const Value container : spec[kInitContainers].GetItems()) {
    if (IsSidecar(container)) total += kAmountReaders[resource](container["resources"][kRequests][name]);
  }
  return total.ToUnits();
}

TrackingState GetPodState(Value pod) {
  const std::string_view phase = pod["status"]["phase"].AsString();
  if (phase == "Succeeded" || phase == "Failed") return TrackingState::kFinished;
  if (pod["spec"]["resources"]) return TrackingState::kPodLevelResources;
  return GetKubeQos(pod) == KubeQos::kGuaranteed ? TrackingState::kTracked : TrackingState::kNotGuaranteed;
}

}  // namespace

PodRequests::PodRequests(Value pod) : state_(GetPodState(pod)) {
  const Value spec = pod["spec"];
  std::string bytes;
  PackString(bytes, spec["nodeName"].AsString());
  for (const Resource resource : kResources)
    PackNumber(bytes,
               ComputeEffectiveRequest(pod, GetResourceName(resource), kAmountReaders[resource]).ToUnits());
  for (const Resource resource : kResources) PackNumber(bytes, SumSidecarsAndOverhead(spec, resource));
  for (const Value container : spec[kContainers].GetItems()) PackContainer(bytes, container);
  size_ = static_cast<uint32_t>(bytes.size());
  bytes_ = std::make_unique<char[]>(size_);
  std::ranges::copy(bytes, bytes_.get());
}

std::string_view PodRequests::GetNodeName() const { return UnpackPod(GetBytes()).node_name; }

Amounts PodRequests::GetEffectiveRequests() const { return UnpackPod(GetBytes()).effective; }

PerResource<Int128> PodRequests::GetRunningRequests() const {
  UnpackedPod pod = UnpackPod(GetBytes());
  PerResource<Int128> total{pod.sidecars_and_overhead.cpu, pod.sidecars_and_overhead.memory};
  while (!pod.containers.empty()) {
    UnpackString(pod.containers);
    const Amounts requests = UnpackContainer(pod.containers).amounts;
    for (const Resource resource : kResources) total[resource] += requests[resource];
  }
  return total;
}

std::optional<ContainerRequests> PodRequests::FindContainerRequests(std::string_view container) const {
  for (std::string_view bytes = UnpackPod(GetBytes()).containers; !bytes.empty(); UnpackContainer(bytes)) {
    if (UnpackString(bytes) == container) return UnpackContainer(bytes);
  }
  return std::nullopt;
}

std::vector<std::string_view> PodRequests::GetContainerNames() const {
  std::vector<std::string_view> names;
  for (std::string_view bytes = UnpackPod(GetBytes()).containers; !bytes.empty(); UnpackContainer(bytes))
    names.push_back(UnpackString(bytes));
  return names;
}

}  // namespace usher::kosmos
