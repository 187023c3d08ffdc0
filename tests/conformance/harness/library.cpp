#include "harness/library.hpp"

#include <dlfcn.h>
#include <stdexcept>

Library::Library(const std::string &path) : handle(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (!handle) throw std::runtime_error(dlerror());
}

void *Library::find(const std::string &name) const { return dlsym(handle, name.c_str()); }

std::vector<Symbol> Library::standard_symbols(const Routine &routine) const {
    if (routine.name.starts_with("tileblas_")) return {{routine.name, Convention::Cblas, false, find(routine.name)}};
    const bool fortran_only = routine.stem == "lsame" || routine.stem == "xerbla_array";
    const bool complex_result = routine.returns == Returns::Element && routine.precision.complex;
    std::vector<Symbol> symbols;
    for (const bool wide : {false, true}) {
        const std::string suffix = wide ? "_64" : "";
        const auto add = [&](const std::string &name, Convention convention) {
            symbols.push_back({name, convention, wide, find(name)});
        };
        if (!fortran_only) add("cblas_" + routine.name + (complex_result ? "_sub" : "") + suffix, Convention::Cblas);
        add(routine.name + suffix + "_", Convention::Fortran);
        // The standard list has scabs1sub and dcabs1sub only with the suffix.
        if (routine.returns != Returns::Nothing && !routine.is(Extension) && (wide || routine.stem != "cabs1"))
            add(routine.name + "sub" + suffix + "_", Convention::Subroutine);
    }
    return symbols;
}

Symbol Library::cuda_symbol(const Routine &routine) const {
    const std::string name =
        "tileblas_cuda_" + (routine.name.starts_with("tileblas_") ? std::string(routine.stem) : routine.name);
    return {name, Convention::Cuda, false, find(name)};
}
