// Fuzzes strategic merge and the JSON Patch of its edits. The input is {"pod": ..., "patch": ...}.

#include "json/document.h"
#include "json/json_patch.h"
#include "model/apimachinery/strategic_merge.h"
#include "tests/fuzz/reference.h"

namespace usher::fuzz {

void FuzzInput(std::string_view input) {
  std::optional<nlohmann::json> pair = ParseWithReference(input);
  if (!pair || !pair->is_object() || !(*pair)["pod"].is_object()) return;
  Document pod = ValueOrThrow(Document::Parse((*pair)["pod"].dump()));
  const Document patch = ValueOrThrow(Document::Parse((*pair)["patch"].dump()));
  const nlohmann::json before = nlohmann::json::parse(pod.GetRoot().ToJson());
  if (!ApplyStrategicMergePatch(pod.GetMutableRoot(), patch.GetRoot(), GetPodMergeSchema())) return;
  CheckInvariant(ApplyReferencePatch(before, BuildJsonPatch(pod.GetRoot())) ==
                     nlohmann::json::parse(pod.GetRoot().ToJson()),
                 "the JSON Patch produces the merged pod");
}

}  // namespace usher::fuzz
