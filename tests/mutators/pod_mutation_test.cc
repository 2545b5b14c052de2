#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/admission.h"

namespace usher::test {
namespace {

json MakeProfile(const std::string& name, const json& spec) {
  return {{"apiVersion", "config.koordinator.sh/v1alpha1"},
          {"kind", "ClusterColocationProfile"},
          {"metadata", {{"name", name}}},
          {"spec", spec}};
}

const LocalAdmission& GetBatchAdmission() {
  // A generated request may exceed its limit.
  static const LocalAdmission kAdmission({"--rule=translate.conflict=off"},
                                         {MakeProfile("batch", ParseYamlAsJson(R"(
    qosClass: BE
    labels: {koordinator.sh/priority-class: koord-batch}
    patch: {spec: {containers: [{name: c0, workingDir: /srv}]}})"))});
  return kAdmission;
}

json GeneratePod() {
  json pod;
  for (int index = *rc::gen::resize(100, rc::gen::inRange(0, 4)); index >= 0; --index) {
    json container = {{"name", "c" + std::to_string(index)}};
    for (const char* field_name : {"requests", "limits"}) {
      for (const char* name : {"cpu", "memory", "kubernetes.io/batch-cpu", "example.com/widget"}) {
        if (*rc::gen::arbitrary<bool>())
          container["resources"][field_name][name] = *rc::gen::element("0", "2", "1500m", "1Gi");
      }
    }
    pod["spec"][index == 3 ? "initContainers" : "containers"].push_back(container);
  }
  return ApplyTestDefaults(pod);
}

RC_GTEST_PROP(PodMutation, PreservesUnknownFields, ()) {
  const json original = GeneratePod();
  const json unknown = {{"nested", {1, nullptr, 1e20, "~/\""}}};
  json pod = original;
  json expected = GetBatchAdmission().Admit({.object = original}).object;
  for (const char* parent_path :
       {"", "/metadata", "/spec", "/spec/containers/0", "/spec/containers/0/resources"}) {
    const json::json_pointer pointer(parent_path + std::string("/unknownField"));
    pod[pointer] = expected[pointer] = unknown;
  }
  RC_ASSERT(GetBatchAdmission().Admit({.object = pod}).object.dump() == expected.dump());
}

RC_GTEST_PROP(PodMutation, IsIdempotent, ()) {
  const json mutated = GetBatchAdmission().Admit({.object = GeneratePod()}).object;
  RC_ASSERT(mutated.at("metadata").at("labels").at("koordinator.sh/qosClass") == "BE");
  RC_ASSERT(GetBatchAdmission().Admit({.object = mutated}).object.dump() == mutated.dump());
}

TEST(PodMutation, AppliesProfileWithConfiguredProbability) {
  const LocalAdmission admission(
      {}, {MakeProfile("canary", ParseYamlAsJson("{probability: 1%, labels: {canary: 'yes'}}"))});
  const json pod = ApplyTestDefaults(json::object());
  int applied_count = 0;
  for (uint64_t seed = 0; seed < 5000; ++seed) {
    applied_count += admission.Admit({.object = pod}, seed).object["metadata"].contains("labels") ? 1 : 0;
  }
  // Three standard deviations. One percentage point more would give 100.
  EXPECT_NEAR(applied_count, 50, 21);
}

RC_GTEST_PROP(PodMutation, SelectsSameProfilesAsLinearScan, ()) {
  const auto generate_token = [] { return *rc::gen::element<std::string>("a", "b", "c"); };
  const auto generate_selector = [&] {
    json terms = json::array();
    while (terms.size() < 2 && *rc::gen::arbitrary<bool>()) {
      const std::string op = *rc::gen::element("In", "NotIn", "Exists", "DoesNotExist");
      terms.push_back({{"key", generate_token()},
                       {"operator", op},
                       {"values", op.ends_with("In") ? json::array({generate_token(), generate_token()})
                                                     : json::array()}});
    }
    return json{{"matchExpressions", terms}};
  };
  const auto generate_labels = [&] {
    return json::object({{generate_token(), generate_token()}, {generate_token(), generate_token()}});
  };
  const json namespace_object = {{"apiVersion", "v1"},
                                 {"kind", "Namespace"},
                                 {"metadata", {{"name", "team"}, {"labels", generate_labels()}}}};
  const json pod = ApplyTestDefaults({{"metadata", {{"labels", generate_labels()}}}});
  const auto matches = [](const json& terms, const json& object_labels) {
    return std::ranges::all_of(terms["matchExpressions"], [&](const json& term) {
      const std::string op = term["operator"];
      const json value = object_labels.value(term["key"].get<std::string>(), json());
      const bool found = op.ends_with("In") ? std::ranges::contains(term["values"], value) : !value.is_null();
      return found == (op == "In" || op == "Exists");
    });
  };
  std::vector<json> state = {namespace_object};
  json expected = pod["metadata"]["labels"];
  for (const std::string name : {"p1", "p2", "p3", "p4", "p5", "p6"}) {
    const json spec = {{"selector", generate_selector()},
                       {"namespaceSelector", generate_selector()},
                       {"labels", {{name, ""}}}};
    state.push_back(MakeProfile(name, spec));
    if (matches(spec["selector"], pod["metadata"]["labels"]) &&
        matches(spec["namespaceSelector"], namespace_object["metadata"]["labels"]))
      expected[name] = "";
  }
  RC_ASSERT(LocalAdmission({}, state).Admit({.object = pod}).object["metadata"]["labels"].dump() ==
            expected.dump());
}

}  // namespace
}  // namespace usher::test
