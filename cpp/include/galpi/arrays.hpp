#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "galpi/span.hpp"

namespace galpi {

/// Named, flat, immutable arrays: the form in which states and estimates leave and enter the
/// library. Copies share the values.
class Arrays {
 public:
  template <class T>
  using Shared = std::shared_ptr<const std::vector<T>>;
  using Values = std::variant<Shared<uint8_t>, Shared<uint16_t>, Shared<uint32_t>, Shared<int32_t>,
                              Shared<int64_t>, Shared<float>, Shared<double>>;

  template <class T>
  void put(const std::string& name, Shared<T> values) {
    entries_[name] = std::move(values);
  }

  template <class T>
  void put(const std::string& name, std::vector<T> values) {
    put(name, std::make_shared<const std::vector<T>>(std::move(values)));
  }

  void put_number(const std::string& name, double value) { put(name, std::vector<double>{value}); }

  /// The getters throw std::invalid_argument if the array is absent, or of another type or size.
  template <class T>
  const std::vector<T>& get(const std::string& name) const {
    const auto entry = entries_.find(name);
    if (entry == entries_.end() || !std::holds_alternative<Shared<T>>(entry->second)) {
      throw std::invalid_argument("the array '" + name + "' is missing or has the wrong type");
    }
    return *std::get<Shared<T>>(entry->second);
  }

  template <class T>
  const std::vector<T>& get(const std::string& name, size_t size) const {
    const std::vector<T>& values = get<T>(name);
    if (values.size() != size) {
      throw std::invalid_argument("the array '" + name + "' has the wrong size");
    }
    return values;
  }

  /// Also throws unless every value lies in [least, most], which a NaN does not.
  template <class T>
  const std::vector<T>& get(const std::string& name, size_t size, double least, double most) const {
    const std::vector<T>& values = get<T>(name, size);
    for (const T value : values) {
      if (!(static_cast<double>(value) >= least && static_cast<double>(value) <= most)) {
        throw std::invalid_argument("the array '" + name + "' holds a value out of range");
      }
    }
    return values;
  }

  double number(const std::string& name, double least, double most) const {
    return get<double>(name, 1, least, most)[0];
  }

  const std::map<std::string, Values>& entries() const { return entries_; }

 private:
  std::map<std::string, Values> entries_;
};

}  // namespace galpi
