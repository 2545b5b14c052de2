#include <csignal>

#include "base/base64.h"
#include "e2e/katalyst/configs.h"
#include "e2e/support/fixtures.h"

namespace usher::test {
namespace {

constexpr std::string_view kPassword = "Vq7zKx2WpJ9mRt4B";
constexpr std::string_view kNumericPassword = "730518264907";

// Returns the context of each six-character fragment of a password, plain or Base64-encoded, in `text`.
std::vector<std::string> FindLeaks(const std::string& text) {
  constexpr size_t kFragmentLength = 6;
  std::vector<std::string> leaks;
  for (const std::string& secret :
       {std::string(kPassword), EncodeBase64(kPassword), std::string(kNumericPassword)}) {
    for (size_t start = 0; start + kFragmentLength <= secret.size(); ++start) {
      const size_t offset = text.find(secret.substr(start, kFragmentLength));
      if (offset != std::string::npos)
        leaks.push_back(text.substr(offset - std::min<size_t>(offset, 60), 120));
    }
  }
  return leaks;
}

// Returns an AuthConfiguration as `kubectl apply` sends it, with a copy in an annotation.
json MakeAppliedConfig(const std::string& name, const json& spec) {
  json object = MakeKatalystConfig("AuthConfiguration", name, spec);
  object["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"] = object.dump();
  return object;
}

json MakeSpecWithPair(const json& pair) {
  return {{"config", {{"basicAuthConfig", {{"userPasswordPairs", json::array({pair, pair})}}}}}};
}

json MakeSpecWithPassword(const json& password) {
  return MakeSpecWithPair({{"username", "ann"}, {"password", password}});
}

// Returns specs with valid and invalid passwords, and with a password in each surrounding field.
std::vector<json> MakeSpecsWithPasswords() {
  const std::string plain(kPassword);
  std::vector<json> specs = {
      MakeSpecWithPassword(EncodeBase64(plain)),
      MakeSpecWithPassword(EncodeBase64(plain + "\n")),
      MakeSpecWithPassword(plain + "!"),
      MakeSpecWithPassword(json::parse(kNumericPassword)),
      MakeSpecWithPassword(json::array({plain})),
      MakeSpecWithPassword({{plain, plain}}),
      MakeSpecWithPair({{"username", "ann:" + plain}}),
      MakeSpecWithPair({{"username", plain}, {"password", EncodeBase64(plain)}}),
      MakeSpecWithPair({{"username", "ann"}, {"passwd", plain}, {plain, 1}}),
      MakeSpecWithPair(plain),
  };
  const json body = MakeSpecWithPassword(plain);
  for (json::json_pointer pointer("/config/basicAuthConfig/userPasswordPairs");;
       pointer = pointer.parent_pointer()) {
    specs.push_back(body);
    specs.back()[pointer] = body[pointer].dump();
    if (pointer.empty()) break;
  }
  for (const char* field : {"nodeLabelSelector", "priority", "ephemeralSelector"}) {
    specs.push_back({{field, json::array({body})}});
  }
  return specs;
}

class KatalystPasswords : public ClusterTest {
 protected:
  void RecordResponse(const ClusterResponse& response) {
    // The response to an admitted write is the whole object, including its passwords.
    if (!response.IsSuccess()) recorded_output += response.body.dump();
    recorded_output += JoinStrings(response.warnings, "\n");
  }

  void PostToAllEndpoints(UsherProcess& usher, const std::string& body) {
    for (const Endpoint& endpoint : kEndpoints) {
      recorded_output +=
          usher.GetClient()
              .SendRequest({.method = "POST", .target = std::string(endpoint.path), .body = body})
              .body;
    }
  }

  void ExpectOutputWithoutLeaks(std::initializer_list<const char*> expected_texts) const {
    for (const char* text : expected_texts) EXPECT_TRUE(recorded_output.contains(text)) << text;
    EXPECT_THAT(FindLeaks(recorded_output), testing::IsEmpty());
  }

  std::string recorded_output;
};

TEST_F(KatalystPasswords, DetectsEncodedFragment) {
  EXPECT_EQ(FindLeaks("x" + EncodeBase64(kPassword).substr(5, 6)).size(), 1);
}

TEST_F(KatalystPasswords, AppearInNoResponseLogOrMetric) {
  cluster.StoreObject(MakeKatalystCustomConfig("authconfigurations"));
  const json stored =
      cluster.StoreObject(MakeAppliedConfig("stored", MakeSpecWithPassword(std::string(kPassword) + "?")));
  for (const char* mode : {"--mode=enforce", "--mode=audit"}) {
    RegisteredUsher usher(cluster, {"--log-level=debug", mode});
    UsherProcess& process = *usher;
    for (const json& spec : MakeSpecsWithPasswords()) {
      RecordResponse(cluster.DryRunCreate(MakeAppliedConfig("new", spec)));
      RecordResponse(cluster.SendWrite(
          {.object = MakeAppliedConfig("stored", spec), .old_object = stored, .dry_run = true}));
      PostToAllEndpoints(process, MakeAdmissionReview({.object = MakeAppliedConfig("stored", spec),
                                                       .old_object = MakeAppliedConfig("stored", spec)})
                                      .dump());
    }
    RecordResponse(cluster.SendWrite({.old_object = stored, .dry_run = true}));

    const std::string review =
        MakeAdmissionReview({.object = MakeAppliedConfig("new", MakeSpecWithPassword(kPassword))}).dump();
    const size_t start = review.rfind(kPassword);
    PostToAllEndpoints(process, review.substr(0, start + kPassword.size()));
    for (const char* invalid_text : {"\"", "\\q", "\n", "\xFF"})
      PostToAllEndpoints(process, std::string(review).insert(start + 8, invalid_text));
    PostToAllEndpoints(process, MakeAppliedConfig("no-review", MakeSpecWithPassword(kPassword)).dump());
    PostToAllEndpoints(process, json(review).dump());

    recorded_output += process.SendProbe("/metrics").body;
    process.GetProcess().SendSignal(SIGTERM);
    process.GetProcess().WaitForExit();
    recorded_output += process.ReadLog() + process.GetProcess().ReadStdout();
  }
  ExpectOutputWithoutLeaks({"auth.field", "auth.password", "auth.username", "auth.weak", "auth.duplicate",
                            "kcc.target-field", "kcc.target-global", "not valid JSON", "usher_reviews_total",
                            "/validate authconfigurations"});
}

}  // namespace
}  // namespace usher::test
