#pragma once

// A review that exceeds a size or memory limit fails, so a fail-open webhook admits its object unreviewed. A
// user can cause that deliberately, for example with a padded status that the API server later discards.

#include <optional>
#include <string_view>

#include "admission/pipeline.h"
#include "json/document.h"

namespace usher {

// Declares the rule review.too-large.
Plugin MakeReviewLimitsPlugin(PluginContext& context);

// Parses the members of `request` that are complete in `body_prefix`, the start of an AdmissionReview. The
// API server serializes the uid, resource, operation and userInfo before the object, which is left empty if
// it is incomplete. Returns an error if the prefix is not valid JSON.
Result<Document> ParseReviewPrefix(std::string_view body_prefix);

// Returns the denial of `request`, whose review in `phase` exceeded the limit that `limit_message` names.
// Returns nullopt if the failure policy must decide: in audit mode, for any operation but CREATE, for a
// kubelet, if the matching hooks only warn, or if review.too-large is not enforced.
std::optional<ReviewResult> DenyOversizedRequest(const Pipeline& pipeline, Phase phase,
                                                 const Request& request, std::string_view limit_message);

}  // namespace usher
