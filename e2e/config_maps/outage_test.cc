#include "e2e/support/fixtures.h"

namespace usher::test {
namespace {

using ConfigMapOutage = ClusterTest;

json MakeConfigMap(const std::string& name) {
  json config_map = ParseYamlAsJson(
      "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: koordinator-system}, data: {system-config: "
      "'{}'}}");
  config_map["metadata"]["name"] = name;
  return config_map;
}

TEST_F(ConfigMapOutage, BlocksOnlyDataChangesOfValidatedConfigMaps) {
  const json slo_config = cluster.StoreObject(MakeConfigMap("slo-controller-config"));
  RegisteredUsher usher(cluster);
  usher->Kill();

  EXPECT_THAT(cluster.Patch(slo_config, ParseYamlAsJson("data: {cpu-burst-config: '{}'}")).GetMessage(),
              testing::HasSubstr("failed calling webhook"));
  EXPECT_THAT(cluster.Create(MakeConfigMap("koord-scheduler-config")).GetMessage(),
              testing::HasSubstr("failed calling webhook"));
  EXPECT_TRUE(cluster.Patch(slo_config, ParseYamlAsJson("metadata: {labels: {owner: sre}}")).IsSuccess());
  EXPECT_TRUE(cluster.Create(MakeConfigMap("another")).IsSuccess());
  EXPECT_TRUE(cluster.Delete(slo_config).IsSuccess());
}

}  // namespace
}  // namespace usher::test
