// Compares strategic merges with those of `kubectl patch --local`, on generated pods and patches.
#include "model/apimachinery/strategic_merge.h"

#include <random>
#include <sstream>

#include <gtest/gtest.h>

#include "tests/support/json.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

class PodGenerator {
 public:
  json GeneratePod() {
    is_patch_ = false;
    json pod = GenerateBody();
    pod.update({{"apiVersion", "v1"}, {"kind", "Pod"}});
    pod["metadata"]["name"] = "example";
    return pod;
  }

  json GeneratePatch() {
    is_patch_ = true;
    return GenerateBody();
  }

 private:
  bool DrawOneIn(unsigned denominator) { return random_() % denominator == 0; }
  // Returns whether to generate a directive or a null, which only a patch may contain.
  bool ShouldAddDirective(unsigned denominator) { return is_patch_ && DrawOneIn(denominator); }

  std::vector<std::string> GenerateNames() {
    std::vector<std::string> names;
    for (const char* name : {"a", "b", "c", "d"}) {
      if (DrawOneIn(2))
        names.insert(names.begin() + static_cast<ptrdiff_t>(random_() % (names.size() + 1)), name);
    }
    return names;
  }

  json GenerateMap() {
    json map = json::object();
    for (const std::string& name : GenerateNames())
      map[name] = ShouldAddDirective(4) ? json() : json(std::to_string(random_() % 3 + 1));
    if (ShouldAddDirective(8)) map["$patch"] = DrawOneIn(2) ? "replace" : "delete";
    return map;
  }

  template <class Item>
  void AddKeyedList(json& parent, const std::string& field, const std::string& key, const Item& make_item) {
    if (DrawOneIn(3)) return;
    json list = json::array();
    json order = json::array();
    for (const std::string& name : GenerateNames()) {
      const bool is_deletion = ShouldAddDirective(6);
      json item = is_deletion ? json{{"$patch", "delete"}} : make_item();
      item[key] = name;
      if (!is_deletion) order.push_back({{key, name}});
      if (is_deletion || !ShouldAddDirective(5)) list.push_back(item);
    }
    if (ShouldAddDirective(10)) {
      list.push_back({{"$patch", "replace"}});
    } else if (ShouldAddDirective(4) && !list.empty()) {  // kubectl rejects an order for two empty lists.
      parent["$setElementOrder/" + field] = order;
    }
    parent[field] = ShouldAddDirective(20) && !parent.contains("$setElementOrder/" + field) ? json() : list;
  }

  json GenerateContainer() {
    json container = {{"image", std::to_string(random_() % 3)}};
    if (DrawOneIn(2)) container["args"] = GenerateNames();
    if (DrawOneIn(2)) container["resources"]["limits"] = GenerateMap();
    AddKeyedList(container, "env", "name", [&] { return json{{"value", std::to_string(random_() % 3)}}; });
    AddKeyedList(container, "volumeMounts", "mountPath", [&] { return json{{"readOnly", DrawOneIn(2)}}; });
    return container;
  }

  json GenerateVolume() {
    const char* source = DrawOneIn(2) ? "configMap" : "hostPath";
    json volume = {{source, {{source[0] == 'c' ? "name" : "path", std::to_string(random_() % 3)}}}};
    if (ShouldAddDirective(3)) volume["$retainKeys"] = {"name", source};
    return volume;
  }

  json GenerateBody() {
    json metadata = {{"labels", GenerateMap()}};
    if (DrawOneIn(2))
      metadata[ShouldAddDirective(3) ? "$deleteFromPrimitiveList/finalizers" : "finalizers"] =
          GenerateNames();
    json spec = {{"nodeSelector", GenerateMap()}};
    for (const std::string& name : GenerateNames()) spec["tolerations"].push_back({{"key", name}});
    AddKeyedList(spec, "containers", "name", [&] { return GenerateContainer(); });
    AddKeyedList(spec, "volumes", "name", [&] { return GenerateVolume(); });
    return {{"metadata", metadata}, {"spec", spec}};
  }

  std::mt19937 random_{1};
  bool is_patch_ = false;
};

// Returns `value` as the API server decodes a patched pod: without nulls, directives and empty containers.
json NormalizeAsDecoded(const json& value) {
  if (!value.is_structured()) return value;
  json normalized;
  for (const auto& [key, member] : value.items()) {
    const json decoded = NormalizeAsDecoded(member);
    if (decoded.is_null() || key.starts_with('$')) continue;
    (value.is_array() ? normalized.emplace_back() : normalized[key]) = decoded;
  }
  return normalized;
}

TEST(StrategicMerge, MatchesKubectlOnGeneratedPatches) {
  constexpr size_t kPatchCount = 100;
  constexpr size_t kPodsPerPatch = 10;
  PodGenerator generator;
  for (size_t round = 0; round < kPatchCount; ++round) {
    const json patch = generator.GeneratePatch();
    std::vector<json> pods(kPodsPerPatch);
    std::string input;
    for (json& pod : pods) input += (pod = NormalizeAsDecoded(generator.GeneratePod())).dump() + "\n";
    const ProcessResult kubectl = RunCommand({FindProgram("kubectl"), "patch", "--local",
                                              "--kubeconfig=/dev/null", "-f-", "-ojson", "-p", patch.dump()},
                                             {.input = input});
    ASSERT_EQ(kubectl.exit_status, 0) << kubectl.standard_error << patch;
    std::istringstream results(kubectl.standard_output);
    for (const json& pod : pods) {
      json expected;
      results >> expected;
      Document merged = ToDocument(pod);
      const Status status =
          ApplyStrategicMergePatch(merged.GetMutableRoot(), ToDocument(patch).GetRoot(), GetPodMergeSchema());
      ASSERT_TRUE(status.has_value()) << status.error() << "\npatch: " << patch;
      EXPECT_EQ(json::diff(NormalizeAsDecoded(ToJson(merged.GetRoot())), NormalizeAsDecoded(expected)).dump(),
                "[]")
          << "pod: " << pod << "\npatch: " << patch;
    }
  }
}

}  // namespace
}  // namespace usher::test
