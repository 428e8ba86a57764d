#pragma once

#include <vector>

// The C library's exp and log vary in the last bit from one CPU to another. These use only
// +, -, * and /, so whatever feeds a chain gives the same bits everywhere.
namespace galpi::math {

double log(double x);
double exp(double x);
double log_gamma(double x);
double digamma(double x);

/// log of x (x + 1) ... (x + n - 1).
inline double log_rising(double x, double n) { return log_gamma(x + n) - log_gamma(x); }

/// log(e^a + e^b).
double log_add(double a, double b);

std::vector<double> softmax(std::vector<double> logits);

}  // namespace galpi::math
