#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "admission/settings.h"
#include "model/apimachinery/decode.h"

namespace usher::koordinator {

// A source of pod metadata: `object`, at `path` in the request, has the maps `labels` and `annotations`.
struct MetadataLayer {
  Value object;
  std::string_view path;
};

// A pod, the template of a Reservation, or the values that a profile injects into pods.
struct PodView {
  // Return the path of `label` or `annotation`, a member of the metadata of `pod`, in the request's object.
  FieldPath GetLabelPath(Value label) const;
  FieldPath GetAnnotationPath(Value annotation) const;

  // Returns the JSON in `annotation`, decoded with `schema`. Reports malformed values, with `severity`, and
  // unknown fields under `rule`.
  DecodeResult DecodeAnnotation(Value annotation, const Schema& schema, const Rule& rule, Findings& findings,
                                Severity severity = Severity::kDeny) const;

  Value pod;
  std::span<const MetadataLayer> layers;  // Not empty. The first layer that has a key takes precedence.
  std::string_view spec_path = "spec";
  std::string_view namespace_name;
  bool is_partial = false;  // The rest of the pod is unknown, and is assumed to satisfy every dependency.
  bool is_update = false;
};

// Returns a pod with `spec` and the merged metadata of `layers`. A null value hides the key in later layers.
Document BuildPod(std::span<const MetadataLayer> layers, Value spec);

// Adds to `findings` what the plugins `pod-annotations` and `device-allocation` would report for `view`.
void ValidatePodView(const PodView& view, const Settings& settings, Findings& findings);
// Returns the rules that ValidatePodView reports.
std::vector<const Rule*> ListPodViewRules();

}  // namespace usher::koordinator
