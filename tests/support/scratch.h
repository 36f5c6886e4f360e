/* A temporary folder for one test. Any failure here fails the test. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H
#include <stddef.h>

enum { SCRATCH_FOLDER_CAPACITY = 1024 };

struct scratch {
    char folder[SCRATCH_FOLDER_CAPACITY];
    char **loans; /* every path and text handed out, freed on closing */
    size_t loan_count, loan_capacity;
};

void scratch_open(struct scratch *scratch);
/* Removes the folder with all that is in it. What the functions below return is valid until then.
 */
void scratch_close(struct scratch *scratch);

/* The path of `name` in the folder, whether or not it exists. */
const char *scratch_path(struct scratch *scratch, const char *name);
/* These write a file, making any folders in `name`, and return its path. */
const char *scratch_write(struct scratch *scratch, const char *name, const char *text);
const char *scratch_write_bytes(struct scratch *scratch, const char *name, const void *bytes,
                                size_t size);
/* A file's bytes, followed by a zero byte. `size` may be NULL. */
const char *scratch_read(struct scratch *scratch, const char *name, size_t *size);
/* The names in a subfolder, hidden ones too, sorted and joined by spaces. */
const char *scratch_list(struct scratch *scratch, const char *name);

/* cmocka fixtures: the test's state is an open struct scratch. */
int scratch_setup(void **state);
int scratch_teardown(void **state);
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)
#endif
