#include "tests/render/farm_checks.h"

#include <omp.h>

#include "geometry/base/array.h"
#include "render/app/farm/memory.h"

#if HAS_MPI
#define RANK(...) process_patchlight(), RENDER_QUICKLY, "--mpi", __VA_ARGS__

/* Shared memory and the loopback interface only, and no second of grace for killed ranks.
 * Open MPI's own leaks are not ours to find. */
static int set_environment(void **state) {
    (void)state;
    static const char *const variables[][2] = {{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                                               {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                                               {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                                               {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
                                               {"OMPI_MCA_plm", "isolated"},
                                               {"OMPI_MCA_pml", "ob1"},
                                               {"OMPI_MCA_osc", "sm"},
                                               {"OMPI_MCA_btl", "self,vader"},
                                               {"OMPI_MCA_oob_tcp_if_include", "lo"},
                                               {"HWLOC_COMPONENTS", "-gl,-opencl"},
                                               {"ASAN_OPTIONS", "detect_leaks=0"}};
    for (size_t index = 0; index < ARRAY_COUNT(variables); index++)
        if (setenv(variables[index][0], variables[index][1], 1) != 0)
            return -1;
    return unsetenv("OMP_NUM_THREADS");
}

static int count_in(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static long count_in_stats(struct scratch *scratch, const char *label) {
    const char *stats = strstr(scratch_read(scratch, "s.json", NULL), "\"triangles\": ");
    assert_non_null(stats);
    return strtol(strstr(stats, label) + strlen(label) + 1, NULL, 10);
}

static void three_ranks_make_the_bytes_of_one_process(void **state) {
#define LIT "a.movie", "--level=twopass", "--quality=draft"
    write_farm_movie(*state, ".");
    assert_ends(PROGRAM_RUN(*state, "render", LIT, "-o", "whole"), 0, "");
    struct program_result result =
        PROCESS_RUN(*state, "mpirun", "-n", "3", RANK(LIT, "-o", "x", "--stats", "s.json"));
    assert_ends(result, 0, "(12 of 12)");
    assert_int_equal(count_in(result.errors, " of 12)"), 12);
    assert_null(strstr(result.errors, "warning"));
    assert_same_as_whole(*state, "x");
    assert_contains(scratch_read(*state, "s.json", NULL), "\"frames\": 12");
    assert_contains(scratch_read(*state, "s.json", NULL), "\"ranks\": 3");
    assert_int_equal(count_in_stats(*state, "\"memory_cap_bytes\""),
                     memory_default_cap(memory_usable(), 3));
}

static void no_rank_writes_if_a_frame_would_replace_an_input(void **state) {
    write_farm_movie(*state, ".");
    scratch_write(*state, "sail.mtl", FARM_MATERIAL "map_Kd x/12.png\n");
    scratch_write(*state, "x/12.png", "damaged");
    struct program_result result =
        PROCESS_RUN(*state, "mpirun", "-n", "2", RANK("a.movie", "-o", "x/#.png"));
    assert_ends(result, 2, "would write over");
    assert_int_equal(count_in(result.errors, "would write over"), 1);
    assert_string_equal(scratch_list(*state, "x"), "12.png");
}

static long form_factor_count(struct scratch *scratch) {
    return count_in_stats(scratch, "\"form_factors\"");
}

#define ROOM(...)                                                                                  \
    "room.movie", "--level=twopass", "--quality=draft", "--format=pfm", "--stats=s.json",          \
        __VA_ARGS__

static void ranks_divide_the_patches_of_a_movie_with_still_light(void **state) {
    write_room_movie(*state, "");
    assert_ends(PROGRAM_RUN(*state, "render", ROOM("-o", "whole")), 0, "");
    long whole_count = form_factor_count(*state);
    assert_ends(PROCESS_RUN(*state, "mpirun", "-n", "2", RANK(ROOM("-o", "x"))), 0, "(3 of 3)");
    assert_same_as_whole(*state, "x");
    assert_in_range(form_factor_count(*state), whole_count / 2, whole_count * 6 / 10);
}

/* It lies across two plots. */
static void a_team_draws_a_region_as_one_process_does(void **state) {
#define PART(folder) ROOM("--frames=1", "--region=60,2,70,18", "-o", folder)
    write_room_movie(*state, "focus 2 0.05");
    assert_ends(PROGRAM_RUN(*state, "render", PART("whole")), 0, "");
    assert_ends(PROCESS_RUN(*state, "mpirun", "-n", "2", RANK(PART("x"))), 0, "(1 of 1)");
    assert_same_as_whole(*state, "x");
}

/* Five ranks for three frames make teams of two, two and one. The second time, they use a cache. */
static void teams_of_ranks_draw_the_bytes_of_one_process(void **state) {
    const char *const changes[] = {write_sail_sequence(*state),
                                   "object block\nkey 0 angle 0 0 0\nkey 1 angle 0 0 40",
                                   "focus 2 0.05", "object room\nmirror 0.3\nrough 0.3"};
    for (size_t index = 0; index < ARRAY_COUNT(changes); index++) {
        write_room_movie(*state, changes[index]);
        assert_ends(PROGRAM_RUN(*state, "render", ROOM("-o", "whole")), 0, "");
        for (int run = 0; run < 2; run++) {
            assert_ends(
                PROCESS_RUN(*state, "mpirun", "-n", "5", RANK(ROOM("-o", "x", "--cache", "c"))), 0,
                "(3 of 3)");
            assert_same_as_whole(*state, "x");
            assert_true(run == 0 || form_factor_count(*state) == 0);
        }
    }
}

static void an_error_that_every_rank_has_is_said_once(void **state) {
    scratch_write(*state, "a.movie", "Lost\n2\nobject sail sail.obj\n");
    struct program_result result = PROCESS_RUN(*state, "mpirun", "-n", "3", RANK("a.movie"));
    assert_ends(result, 2, "sail.obj");
    assert_int_equal(count_in(result.errors, "error: "), 1);
}

static void one_rank_that_cannot_start_ends_the_job(void **state) {
    write_farm_movie(*state, ".");
    assert_ends(PROCESS_RUN(*state, "mpirun", "-n", "1", RANK("a.movie"), ":", "-n", "1",
                            RANK("absent.movie")),
                2, "absent.movie: error: ");
}

/* The first rank's frame would take days, and the disk is full for the other's. */
static void an_error_on_one_rank_ends_a_job_in_mid_frame(void **state) {
    write_farm_movie(*state, ".");
    assert_int_equal(symlink("/dev/full", scratch_path(*state, "7.png")), 0);
    struct program_result result = PROCESS_RUN(
        *state, "mpirun", "-n", "1",
        RANK("a.movie", "-o", "#.png", "--level", "path", "--spp", "1000000", "--size", "999x999"),
        ":", "-n", "1", RANK("a.movie", "-o", "#.png"));
    assert_ends(result, 3, "7.png: error: cannot write: No space left");
}

static void ranks_that_see_other_files_are_named(void **state) {
    write_farm_movie(*state, "here");
    write_farm_movie(*state, "same");
    write_farm_movie(*state, "stale");
    scratch_write(*state, "stale/sail.mtl", "newmtl cloth\nKd 1 1 1\n");
    struct program_result result =
        PROCESS_RUN(*state, "mpirun", "-n", "1", RANK("here/a.movie", "--frames", "1"), ":", "-n",
                    "1", RANK("same/a.movie"), ":", "-n", "1", RANK("stale/a.movie"));
    assert_ends(result, 0, "warning: 1 of 3 ranks see different input files");
    assert_contains(result.errors, "on rank 2 (");
    assert_contains(result.errors, "sail.mtl differs");
}

static void ranks_bound_to_one_core_get_a_warning(void **state) {
    if (omp_get_num_procs() < 2)
        skip();
    write_farm_movie(*state, ".");
    assert_ends(PROCESS_RUN(*state, "mpirun", "-n", "2", "--use-hwthread-cpus", "--bind-to",
                            "hwthread", process_patchlight(), "render", "a.movie", "--mpi",
                            "--strict"),
                2, "2 of 2 ranks are bound to one core each");
}

static void kills_of_a_rank_at_seeded_moments_lose_nothing(void **state) {
    render_whole(*state);
    unsigned short seed[3] = {4, 5, 6};
    int broken_count = 0;
    for (int trial = 0; trial < KILL_COUNT; trial++) {
        char folder[] = {(char)('A' + trial), '\0'};
        struct process job = PROCESS_START(*state, "mpirun", "-n", "2", "sh", "-c",
                                           "echo $$ >rank$OMPI_COMM_WORLD_RANK; exec \"$0\" \"$@\"",
                                           RANK("a.movie", "-o", folder));
        await_seeded_moment(job, folder, seed);
        long victim = strtol(scratch_read(*state, trial % 2 ? "rank1" : "rank0", NULL), NULL, 10);
        assert_true(victim > 1);
        (void)kill((pid_t)victim, SIGKILL);
        broken_count += process_wait(job).status != 0;
        char rank_count[] = {(char)('2' + trial / 7), '\0'};
        assert_ends(trial % 7
                        ? PROGRAM_RUN(*state, RENDER_QUICKLY, "a.movie", "-o", folder, "--resume")
                        : PROCESS_RUN(*state, "mpirun", "-n", rank_count,
                                      RANK("a.movie", "-o", folder, "--resume")),
                    0, "keeping");
        assert_same_as_whole(*state, folder);
    }
    assert_true(broken_count > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(no_rank_writes_if_a_frame_would_replace_an_input),
        SCRATCH_TEST(three_ranks_make_the_bytes_of_one_process),
        SCRATCH_TEST(ranks_divide_the_patches_of_a_movie_with_still_light),
        SCRATCH_TEST(a_team_draws_a_region_as_one_process_does),
        SCRATCH_TEST(teams_of_ranks_draw_the_bytes_of_one_process),
        SCRATCH_TEST(an_error_that_every_rank_has_is_said_once),
        SCRATCH_TEST(one_rank_that_cannot_start_ends_the_job),
        SCRATCH_TEST(an_error_on_one_rank_ends_a_job_in_mid_frame),
        SCRATCH_TEST(ranks_that_see_other_files_are_named),
        SCRATCH_TEST(ranks_bound_to_one_core_get_a_warning),
        SCRATCH_TEST(kills_of_a_rank_at_seeded_moments_lose_nothing),
    };
    return cmocka_run_group_tests(tests, set_environment, NULL);
}

#else
static void a_build_without_mpi_says_so(void **state) {
    write_farm_movie(*state, ".");
    assert_ends(PROGRAM_RUN(*state, RENDER_QUICKLY, "a.movie", "--mpi"), 2, "built without MPI");
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(a_build_without_mpi_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#endif
