#pragma once

#include "impl/host/workers.hpp"

namespace reprosparse::impl::host {

/// What `survey` adds to `totals` over `range`, in loops that vectorise. A one-shot SpGEMM of short
/// rows would otherwise spend a quarter of its time there. Returns false, with `totals` unchanged,
/// if the range has a fault or a hash is wanted.
bool survey_sound_range(const SurveyPattern& survey, Range range, Totals& totals);

}  // namespace reprosparse::impl::host
