// Policies that a key chooses by name. A file adds one to its interface's list with
//
//   const Replacement::Named<Mine> kMine("mine");
//
// and is either put in policies/, or given to `warpglass run --plugin`.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

#include "base/support/errors.h"

namespace warpglass::memory {

struct NamedPolicy {
  std::string interface, name;
  void (*make)();  // of the type that the interface knows
};

// Those of every interface. A plug-in has a list of its own, which is taken over when it is loaded.
extern "C" inline std::vector<NamedPolicy>* warpglass_policies() {
  static std::vector<NamedPolicy> policies;
  return &policies;
}

// The base of an interface. `Choice` is a place in names(), which starts with
// Interface::kFirstNames. A policy is constructed from `Arguments`, or from nothing.
template <typename Interface, typename Choice, typename... Arguments>
class Policy {
 public:
  virtual ~Policy() = default;

  template <typename Implementation>
  struct Named {
    explicit Named(const std::string& name) {
      const Make make = []([[maybe_unused]] Arguments... arguments) -> std::unique_ptr<Interface> {
        if constexpr (std::is_default_constructible_v<Implementation>) {
          return std::make_unique<Implementation>();
        } else {
          return std::make_unique<Implementation>(arguments...);
        }
      };
      // Through a pointer, so that the function is kept for dlsym to find.
      const volatile auto list = &warpglass_policies;
      list()->push_back({typeid(Interface).name(), name, reinterpret_cast<void (*)()>(make)});
    }
  };

  static std::vector<std::string> names() {
    std::vector<std::string> all(Interface::kFirstNames.begin(), Interface::kFirstNames.end());
    for (const NamedPolicy& policy : *warpglass_policies()) {
      if (policy.interface != typeid(Interface).name()) continue;
      if (&find(policy.name) != &policy) {
        throw InputError("two policies are named {}; give yours another name", policy.name);
      }
      if (std::ranges::find(all, policy.name) == all.end()) all.push_back(policy.name);
    }
    return all;
  }

  static std::unique_ptr<Interface> create(Choice choice, Arguments... arguments) {
    const NamedPolicy& policy = find(names()[static_cast<std::size_t>(choice)]);
    return reinterpret_cast<Make>(policy.make)(arguments...);
  }

 private:
  using Make = std::unique_ptr<Interface> (*)(Arguments...);

  static const NamedPolicy& find(std::string_view name) {
    for (const NamedPolicy& policy : *warpglass_policies()) {
      if (policy.name == name && policy.interface == typeid(Interface).name()) return policy;
    }
    throw InputError("no file defines the policy {}", name);
  }
};

}  // namespace warpglass::memory
