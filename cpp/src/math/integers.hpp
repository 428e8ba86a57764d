#pragma once

#include <cstddef>

namespace galpi {

/// The smallest power of two that is at least `size`.
constexpr size_t power_of_two_from(size_t size) {
  size_t power = 1;
  while (power < size) power *= 2;
  return power;
}

}  // namespace galpi
