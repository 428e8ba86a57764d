#pragma once

#include <cstdint>
#include <vector>

#include "counts/table.hpp"

namespace galpi {

/// How a document's items, words or sentences, divide among frozen topics under Dirichlet shares,
/// by MembershipTask's passes. Item i occurs repeats[i] times, and its likelihood under each topic
/// is row rows[i] of `likelihoods`. Those rows and `alpha` are padded.
Table<float> settle_memberships(const std::vector<uint32_t>& rows,
                                const std::vector<float>& repeats, const float* likelihoods,
                                const float* alpha, size_t n_topics);

}  // namespace galpi
