#include "admission/plugin_selection.h"

#include <gmock/gmock.h>

#include "cli/plugins.h"
#include "tests/support/admission.h"

namespace usher::test {
namespace {

std::string ListSelectedNames(const std::vector<std::string>& list) {
  const std::vector<Plugin> plugins = {
      {.name = "usual"}, {.name = "other"}, {.name = "extra", .opt_in = true}};
  std::vector<std::string_view> names;
  for (const Plugin* plugin : SelectPlugins(plugins, list)) names.push_back(plugin->name);
  return JoinStrings(names, " ");
}

TEST(SelectPlugins, UsesFirstMentionOfName) {
  EXPECT_EQ(ListSelectedNames({"*"}), "usual other");
  EXPECT_EQ(ListSelectedNames({"extra", "*"}), "usual other extra");
  EXPECT_EQ(ListSelectedNames({"*", "-usual"}), "other");
  EXPECT_EQ(ListSelectedNames({"usual", "-usual"}), "usual");
  EXPECT_EQ(ListSelectedNames({"-usual", "usual", "*"}), "other");
  EXPECT_EQ(ListSelectedNames({}), "");
}

TEST(SelectPlugins, SuggestsClosestNameWhenNameIsUnknown) {
  EXPECT_THAT([] { ListSelectedNames({"-usal"}); },
              testing::ThrowsMessage<std::exception>(testing::HasSubstr(R"(did you mean "usual")")));
}

// Hooks share a webhook by its name, and only one of their declarations reaches the API server.
TEST(Plugins, DeclareSharedWebhooksAndRulesIdentically) {
  const Pipeline pipeline({}, GetPluginFactories());
  std::map<std::pair<Phase, std::string>, std::string> webhooks;
  std::map<std::string_view, const Rule*> rules;
  for (const Plugin& plugin : pipeline.GetAllPlugins()) {
    for (const Rule* rule : plugin.rules)
      EXPECT_EQ(rules.emplace(rule->id, rule).first->second, rule) << rule->id;
    for (const Hook& hook : plugin.hooks) {
      const Webhook& webhook = hook.webhook;
      json declared = {webhook.fails_closed, webhook.skips_control_plane, webhook.excluded_namespaces,
                       webhook.included_namespaces, webhook.required_label};
      for (const Webhook::Condition& condition : webhook.conditions) declared.push_back(condition.cel);
      EXPECT_EQ(webhooks.emplace(std::pair(hook.phase, webhook.name), declared.dump()).first->second,
                declared.dump())
          << plugin.name << " declares " << webhook.name;
    }
  }
}

}  // namespace
}  // namespace usher::test
