#pragma once

// Explanations are derived from a finished review and the stores, so they add no cost to the server.

#include <string>
#include <vector>

#include "offline/offline_evaluator.h"

namespace usher {

// Returns notes on why a real cluster's result may differ from `evaluation`, or why the object was skipped.
std::vector<std::string> ListCaveats(const OfflineEvaluator& evaluator, const Evaluation& evaluation);

// Returns the lines of --explain. For a pod: why each profile and resource translation did or did not apply.
// For a PodScale: a bar chart of its node's budget and shares.
std::vector<std::string> ExplainEvaluation(const OfflineEvaluator& evaluator, const Evaluation& evaluation);

}  // namespace usher
