#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "counts/table.hpp"

namespace galpi {

/// How a document's items, words or sentences, divide among frozen topics under Dirichlet shares,
/// by MembershipTask's passes. Item i occurs repeats[i] times, and its likelihood under each topic
/// is row rows[i] of `likelihoods`. Those rows and `alpha` are padded.
///
/// Likelihoods that depend on the shares are written by revise(the topics' weights, whether this is
/// the first call): at the start, and after passes 1, 4, 16 and so on.
Table<float> settle_memberships(const std::vector<uint32_t>& rows,
                                const std::vector<float>& repeats, const float* likelihoods,
                                const float* alpha, size_t n_topics,
                                const std::function<void(const float*, bool)>& revise = nullptr);

}  // namespace galpi
