#pragma once

#include <string>
#include <vector>

#include "tests/support/json.h"
#include "tests/support/process.h"

namespace usher::test {

// Runs `helm SUBCOMMAND usher manifests/chart` with `values` and `flags`, in the namespace usher-system.
ProcessResult RunHelmOnChart(const std::string& subcommand, const json& values, const Command& flags = {});

// Returns the objects that `helm template` renders for `values` and `flags`. Throws if helm fails.
std::vector<json> RenderChart(const json& values, const Command& flags = {});

// Returns the element of `objects` with `kind` and `name`. Throws if there is none.
const json& FindObject(const std::vector<json>& objects, std::string_view kind,
                       std::string_view name = "usher");

}  // namespace usher::test
