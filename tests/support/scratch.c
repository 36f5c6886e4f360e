#include "tests/support/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "geometry/base/array.h"
#include "tests/support/check.h"

enum { OPEN_FOLDER_LIMIT = 16 };

static char *lend(struct scratch *scratch, char *text) {
    assert_non_null(text);
    assert_true(ARRAY_RESERVE(scratch->loans, scratch->loan_capacity, scratch->loan_count + 1));
    scratch->loans[scratch->loan_count++] = text;
    return text;
}

static char *lend_path(struct scratch *scratch, const char *name) {
    char *path = NULL;
    assert_true(asprintf(&path, "%s/%s", scratch->folder, name) > 0);
    return lend(scratch, path);
}

void scratch_open(struct scratch *scratch) {
    const char *parent = getenv("TMPDIR");
    *scratch = (struct scratch){0};
    (void)snprintf(scratch->folder, sizeof scratch->folder, "%s/patchlight-test-XXXXXX",
                   parent && *parent ? parent : P_tmpdir);
    assert_non_null(mkdtemp(scratch->folder));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void scratch_close(struct scratch *scratch) {
    for (size_t index = 0; index < scratch->loan_count; index++)
        free(scratch->loans[index]);
    free(scratch->loans);
    int failure = nftw(scratch->folder, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
    *scratch = (struct scratch){0};
    assert_int_equal(failure, 0);
}

const char *scratch_path(struct scratch *scratch, const char *name) {
    return lend_path(scratch, name);
}

const char *scratch_write(struct scratch *scratch, const char *name, const char *text) {
    return scratch_write_bytes(scratch, name, text, strlen(text));
}

const char *scratch_write_bytes(struct scratch *scratch, const char *name, const void *bytes,
                                size_t size) {
    char *path = lend_path(scratch, name);
    for (char *slash = path + strlen(scratch->folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        assert_true(mkdir(path, S_IRWXU) == 0 || errno == EEXIST);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_true(size == 0 || fwrite(bytes, size, 1, file) == 1);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_read(struct scratch *scratch, const char *name, size_t *size) {
    FILE *file = fopen(lend_path(scratch, name), "rb");
    assert_non_null(file);
    struct stat status;
    assert_int_equal(fstat(fileno(file), &status), 0);
    size_t length = (size_t)status.st_size;
    char *bytes = lend(scratch, calloc(length + 1, 1));
    assert_int_equal(fread(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    if (size)
        *size = length;
    return bytes;
}

static int is_own_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

const char *scratch_list(struct scratch *scratch, const char *name) {
    struct dirent **entries = NULL;
    int count = scandir(lend_path(scratch, name), &entries, is_own_entry, alphasort);
    assert_true(count >= 0);
    char *names = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&names, &size);
    assert_non_null(stream);
    for (int index = 0; index < count; index++) {
        assert_true(fprintf(stream, "%s%s", index ? " " : "", entries[index]->d_name) > 0);
        free(entries[index]);
    }
    free(entries);
    assert_int_equal(fclose(stream), 0);
    return lend(scratch, names);
}

int scratch_setup(void **state) {
    *state = malloc(sizeof(struct scratch));
    assert_non_null(*state);
    scratch_open(*state);
    return 0;
}

int scratch_teardown(void **state) {
    scratch_close(*state);
    free(*state);
    return 0;
}
