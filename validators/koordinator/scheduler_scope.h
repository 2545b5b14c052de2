#pragma once

#include "admission/settings.h"
#include "model/apimachinery/finding.h"

namespace usher::koordinator {

// Returns whether the scheduler of `pod` is listed in --koordinator-schedulers.
bool UsesKoordScheduler(Value pod, const Settings& settings);

// Returns the severity of an invalid value that koord-scheduler reads from `pod`: kDeny if that scheduler has
// yet to bind the pod, which would stay Pending; otherwise kWarn, because the pod runs regardless.
Severity GetSchedulingSeverity(Value pod, const Settings& settings);

}  // namespace usher::koordinator
