#include "galpi/limits.hpp"

#include <iomanip>
#include <sstream>
#include <stdexcept>

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace galpi {
namespace {

double physical_memory() {
#ifdef _WIN32
  MEMORYSTATUSEX status{sizeof status};
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
#else
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
#endif
}

}  // namespace

void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

void require_between(const char* name, double value, double least, double most) {
  if (value >= least && value <= most) return;
  std::ostringstream message;
  message << std::setprecision(12) << name << " must be between " << least << " and " << most
          << ", not " << value;
  throw std::invalid_argument(message.str());
}

void require_prior(const char* name, double value) {
  require_between(name, value, kMinPrior, kMaxPrior);
}

void require_memory(const char* what, double bytes) {
  static const double available = physical_memory();
  if (bytes <= available) return;
  std::ostringstream message;
  message << std::fixed << std::setprecision(1) << what << " would need " << bytes / 1e9
          << " GB, and this machine has " << available / 1e9
          << " GB. Use fewer topics, documents or words.";
  throw NotEnoughMemory(message.str());
}

}  // namespace galpi
