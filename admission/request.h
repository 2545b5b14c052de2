#pragma once

#include <cstdint>
#include <string_view>

#include "base/result.h"
#include "json/value.h"

namespace usher {

// Bit flags, so that a hook can match several operations.
enum Operation : uint8_t { kCreate = 1, kUpdate = 2, kDelete = 4, kConnect = 8 };
using Operations = unsigned;

struct OperationName {
  Operation operation;
  std::string_view name;
};
inline constexpr OperationName kOperationNames[] = {
    {kCreate, "CREATE"}, {kUpdate, "UPDATE"}, {kDelete, "DELETE"}, {kConnect, "CONNECT"}};

// An AdmissionRequest. The fields view the document that it was parsed from.
struct Request {
  // Returns the request of `review`, or an error unless `review` is a valid admission.k8s.io/v1
  // AdmissionReview.
  static Result<Request> FromReview(MutableValue review);

  std::string_view uid;
  std::string_view group;
  std::string_view version;
  std::string_view resource;
  std::string_view subresource;
  Operation operation = kCreate;
  std::string_view namespace_name;
  std::string_view name;  // Empty during mutation if the object has generateName.
  bool dry_run = false;
  Value user;           // userInfo.
  MutableValue object;  // Absent or null on DELETE.
  Value old_object;     // Absent or null on CREATE.
};

inline constexpr std::string_view kKubeletGroup = "system:nodes";

// Returns whether the user of `request` is in kKubeletGroup.
bool IsFromKubelet(const Request& request);

}  // namespace usher
