#pragma once

#include <string>

namespace usher::test {

// Returns `schema_text`, the chart's values.schema.json, with its last property, "config", regenerated from
// the flags. The property accepts every key and value form that the config file does.
std::string RegenerateConfigSchema(const std::string& schema_text);

}  // namespace usher::test
