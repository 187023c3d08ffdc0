/* Opens a plugin privately, and runs the checks that are named after it. */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **words) {
    void *const plugin = dlopen(words[1], RTLD_NOW | RTLD_LOCAL);
    if (!plugin) return puts(dlerror()), 2;
    for (int word = 2; word < count; ++word)
        if (!((int (*)(void))dlsym(plugin, words[word]))()) return puts(words[word]), 1;
    return 0;
}
