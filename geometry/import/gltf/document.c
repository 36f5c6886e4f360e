#include "geometry/import/gltf/document.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

/* What a file may unpack to. Compressed meshes and sparse morph targets reach about 50 times their
 * size; a file that asks for more than this has a wrong count, or is made to do harm. */
enum { ALLOWED_MIB = 256, ALLOWED_PER_INPUT_BYTE = 128 };
enum { PATH_CAPACITY = 256 };
#define LARGEST_SIZE 0x1p48

static size_t add_step(char *path, size_t length, const char *key, size_t index) {
    int added =
        key ? snprintf(path + length, PATH_CAPACITY - length, "%s%.60s", length ? "." : "", key)
            : snprintf(path + length, PATH_CAPACITY - length, "[%zu]", index);
    return length + (size_t)added < PATH_CAPACITY ? length + (size_t)added : PATH_CAPACITY - 1;
}

/* A value does not know its place, so it is searched for, which only a fault has to pay for. */
static bool find_path(const json_t *within, const json_t *wanted, char *path, size_t length) {
    if (within == wanted)
        return true;
    for (size_t index = 0; index < json_array_size(within); index++) {
        const json_t *item = json_array_get(within, index);
        if ((item == wanted || json_is_object(item) || json_is_array(item)) &&
            find_path(item, wanted, path, add_step(path, length, NULL, index)))
            return true;
    }
    json_t *object = (json_t *)within;
    for (void *member = json_object_iter(object); member;
         member = json_object_iter_next(object, member))
        if (find_path(json_object_iter_value(member), wanted, path,
                      add_step(path, length, json_object_iter_key(member), 0)))
            return true;
    path[length] = '\0';
    return false;
}

static void describe_place(const struct gltf *gltf, const json_t *object, const char *key,
                           char path[PATH_CAPACITY]) {
    *path = '\0';
    if (!find_path(gltf->root, object, path, 0))
        *path = '\0';
    if (key)
        (void)add_step(path, strlen(path), key, 0);
}

/* A message is one line, whatever the file's strings hold. */
static void blank_controls(char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            *text = ' ';
}

void gltf_report(struct gltf *gltf, const json_t *object, const char *key, const char *format,
                 ...) {
    if (gltf->has_failed)
        return;
    char path[PATH_CAPACITY], cause[ERROR_CAUSE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    describe_place(gltf, object, key, path);
    gltf->has_failed = true;
    (void)READER_FAIL(gltf->reader, "%s%s%s", path, *path ? ": " : "", cause);
    blank_controls(gltf->reader->err->cause);
}

void gltf_warn(struct gltf *gltf, const json_t *object, const char *key, const char *format, ...) {
    char path[PATH_CAPACITY], text[ERROR_CAUSE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    blank_controls(text);
    bool is_wanted = !gltf->has_failed && gltf->warning_count < GLTF_MOST_WARNINGS;
    for (size_t index = 0; is_wanted && index < gltf->warning_count; index++)
        is_wanted = strcmp(gltf->warnings[index], text) != 0;
    char *kept = is_wanted ? gltf_borrow(gltf, object, strlen(text) + 1, 1) : NULL;
    if (!kept)
        return;
    gltf->warnings[gltf->warning_count++] = memcpy(kept, text, strlen(text) + 1);
    describe_place(gltf, object, key, path);
    blank_controls(path);
    messages_add(gltf->reader->messages, MESSAGE_WARNING, gltf->reader->text.place, "%s: %s", path,
                 text);
}

bool gltf_check_memory(struct gltf *gltf, bool has_memory) {
    if (!has_memory && !gltf->has_failed)
        (void)error_out_of_memory(gltf->reader->err);
    gltf->has_failed |= !has_memory;
    return has_memory;
}

bool gltf_charge(struct gltf *gltf, const json_t *object, size_t count, size_t item_size) {
    size_t limit = ((size_t)ALLOWED_MIB << 20) + ALLOWED_PER_INPUT_BYTE * gltf->input_size;
    if (gltf->has_failed)
        return false;
    if (item_size > 0 && count > (limit - gltf->taken_size) / item_size)
        return GLTF_FAIL(gltf, object, NULL,
                         "the file unpacks to more than the limit of %d MiB and %d times its size",
                         ALLOWED_MIB, ALLOWED_PER_INPUT_BYTE);
    gltf->taken_size += count * item_size;
    return true;
}

void *gltf_allocate(struct gltf *gltf, const json_t *object, size_t count, size_t item_size) {
    if (!gltf_charge(gltf, object, count, item_size))
        return NULL;
    void *items = array_create(count, item_size);
    (void)gltf_check_memory(gltf, items);
    return items;
}

static void *hand_to(struct gltf *gltf, struct blocks *owner, void *items) {
    return items && gltf_check_memory(gltf, blocks_add(owner, items)) ? items : NULL;
}

void *gltf_borrow(struct gltf *gltf, const json_t *object, size_t count, size_t item_size) {
    return hand_to(gltf, &gltf->scratch, gltf_allocate(gltf, object, count, item_size));
}

void *gltf_keep(struct gltf *gltf, const json_t *object, size_t count, size_t item_size) {
    return hand_to(gltf, &gltf->asset->blocks, gltf_allocate(gltf, object, count, item_size));
}

/* Some exporters write null for what they lack. */
static const json_t *member_of(const struct gltf *gltf, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return gltf->has_failed || json_is_null(value) ? NULL : value;
}

bool gltf_require(struct gltf *gltf, const json_t *object, const char *key) {
    return member_of(gltf, object, key) || GLTF_FAIL(gltf, object, key, "this must be given");
}

static const json_t *member_of_type(struct gltf *gltf, const json_t *object, const char *key,
                                    json_type type, const char *expected) {
    const json_t *value = member_of(gltf, object, key);
    if (!value || json_typeof(value) == type)
        return value;
    gltf_report(gltf, object, key, "expected %s", expected);
    return NULL;
}

const json_t *gltf_object(struct gltf *gltf, const json_t *object, const char *key) {
    return member_of_type(gltf, object, key, JSON_OBJECT, "an object");
}

const json_t *gltf_array(struct gltf *gltf, const json_t *object, const char *key) {
    return member_of_type(gltf, object, key, JSON_ARRAY, "an array");
}

const json_t *gltf_extension(struct gltf *gltf, const json_t *object, const char *name) {
    return gltf_object(gltf, gltf_object(gltf, object, "extensions"), name);
}

const json_t *gltf_list(struct gltf *gltf, const json_t *object, const char *key) {
    const json_t *list = gltf_array(gltf, object, key);
    for (size_t index = 0; index < json_array_size(list); index++)
        if (!json_is_object(json_array_get(list, index))) {
            gltf_report(gltf, object, key, "item %zu is not an object", index);
            return NULL;
        }
    return list;
}

const char *gltf_string(struct gltf *gltf, const json_t *object, const char *key,
                        const char *usual) {
    const json_t *value = member_of_type(gltf, object, key, JSON_STRING, "a string");
    return value ? json_string_value(value) : usual;
}

bool gltf_flag(struct gltf *gltf, const json_t *object, const char *key, bool usual) {
    const json_t *value = member_of(gltf, object, key);
    if (value && !json_is_boolean(value))
        gltf_report(gltf, object, key, "expected true or false");
    return json_is_boolean(value) ? json_is_true(value) : usual;
}

double gltf_number(struct gltf *gltf, const json_t *object, const char *key, double usual) {
    const json_t *value = member_of_type(gltf, object, key, JSON_REAL, "a number");
    return value ? json_real_value(value) : usual;
}

bool gltf_numbers(struct gltf *gltf, const json_t *object, const char *key, size_t count,
                  double *values) {
    const json_t *array = gltf_array(gltf, object, key);
    if (!array)
        return false;
    bool is_right = json_array_size(array) == count;
    for (size_t index = 0; is_right && index < count; index++)
        is_right = json_is_real(json_array_get(array, index));
    for (size_t index = 0; is_right && index < count; index++)
        values[index] = json_real_value(json_array_get(array, index));
    return is_right || GLTF_FAIL(gltf, object, key, "expected an array of %zu numbers", count);
}

static bool is_size(const json_t *value) {
    double number = json_real_value(value);
    return json_is_real(value) && number >= 0 && number <= LARGEST_SIZE && number == floor(number);
}

size_t gltf_size(struct gltf *gltf, const json_t *object, const char *key) {
    const json_t *value = member_of(gltf, object, key);
    if (value && !is_size(value))
        gltf_report(gltf, object, key, "expected a whole number from 0 to %.0f", LARGEST_SIZE);
    return is_size(value) ? (size_t)json_real_value(value) : 0;
}

size_t gltf_choice(struct gltf *gltf, const json_t *object, const char *key,
                   const char *const *names, size_t count) {
    const char *name = gltf_string(gltf, object, key, names[0]);
    for (size_t index = 0; index < count; index++)
        if (strcmp(name, names[index]) == 0)
            return index;
    gltf_report(gltf, object, key, "expected a word such as \"%s\", but found \"%.60s\"", names[0],
                name);
    return 0;
}

const json_t *gltf_all(const struct gltf *gltf, const char *list) {
    const json_t *holder = gltf->root;
    if (strcmp(list, "lights") == 0)
        holder = json_object_get(json_object_get(holder, "extensions"), GLTF_LAMPS);
    return json_object_get(holder, list);
}

const json_t *gltf_item(const struct gltf *gltf, const char *list, size_t index) {
    return json_array_get(gltf_all(gltf, list), index);
}

static uint32_t as_index(struct gltf *gltf, const json_t *value, const json_t *holder,
                         const char *key, const char *list) {
    size_t count = json_array_size(gltf_all(gltf, list));
    if (!value || gltf->has_failed)
        return ASSET_NONE;
    if (!is_size(value))
        gltf_report(gltf, holder, key, "expected an index into %s, from 0", list);
    else if (json_real_value(value) >= (double)count)
        gltf_report(gltf, holder, key, "the index %.0f is out of range, as \"%s\" has %zu item%s",
                    json_real_value(value), list, count, count == 1 ? "" : "s");
    return gltf->has_failed ? ASSET_NONE : (uint32_t)json_real_value(value);
}

uint32_t gltf_index(struct gltf *gltf, const json_t *object, const char *key, const char *list) {
    return as_index(gltf, member_of(gltf, object, key), object, key, list);
}

uint32_t gltf_index_at(struct gltf *gltf, const json_t *array, size_t place, const char *list) {
    const json_t *value = json_array_get(array, place);
    return as_index(gltf, value, json_is_real(value) ? value : array, NULL, list);
}

uint32_t gltf_required_index(struct gltf *gltf, const json_t *object, const char *key,
                             const char *list) {
    return gltf_require(gltf, object, key) ? gltf_index(gltf, object, key, list) : ASSET_NONE;
}
