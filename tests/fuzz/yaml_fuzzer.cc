// Fuzzes the YAML and manifest parsers and the YAML writer.

#include "json/yaml.h"
#include "json/yaml_writer.h"
#include "model/apimachinery/manifests.h"
#include "tests/fuzz/fuzzing.h"

namespace usher::fuzz {

void FuzzInput(std::string_view input) {
  if (const auto manifests = ParseManifestsWithLines(input); !manifests)
    CheckInvariant(!manifests.error().empty(), "the error has a message");
  if (const auto first = ParseStrictYaml(input); !first)
    CheckInvariant(!first.error().empty(), "the error has a message");
  const auto documents = ParseYaml(input);
  if (!documents) return;
  for (const Document& document : *documents) {
    CheckInvariant(Document::Parse(document.GetRoot().ToJson()).has_value(),
                   "the document converts to valid JSON");
    CheckInvariant(ParseYaml(ToYaml(document.GetRoot())).has_value(), "the output can be parsed again");
  }
}

}  // namespace usher::fuzz
