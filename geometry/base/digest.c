#include "geometry/base/digest.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { BLOCK_SIZE = 1 << 16 };

static struct digest spell(XXH128_hash_t hash) {
    struct digest digest;
    (void)snprintf(digest.text, sizeof digest.text, "%016" PRIx64 "%016" PRIx64, hash.high64,
                   hash.low64);
    return digest;
}

struct digest digest_of_bytes(const void *bytes, size_t size) {
    return spell(XXH3_128bits(bytes, size));
}

static bool digest_rest(int descriptor, struct digest *digest) {
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        return false;
    (void)XXH3_128bits_reset(state);
    char block[BLOCK_SIZE];
    ssize_t count = 0;
    while ((count = read(descriptor, block, sizeof block)) > 0)
        (void)XXH3_128bits_update(state, block, (size_t)count);
    *digest = spell(XXH3_128bits_digest(state));
    (void)XXH3_freeState(state);
    return count == 0;
}

bool digest_of_file(const char *path, struct digest *digest) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_read = digest_rest(descriptor, digest);
    (void)close(descriptor);
    return is_read;
}
