// Finds Trilinos' own definitions, and stops the program at its start unless ours have taken their
// place.
#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <Trilinos_version.h>
#include <Tpetra_Version.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <typeinfo>

#include "interop/tpetra_override/override.hpp"
#include "reprosparse/tpetra_override.hpp"

namespace reprosparse::tpetra_override {
namespace {

/// The releases whose source was read for every call that adds numbers.
constexpr int known_releases[] = {160100};

[[noreturn]] void stop(const std::string& reason) {
  std::fputs(("ReproSparse::TpetraOverride cannot run: " + reason + "\n").c_str(), stderr);
  std::_Exit(EXIT_FAILURE);
}

std::string signature_of(const char* symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

/// Such as "Tpetra::CrsMatrix::apply".
std::string plain_name(const char* symbol) {
  const std::string whole = signature_of(symbol);
  std::string name;
  int depth = 0;
  for (auto at = whole.begin(); at != whole.end() && (*at != '(' || depth > 0); ++at) {
    depth += *at == '<' ? 1 : 0;
    name.append(depth == 0 ? 1 : 0, *at);
    depth -= *at == '>' ? 1 : 0;
  }
  // A function template's name comes after the type of its result.
  return name.substr(name.rfind(' ') + 1);
}

const link_map* library_of(const void* address) {
  Dl_info info{};
  link_map* library = nullptr;
  dladdr1(address, &info, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP);
  return library;
}

const link_map* this_library() { return library_of(&known_releases); }

/// The symbols of our overrides, by name. Only explicit specialisations are not weak.
const std::multimap<std::string, const char*>& overrides() {
  static const auto* const found = [] {
    const auto table = [](ElfW(Sxword) tag) {
      const ElfW(Dyn)* entry = this_library()->l_ld;
      while (entry->d_tag != tag) {
        ++entry;
      }
      return entry->d_un.d_ptr;
    };
    const auto* const symbols = reinterpret_cast<const ElfW(Sym)*>(table(DT_SYMTAB));
    const auto* const text = reinterpret_cast<const char*>(table(DT_STRTAB));
    auto* const names = new std::multimap<std::string, const char*>;
    std::for_each(
        symbols, symbols + reinterpret_cast<const Elf_Symndx*>(table(DT_HASH))[1],
        [&](const ElfW(Sym) & symbol) {
          if (symbol.st_info == ELF64_ST_INFO(STB_GLOBAL, STT_FUNC) &&
              symbol.st_shndx != SHN_UNDEF) {
            std::string name = plain_name(text + symbol.st_name);
            if (name.find("::") != std::string::npos && name.rfind("reprosparse", 0) != 0) {
              names->emplace(std::move(name), text + symbol.st_name);
            }
          }
        });
    return names;
  }();
  return *found;
}

void require_known_trilinos() {
  const std::string loaded = Tpetra::version();
  if (loaded.find(" " TRILINOS_VERSION_STRING) == std::string::npos) {
    stop("it was built for Trilinos " TRILINOS_VERSION_STRING ", but the program has " + loaded +
         ". Build it against the program's Trilinos.");
  }
  if (std::count(std::begin(known_releases), std::end(known_releases),
                 TRILINOS_MAJOR_MINOR_VERSION) == 0) {
    stop("it does not know Trilinos " TRILINOS_VERSION_STRING
         ", which may add numbers in places that it does not reach.");
  }
}

/// A template that Trilinos leaves to its callers. uncovered.cpp reports any call of their copies.
bool may_be_compiled_in(const std::string& name) { return name == "Tpetra::Details::residual"; }

void require_binding() {
  for (const auto& [name, symbol] : overrides()) {
    if (const link_map* first = library_of(dlsym(RTLD_DEFAULT, symbol));
        first != this_library() && !may_be_compiled_in(name)) {
      stop(name + " comes from " +
           (first == nullptr || *first->l_name == '\0' ? "the program itself" : first->l_name) +
           ". Link the override before Trilinos, or preload it.");
    }
    if (dlsym(RTLD_NEXT, symbol) == nullptr && !may_be_compiled_in(name)) {
      stop("Trilinos has no prebuilt " + name + " for double and its default types.");
    }
  }
  // Under -Bsymbolic, Tpetra's table of virtual functions keeps its own.
  auto* const* const table =
      static_cast<void**>(dlsym(RTLD_NEXT, (std::string("_ZTV") + typeid(Crs).name()).c_str()));
  Dl_info info{};
  const ElfW(Sym)* symbol = nullptr;
  if (dladdr1(table, &info, reinterpret_cast<void**>(const_cast<ElfW(Sym)**>(&symbol)),
              RTLD_DL_SYMENT) == 0 ||
      std::count(table, std::next(table, static_cast<long>(symbol->st_size / sizeof(void*))),
                 find_original("Tpetra::CrsMatrix::apply")) > 0) {
    stop("Trilinos binds its calls to its own definitions, as under -Bsymbolic.");
  }
}

void report() {
  ledger().report("in place of Trilinos");
  if (ledger().taken().empty() && ledger().bypassed().empty()) {
    std::fputs(
        "ReproSparse warning: no call reached TpetraOverride. It cannot reach a Trilinos that is "
        "linked statically, or other types than double and Tpetra's defaults.\n",
        stderr);
  }
}

[[gnu::constructor]] void start() {
  require_known_trilinos();
  require_binding();
  std::atexit(report);
}

}  // namespace

/// Never destroyed, since an application's static objects may make calls as they go.
impl::Ledger& ledger() {
  static auto* const only = new impl::Ledger(
      " is left to Trilinos, so its bits may depend on the partition. ReproSparse does not cover "
      "the call, or not with these options");
  return *only;
}

Calls taken_calls() { return ledger().taken(); }
Calls bypassed_calls() { return ledger().bypassed(); }
void reset_counters() { ledger().reset(); }

int& Stock::depth() {
  thread_local int open = 0;
  return open;
}

void* find_original(const char* name, const char* part) {
  for (auto [at, end] = overrides().equal_range(name); at != end; ++at) {
    if (signature_of(at->second).find(part) != std::string::npos) {
      return dlsym(RTLD_NEXT, at->second);
    }
  }
  stop(std::string("it has no override of ") + name);
}

}  // namespace reprosparse::tpetra_override
