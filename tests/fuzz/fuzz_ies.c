#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "geometry/photometry/ies.h"
#include "tests/fuzz/reader.h"

/* Either there is a cause, or the share is from 0 to 1 in every direction. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char path[64];
    int file = memfd_create("input.ies", 0);
    if (file < 0 || write(file, bytes, size) != (ssize_t)size)
        abort();
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    struct error err = {0};
    struct profile *profile = ies_read(path, NULL, &err);
    if (!profile && (err.kind != ERROR_INPUT || !*err.cause))
        abort();
    for (int cell = 0; profile && cell < 125; cell++) {
        int x = cell % 5 - 2, y = cell / 5 % 5 - 2, z = cell / 25 - 2;
        float share =
            profile_share(profile, vec3_normalize(vec3_make((float)x, (float)y, (float)z)));
        if (!(share >= 0 && share <= 1.0001f))
            abort();
    }
    free(profile);
    (void)close(file);
    return 0;
}
