// A host that opens plugins, each built on a BLAS of its own. The argument is their directory.
#include <dlfcn.h>

#include "scenario.hpp"

namespace {

struct Plugin {
    explicit Plugin(const std::string &convention)
        : handle(dlopen((argument() + ("/libclient_" + convention + ".so")).c_str(), RTLD_NOW | RTLD_LOCAL)) {
        REQUIRE(handle);
        require("small_calls_are_right");
    }
    ~Plugin() {
        require("small_calls_are_right");
        require("stand_in_was_displaced");
        dlclose(handle);
    }
    void require(const char *check) const { REQUIRE(reinterpret_cast<int (*)()>(dlsym(handle, check))()); }
    void *const handle;
};

}  // namespace

SCENARIO(side_by_side) { Plugin gfortran("gfortran"), hidden("hidden"), wide("wide"); }

SCENARIO(one_after_another_at_one_address) {
    for (const char *convention : {"hidden", "gfortran", "hidden", "gfortran"}) Plugin{convention};
}

SCENARIO(wide_alone) { Plugin("hidden_wide").require("huge_integers_are_right"); }

SCENARIO(narrow_after_wide) {
    Plugin wide("wide");
    wide.require("huge_integers_are_right");
    Plugin narrow("gfortran");
}
