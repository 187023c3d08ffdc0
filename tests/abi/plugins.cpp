// A host that opens plugins, each built on a BLAS of its own. The argument is their directory.
#include <dlfcn.h>
#include <unistd.h>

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

void check_odd_plugin(const std::string &name) {
    void *const handle = dlopen((argument() + ("/lib" + name + ".so")).c_str(), RTLD_NOW | RTLD_LOCAL);
    REQUIRE(handle && reinterpret_cast<int (*)()>(dlsym(handle, "check"))());
}

}  // namespace

SCENARIO(first_call_while_a_constructor_waits) {
    alarm(60);
    check_odd_plugin("calls_from_a_constructors_thread");
}

SCENARIO(a_plugins_handler_is_not_hidden) { check_odd_plugin("has_a_handler"); }

SCENARIO(only_cblas_after_wide) {
    Plugin wide("wide");
    check_odd_plugin("has_only_cblas");
}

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
