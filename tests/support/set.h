/* A film set for one test: a script written line by line, then loaded, drawn and measured. Any
 * failure here fails the test. */
#ifndef TESTS_SUPPORT_SET_H
#define TESTS_SUPPORT_SET_H
#include "geometry/motion/movie.h"
#include "render/renderer.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

enum { SET_SCRIPT_CAPACITY = 1 << 18 };

/* The way that a quad's front faces. */
enum facing {
    FACING_X,
    FACING_MINUS_X,
    FACING_Y,
    FACING_MINUS_Y,
    FACING_Z,
    FACING_MINUS_Z,
    FACING_COUNT
};

struct set {
    struct scratch scratch;
    char script[SET_SCRIPT_CAPACITY];
    size_t length;
    int quad_count;
    struct renderer_options options;
    struct messages messages;
    struct movie *movie;
    struct renderer *renderer;
    struct image *image;
};

/* Forgets the script and all that was made from it, and starts another. */
void set_begin(struct set *set, int frame_count);
/* Adds lines to the script. */
__attribute__((format(printf, 2, 3))) void set_add(struct set *set, const char *format, ...);
/* `look` is more lines for the object. `size` is along the scene's axes; the facing one is ignored.
 */
void set_add_quad(struct set *set, enum facing facing, vec3 center, vec3 size, const char *look);
/* The walls of a box, facing in. A NULL look leaves that wall out. */
void set_add_walls(struct set *set, vec3 center, vec3 size, const char *const looks[FACING_COUNT]);
void set_add_room(struct set *set, vec3 center, vec3 size, const char *look);
void set_add_camera(struct set *set, vec3 position, vec3 target, double lens_degrees);

/* These load the script if need be. */
const struct movie *set_movie(struct set *set);
/* Valid until the next call. */
const struct image *set_draw(struct set *set, uint32_t frame, uint32_t width, uint32_t height);
vec3 set_probe(struct set *set, vec3 position, vec3 normal);
/* So that the next frame is drawn from nothing. */
void set_forget_renderer(struct set *set);

/* The least and greatest channel, and the mean colour, of a rectangle of pixels. NaN fails. */
struct range {
    float least, most;
    vec3 mean;
};

struct range image_range(const struct image *image, uint32_t left, uint32_t top, uint32_t width,
                         uint32_t height);
struct range image_whole_range(const struct image *image);

#define assert_within(actual, expected, fraction)                                                  \
    assert_near(actual, expected, (fraction) * (expected))
#define assert_all_within(range, expected, fraction)                                               \
    (assert_within((range).least, expected, fraction),                                             \
     assert_within((range).most, expected, fraction))

/* cmocka fixtures: the test's state is a struct set, begun with one frame. */
int set_setup(void **state);
int set_teardown(void **state);
#define SET_TEST(test) cmocka_unit_test_setup_teardown(test, set_setup, set_teardown)
#endif
