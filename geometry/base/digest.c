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

struct digester *digester_create(void) {
    XXH3_state_t *state = XXH3_createState();
    if (state)
        (void)XXH3_128bits_reset(state);
    return (struct digester *)state;
}

void digester_add(struct digester *digester, const void *bytes, size_t size) {
    (void)XXH3_128bits_update((XXH3_state_t *)digester, bytes, size);
}

struct digest digester_result(const struct digester *digester) {
    return spell(XXH3_128bits_digest((const XXH3_state_t *)digester));
}

void digester_destroy(struct digester *digester) {
    (void)XXH3_freeState((XXH3_state_t *)digester);
}

static bool digest_rest(int descriptor, struct digest *digest) {
    struct digester *digester = digester_create();
    if (!digester)
        return false;
    char block[BLOCK_SIZE];
    ssize_t count = 0;
    while ((count = read(descriptor, block, sizeof block)) > 0)
        digester_add(digester, block, (size_t)count);
    *digest = digester_result(digester);
    digester_destroy(digester);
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
