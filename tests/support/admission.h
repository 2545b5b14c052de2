#pragma once

#include <memory>
#include <string>
#include <vector>

#include "admission/pipeline.h"
#include "tests/support/json.h"

namespace usher::test {

// A write request. A CREATE has only `object`, a DELETE only `old_object`, and an UPDATE both.
struct TestRequest {
  json object;
  json old_object;
  std::string subresource;
  json user_info;  // username, groups
  bool dry_run = false;
  json late_patch;  // The JSON Patch of another webhook, which LocalAdmission applies before the late phase.
};

// The result of admission, as the client sees it.
struct TestResponse {
  std::vector<std::string> denials;  // One message per violation.
  std::vector<std::string> warnings;
  json object;  // The admitted object, or null if the request is denied.
};

// Returns `object` with the fields that tests may omit: the name and, for a pod, the kind, the namespace, a
// container and the images.
json ApplyTestDefaults(json object);

// Returns the AdmissionReview that the API server would send for `request`.
json MakeAdmissionReview(const TestRequest& request);

// Returns the message of each cause in `status`, the Status of a denial.
std::vector<std::string> GetCauseMessages(const json& status);

// Parses `flags`, each of the form --flag=value. Throws std::invalid_argument for an invalid one.
Settings ParseSettingsFlags(const std::vector<std::string>& flags);

// An in-process pipeline that is configured by `flags`, with `state` as the complete cluster state.
class LocalAdmission {
 public:
  explicit LocalAdmission(const std::vector<std::string>& flags = {}, const std::vector<json>& state = {});

  const Pipeline& GetPipeline() const { return pipeline_; }

  // Runs each phase on `request`, and applies the patches with nlohmann_json, independently of the product.
  // `seed` determines the random numbers. Throws if a review fails.
  TestResponse Admit(TestRequest request, uint64_t seed = 1) const;

 private:
  Pipeline pipeline_;
};

}  // namespace usher::test
