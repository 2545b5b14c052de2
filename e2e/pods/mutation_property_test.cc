// Checks the invariants of pod mutation on generated pods, LimitRanges, ResourceQuotas and profiles, with two
// third-party webhooks, through the API server. `--gtest_random_seed=N` generates other inputs.
#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "e2e/support/fixtures.h"
#include "model/common/tiers.h"
#include "tests/support/rule_case.h"

namespace usher::test {
namespace {

constexpr int kNamespaceCount = 16;
constexpr int kProfileCount = 8;
constexpr int kPodCount = 240;

// Each of these annotations holds a container or a quantity that a third-party webhook adds to the pod.
constexpr const char* kEarlyContainerKey = "example.com/early-container";
constexpr const char* kLateContainerKey = "example.com/late-container";
constexpr const char* kLateCpuKey = "example.com/late-cpu-limit";

// Returns the field of `object` at the JSON pointer `path`, or null.
json GetField(const json& object, const std::string& path) {
  const json::json_pointer pointer(path);
  return object.contains(pointer) ? object[pointer] : json();
}

// Returns the quantity of `name` in `field_name` of `container`, or zero.
Quantity GetContainerQuantity(const json& container, std::string_view field_name, std::string_view name) {
  return Quantity::FromJsonOrZero(ToDocument(container).GetRoot()["resources"][field_name][name]);
}

// Returns the init and regular containers of `pod` as an object, by name.
json IndexContainers(const json& pod) {
  json containers = json::object();
  for (const char* path : {"/spec/initContainers", "/spec/containers"}) {
    for (const json& container : GetField(pod, path))
      containers[container["name"].get<std::string>()] = container;
  }
  return containers;
}

json InjectContainer(const char* annotation_key, json pod) {
  const json annotations = GetField(pod, "/metadata/annotations");
  if (!annotations.contains(annotation_key)) return pod;
  const json container = json::parse(annotations[annotation_key].get<std::string>());
  if (!IndexContainers(pod).contains(container["name"])) pod["spec"]["containers"].push_back(container);
  return pod;
}

// Injects a container, and gives the container `app` a CPU limit if it has no CPU.
json MutateAfterUsher(json submitted_pod) {
  json pod = InjectContainer(kLateContainerKey, std::move(submitted_pod));
  const json annotations = GetField(pod, "/metadata/annotations");
  for (json& container : pod["spec"]["containers"]) {
    if (annotations.contains(kLateCpuKey) && container["name"] == "app" &&
        GetContainerQuantity(container, kRequests, kCpu).IsZero() &&
        GetContainerQuantity(container, kLimits, kCpu).IsZero())
      container["resources"]["limits"]["cpu"] = annotations[kLateCpuKey];
  }
  return pod;
}

struct GeneratedPod {
  json pod;
  json profile_spec;  // Null for a reclaimed pod.
  const Tier* tier;
};

class InputGenerator {
 public:
  explicit InputGenerator(uint32_t seed) : engine_(seed) {}

  // Returns the LimitRanges and ResourceQuotas of `namespace_name`.
  std::vector<json> GenerateConstraints(const std::string& namespace_name) {
    std::vector<json> objects;
    const auto add_object = [&](const char* kind, const json& spec) -> json& {
      const json metadata = {{"name", fmt::format("limits-{}", objects.size())},
                             {"namespace", namespace_name}};
      return objects.emplace_back(
          json{{"apiVersion", "v1"}, {"kind", kind}, {"metadata", metadata}, {"spec", spec}});
    };
    // One resource per LimitRange: the API server applies conflicting defaults in an unspecified order.
    const auto add_range = [&](const char* item) {
      if (*item != '\0') add_object("LimitRange", {{"limits", json::array({ParseYamlAsJson(item)})}});
    };
    add_range(Choose({"", "", "{type: Container, default: {cpu: 2}}",
                      "{type: Container, defaultRequest: {cpu: 100m}}",
                      "{type: Container, max: {cpu: 2}, defaultRequest: {cpu: 100m}}",
                      "{type: Container, min: {cpu: 100m}}"}));
    add_range(
        Choose({"", "", "{type: Container, default: {memory: 1Gi}}", "{type: Container, max: {memory: 1Gi}}",
                "{type: Container, defaultRequest: {memory: 16Mi}}", "{type: Pod, max: {memory: 9Gi}}"}));
    if (!IsTrueOneIn(2)) return objects;
    const json spec = ParseYamlAsJson(
        Choose({"{hard: {requests.cpu: 99}}", "{hard: {pods: 0}, scopes: [BestEffort]}",
                "{hard: {limits.memory: 99Gi}, scopes: [NotBestEffort]}", "{hard: {pods: 99}}",
                ("{hard: {requests.cpu: 99}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, "
                 "operator: NotIn, values: [koord-batch]}]}}")}));
    json& status = add_object("ResourceQuota", spec)["status"];
    status["hard"] = spec["hard"];
    for (const auto& entry : spec["hard"].items()) status["used"][entry.key()] = 0;
    return objects;
  }

  json GenerateProfileSpec(const std::string& name) {
    json spec = {{"selector", {{"matchLabels", {{"profile", name}}}}},
                 {"qosClass", "BE"},
                 {"priorityClassName", Choose({"koord-batch", "koord-batch", "koord-mid"})}};
    if (IsTrueOneIn(2))
      spec["patch"]["spec"]["containers"] = json::array({GenerateContainer("patched", nullptr)});
    return spec;
  }

  GeneratedPod GeneratePod(const std::string& namespace_name, const json& profile_spec) {
    GeneratedPod result{
        .pod = ParseYamlAsJson("{apiVersion: v1, kind: Pod, spec: {automountServiceAccountToken: false}}"),
        .tier = &kReclaimedTier};
    json& metadata = result.pod["metadata"] = {{"name", "generated"}, {"namespace", namespace_name}};
    json& spec = result.pod["spec"];
    if (IsTrueOneIn(5)) {
      metadata["annotations"]["katalyst.kubewharf.io/qos_level"] = "reclaimed_cores";
      spec["schedulerName"] = "katalyst-scheduler";
    } else {
      result.profile_spec = profile_spec;
      result.tier = profile_spec["priorityClassName"] == "koord-mid" ? &kMidTier : &kBatchTier;
      metadata["labels"] = profile_spec["selector"]["matchLabels"];
    }
    spec["containers"].push_back(GenerateContainer("app", result.tier));
    if (IsTrueOneIn(3)) spec["initContainers"].push_back(GenerateContainer("init", result.tier));
    if (spec.contains("initContainers") && IsTrueOneIn(2))
      spec["initContainers"][0]["restartPolicy"] = "Always";
    if (IsTrueOneIn(10)) spec["resources"] = ParseYamlAsJson("requests: {cpu: 32, memory: 8Gi}");
    if (IsTrueOneIn(5))
      metadata["annotations"][kEarlyContainerKey] = GenerateContainer("early", nullptr).dump();
    if (IsTrueOneIn(3))
      metadata["annotations"][kLateContainerKey] = GenerateContainer("late", nullptr).dump();
    if (IsTrueOneIn(4)) metadata["annotations"][kLateCpuKey] = Choose({"300m", "3"});
    return result;
  }

  // Returns a number from 0 to `bound` - 1. The standard distributions differ between libraries.
  size_t DrawIndex(size_t bound) { return engine_() % bound; }

 private:
  bool IsTrueOneIn(size_t count) { return DrawIndex(count) == 0; }
  const char* Choose(std::initializer_list<const char*> choices) {
    return choices.begin()[DrawIndex(choices.size())];
  }

  // Returns a container that reads its memory limit. It may name the resources of `tier`, unless that is
  // null.
  json GenerateContainer(const char* name, const Tier* tier) {
    json container = ParseYamlAsJson(
        "{image: 'app:1', env: [{name: MIB, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "
        "1Mi}}}]}");
    container["name"] = name;
    if (IsTrueOneIn(5)) return container;
    const auto add_resource = [&](std::string_view resource, const char* request, const char* limit) {
      const bool must_be_equal = resource.contains("reclaimed");
      if (must_be_equal || IsTrueOneIn(2))
        container["resources"]["requests"][resource] = must_be_equal ? limit : request;
      if (must_be_equal || !IsTrueOneIn(3)) container["resources"]["limits"][resource] = limit;
    };
    for (const std::string_view resource : kNativeResources) {
      const bool is_cpu = resource == kCpu;
      const bool names_tier = tier != nullptr && IsTrueOneIn(4);
      if (names_tier)
        add_resource(tier->GetResourceName(resource), is_cpu ? "300" : "48Mi", is_cpu ? "700" : "3Gi");
      if (names_tier && !IsTrueOneIn(4)) continue;
      const char* request = is_cpu ? Choose({"0", "250m", "1"}) : Choose({"0", "32Mi", "64Mi"});
      // No value equals a default: with several LimitRanges, the two would be indistinguishable.
      add_resource(resource, request, is_cpu ? Choose({"1", "1500m", "1900m"}) : Choose({"64Mi", "768Mi"}));
    }
    return container;
  }

  std::mt19937 engine_;
};

// Returns the pod with the class and the container that its profile adds, as a user would submit it.
json ApplyProfileManually(const GeneratedPod& input) {
  json pod = input.pod;
  if (input.profile_spec.is_null()) return pod;
  pod["spec"]["priorityClassName"] = input.profile_spec["priorityClassName"];
  for (const json& container : GetField(input.profile_spec, "/patch/spec/containers"))
    pod["spec"]["containers"].push_back(container);
  return pod;
}

// Expects each non-zero quantity of `native_name` or its replacement in `submitted` to be in `admitted`.
void ExpectQuantitiesPreserved(const json& submitted, const json& admitted, const Tier& tier,
                               std::string_view native_name) {
  const std::string_view tier_name = tier.GetResourceName(native_name);
  const Document document = ToDocument(admitted);
  const bool names_native = HasNonZeroResource(ToDocument(submitted).GetRoot()["resources"], native_name);
  for (const std::string_view field_name : {kRequests, kLimits}) {
    SCOPED_TRACE(fmt::format("{} {} {}", submitted["name"].dump(), field_name, native_name));
    const Quantity tier_quantity = GetContainerQuantity(submitted, field_name, tier_name);
    if (!tier_quantity.IsZero() && !names_native) {
      EXPECT_EQ(GetContainerQuantity(admitted, field_name, tier_name).ToString(), tier_quantity.ToString());
    }
    const Quantity expected = GetContainerQuantity(submitted, field_name, native_name);
    // A reclaimed request must equal its limit.
    if (expected.IsZero() || (&tier == &kReclaimedTier && field_name == kRequests)) continue;
    Quantity actual = GetContainerQuantity(admitted, field_name, native_name);
    if (actual.IsZero())
      actual = Tier::ToNativeQuantity(native_name, document.GetRoot()["resources"][field_name][tier_name]);
    EXPECT_EQ(actual.ToString(), expected.ToString());
  }
}

void ExpectContainersPreserved(const GeneratedPod& input, const json& admitted_pod) {
  const json submitted_pod =
      InjectContainer(kLateContainerKey, InjectContainer(kEarlyContainerKey, ApplyProfileManually(input)));
  const json admitted_containers = IndexContainers(admitted_pod);
  for (const json& submitted : IndexContainers(submitted_pod)) {
    const json& admitted = admitted_containers.at(submitted["name"].get<std::string>());
    for (const std::string_view name : kNativeResources)
      ExpectQuantitiesPreserved(submitted, admitted, *input.tier, name);
    const Quantity limit = GetContainerQuantity(submitted, kLimits, kMemory);
    if (limit.IsZero() || !GetContainerQuantity(admitted, kLimits, kMemory).IsZero()) continue;
    EXPECT_EQ(admitted["env"][0], json({{"name", "MIB"}, {"value", std::to_string(limit.ToUnits() >> 20)}}));
  }
}

// Returns whether a container names both a native resource and its reclaimed resource, and so keeps both.
bool KeepsNativeResource(const GeneratedPod& input) {
  bool names_both = false;
  const Document pod = ToDocument(input.pod);
  ForEachContainer(pod.GetRoot(), [&](Value container, ContainerIndex) {
    for (const std::string_view name : kNativeResources) {
      names_both = names_both || (HasNonZeroResource(container["resources"], name) &&
                                  HasResource(container["resources"], kReclaimedTier.GetResourceName(name)));
    }
  });
  return names_both;
}

// Returns the fields of an admitted `pod` that a client submits to create it again.
json StripServerFields(json pod) {
  pod.erase("status");
  for (const char* key : {"uid", "creationTimestamp", "generation", "managedFields"})
    pod["metadata"].erase(key);
  return pod;
}

class PodMutationProperty : public LocalControlPlaneTest {
 protected:
  // Stores generated namespaces and profiles, and returns pods for them.
  std::vector<GeneratedPod> GenerateInputs() {
    InputGenerator generator(GTEST_FLAG_GET(random_seed));
    for (const json& object : ReadManifests(GetSourcePath("examples/cluster/priority-classes.yaml")))
      cluster.StoreObject(object);
    for (int index = 0; index < kNamespaceCount; ++index) {
      const std::string name = fmt::format("generated-{}", index);
      cluster.EnsureNamespace(name);
      constraints[name] = generator.GenerateConstraints(name);
      for (const json& object : constraints[name]) cluster.StoreObject(object);
    }
    std::vector<json> profile_specs;
    for (int index = 0; index < kProfileCount; ++index) {
      const std::string name = fmt::format("generated-{}", index);
      cluster.StoreObject({{"apiVersion", "config.koordinator.sh/v1alpha1"},
                           {"kind", "ClusterColocationProfile"},
                           {"metadata", {{"name", name}}},
                           {"spec", profile_specs.emplace_back(generator.GenerateProfileSpec(name))}});
    }
    std::vector<GeneratedPod> inputs;
    inputs.reserve(kPodCount);
    for (int index = 0; index < kPodCount; ++index) {
      const json& profile_spec = profile_specs[generator.DrawIndex(kProfileCount)];
      inputs.push_back(
          generator.GeneratePod(fmt::format("generated-{}", index % kNamespaceCount), profile_spec));
    }
    return inputs;
  }

  // Checks the invariants for `input`, which is valid without usher. Returns whether it was translated.
  bool CheckInvariants(const GeneratedPod& input) {
    const ClusterResponse response = cluster.DryRunCreate(input.pod);
    SCOPED_TRACE(fmt::format("pod: {}\nprofile: {}\nconstraints: {}\nresponse: {}", input.pod.dump(),
                             input.profile_spec.dump(),
                             constraints[input.pod["metadata"]["namespace"].get<std::string>()].dump(),
                             StripServerFields(response.body).dump()));
    if (!response.IsSuccess()) {
      EXPECT_THAT(response.GetMessage(), testing::HasSubstr(R"(usher.internal" denied the request)"));
      for (const std::string& cause : GetCauseMessages(response.body))
        EXPECT_THAT(GetRuleId(cause), testing::AnyOf("translate.tier-max", "translate.conflict"));
      return false;
    }
    const json admitted = StripServerFields(response.body);
    ExpectContainersPreserved(input, admitted);
    const ClusterResponse second_pass = cluster.DryRunCreate(admitted);
    EXPECT_EQ(json::diff(admitted, StripServerFields(second_pass.body)).dump(), "[]")
        << second_pass.GetMessage();

    const bool is_translated = GetField(admitted, "/metadata/labels").contains("usher.internal/translated");
    if (is_translated && !input.pod["spec"].contains("resources") && !KeepsNativeResource(input)) {
      EXPECT_EQ(response.body["status"]["qosClass"], "BestEffort");
    }
    return is_translated;
  }

  json constraints;  // By namespace.
};

TEST_F(PodMutationProperty, PreservesValidityAndQuantitiesOfGeneratedPods) {
  std::vector<GeneratedPod> inputs = GenerateInputs();
  // The API server calls webhook configurations in name order.
  const PodMutator early_webhook(cluster, "early-injector",
                                 std::bind_front(InjectContainer, kEarlyContainerKey));
  const PodMutator late_webhook(cluster, "vendor-injector", MutateAfterUsher);
  std::erase_if(inputs, [&](const GeneratedPod& input) {
    return !cluster.DryRunCreate(ApplyProfileManually(input)).IsSuccess();
  });

  RegisteredUsher usher(cluster, {"--plugins=reclaimed-translation,*"});
  int translated_count = 0;
  for (const GeneratedPod& input : inputs) {
    translated_count += CheckInvariants(input) ? 1 : 0;
    if (HasFailure()) return;
  }
  RecordProperty("valid_pod_count", static_cast<int>(inputs.size()));
  RecordProperty("translated_pod_count", translated_count);
  EXPECT_GT(translated_count, kPodCount / 10);
}

}  // namespace
}  // namespace usher::test
