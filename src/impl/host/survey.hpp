#pragma once

#include "impl/host/workers.hpp"

namespace reprosparse::impl::host {

/// What `survey` adds to `totals` over `range`, in loops that vectorise. Every one-shot SpGEMM
/// starts with it. Returns false, with `totals` unchanged, if the range has a fault or a hash is
/// wanted.
bool survey_sound_range(const SurveyPattern& survey, Range range, Totals& totals);

}  // namespace reprosparse::impl::host
