# `make help` lists the targets and the settings.
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O3 -g
SCENES ?= scenes
FUZZ_SECONDS ?= 60
SEEDS ?= 1-1000
PYTHON ?= /usr/bin/python3
CHROMIUM ?= chromium-headless-shell
BLENDER ?= blender

MAKEFLAGS += --no-print-directory --no-builtin-rules
# One job more than there are cores, since many tests spend a while waiting for other processes.
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell expr $$(nproc) + 1)
endif

ifneq ($(word 2,$(MAKECMDGOALS)),)
# Several goals run in order, each in a make of its own, so that in `make deps test` nothing is
# detected or compiled until the packages are there.
.PHONY: $(MAKECMDGOALS) goals-in-order
$(sort $(MAKECMDGOALS)): goals-in-order
	@:
goals-in-order:
	@for goal in $(MAKECMDGOALS); do $(MAKE) "$$goal" || exit; done
else

# ---- Files

find = $(sort $(shell find $(1) -name '$(2)'))
LAYERS := geometry radiosity render
C_FILES := $(call find,$(LAYERS) tests,*.[ch])
# Thin shims over the libraries that have no C interface.
SHIM_SOURCES := $(call find,$(LAYERS) tests,*.cpp)
PYTHON_FILES := $(call find,render tests scenes,*.py)
MAIN_SOURCE := render/app/cli/main.c
TABULATE_SOURCE := geometry/material/tabulate.c
LIBRARY_SOURCES := $(filter-out $(MAIN_SOURCE) $(TABULATE_SOURCE),$(call find,$(LAYERS),*.c)) \
	$(filter-out tests/%,$(SHIM_SOURCES))

PROGRAM := $(BUILD)/patchlight
LIBRARY := $(BUILD)/libpatchlight.a
C_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter %.c,$(C_FILES)))
SHIM_OBJECTS := $(SHIM_SOURCES:%.cpp=$(BUILD)/%.o)
OBJECTS := $(C_OBJECTS) $(SHIM_OBJECTS)
LIBRARY_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(basename $(LIBRARY_SOURCES))) $(BUILD)/albedo_tables.o \
	$(BUILD)/source_checksum.o $(BUILD)/exporter_files.o
SUPPORT_OBJECTS := $(filter $(BUILD)/tests/support/%,$(OBJECTS))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(call find,tests,test_*.c))
FUZZ_READERS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_PROGRAMS := $(FUZZ_READERS:%=$(BUILD)/tests/fuzz/fuzz_%)

# ---- Flags

ifdef EMBREE_PREFIX
EMBREE_MAJOR := $(if $(wildcard $(EMBREE_PREFIX)/include/embree4/rtcore.h),4,3)
EMBREE_HOME := $(abspath $(EMBREE_PREFIX))
EMBREE_INCLUDE := -isystem $(BUILD)/include
EMBREE_LIBRARY := $(EMBREE_HOME)/lib/libembree$(EMBREE_MAJOR).so -Wl,-rpath,$(EMBREE_HOME)/lib
else
EMBREE_MAJOR := $(shell $(CC) $(CPPFLAGS) -E -include embree4/rtcore.h -x c /dev/null \
	>/dev/null 2>&1 && echo 4 || echo 3)
EMBREE_LIBRARY := -lembree$(EMBREE_MAJOR)
endif

# MPI is used if pkg-config knows the package that this names; `make MPI=` leaves it out.
MPI ?= mpi-c
MPI_LIBRARY := $(if $(MPI),$(shell pkg-config --libs $(MPI) 2>/dev/null))
MPI_FLAGS := -DHAS_MPI=$(if $(MPI_LIBRARY),1 \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(MPI))),0)

EXR_LIBRARY := $(shell pkg-config --libs OpenEXR 2>/dev/null)
EXR_INCLUDE := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I OpenEXR 2>/dev/null))

FONT ?= /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
FONT_FLAGS := -DDEFAULT_FONT='"$(FONT)"' \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I freetype2 2>/dev/null))

VERSION := $(shell sed -n 's/^.define VERSION "\(.*\)"/\1/p' $(MAIN_SOURCE))
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -fopenmp -DPATCHLIGHT_VERSION='"$(VERSION)"' \
	-DEMBREE_MAJOR=$(EMBREE_MAJOR) $(EMBREE_INCLUDE) $(MPI_FLAGS) $(FONT_FLAGS)
SHIM_LANGUAGE := -std=c++17 -I. $(EXR_INCLUDE)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion
# Loops may vectorise, but no result may change: a frame's bytes must not depend on the code path.
ARITHMETIC := -fno-math-errno -fno-trapping-math -ffp-contract=off
# AddressSanitizer finds the overruns that object-size does, which adds a quarter to the compiling.
SANITIZERS := -fsanitize=address,undefined -fno-sanitize=object-size -fno-sanitize-recover=all \
	-fno-omit-frame-pointer
COMPILE := $(CC) $(LANGUAGE) $(WARNINGS) $(ARITHMETIC) $(CPPFLAGS) $(CFLAGS)
# The C compiler's driver takes C++ too, so the two never differ in their sanitizers. Its link step
# lacks the run-time library that checks C++ types.
COMPILE_SHIM := $(CC) $(SHIM_LANGUAGE) $(WARNINGS) $(ARITHMETIC) $(CPPFLAGS) $(CFLAGS) \
	-fno-sanitize=vptr
LINK := $(CC) -fopenmp -pthread $(CFLAGS) $(LDFLAGS)
LIBRARIES := $(EMBREE_LIBRARY) -lassimp -lmeshoptimizer -lpng -ldeflate -lstb -ljansson \
	-lwebp -ldraco -lnettle -lexpat -llz4 -llzma -lfreetype -lxxhash -lmurmurhash \
	$(EXR_LIBRARY) $(MPI_LIBRARY) -lstdc++ -lm $(LDLIBS)

# ---- Building

.DELETE_ON_ERROR:
.PHONY: all objects demo test test-install test-clone test-browser test-addon test-blender test-network test-slurm check checks update-references sanitize \
	test-export sanitize-threads fuzz fuzzers audit bench lint lint-source lint-format lint-includes lint-warnings \
	lint-without-mpi lint-python format deps deps-check deps-lint deps-bench deps-slurm clean help always embree-headers

all: $(PROGRAM) ## Build build/patchlight, and the add-on build/patchlight-blender.zip

objects: $(OBJECTS)

$(PROGRAM): $(MAIN_SOURCE:%.c=$(BUILD)/%.o) $(LIBRARY)
	$(LINK) -o $@ $^ $(LIBRARIES)

$(LIBRARY): $(LIBRARY_OBJECTS) $(BUILD)/sources.txt
	@rm -f $@
	@$(AR) qcs $@ $(LIBRARY_OBJECTS)

$(C_OBJECTS): $(BUILD)/%.o: %.c $(BUILD)/flags.txt | embree-headers
	@mkdir -p $(@D)
	$(if $(VERBOSE),,@echo 'compile $<';) $(COMPILE) -MMD -MP -c -o $@ $<

# Under the sanitizers, optimising the code that casts no rays takes longer than it saves.
COLD_FOLDERS := tests geometry/import geometry/script geometry/check render/app
$(foreach folder,$(COLD_FOLDERS),$(BUILD)/$(folder)/%.o): COMPILE += $(COLD_CFLAGS)
$(SHIM_OBJECTS): COMPILE_SHIM += $(COLD_CFLAGS)

$(SHIM_OBJECTS): $(BUILD)/%.o: %.cpp $(BUILD)/flags.txt
	@mkdir -p $(@D)
	$(if $(VERBOSE),,@echo 'compile $<';) $(COMPILE_SHIM) -MMD -MP -c -o $@ $<

# The tables are data, so the program that prints them needs none of this build's sanitizers.
$(BUILD)/albedo_tables.c: $(TABULATE_SOURCE) $(TABULATE_SOURCE:%.c=$(BUILD)/%.o)
	@$(CC) -std=c11 -I. -O2 $(ARITHMETIC) -o $(BUILD)/tabulate $< -lm
	@$(BUILD)/tabulate >$@

# So that --resume never mixes the frames of two programs that bear one version.
$(BUILD)/source_checksum.c: $(filter-out tests/%,$(C_FILES) $(SHIM_SOURCES)) $(BUILD)/sources.txt
	@echo "const char source_checksum[] = \"$$(cat $(filter-out %.txt,$^) | cksum)\";" >$@

$(BUILD)/albedo_tables.o $(BUILD)/source_checksum.o $(BUILD)/exporter_files.o: %.o: %.c
	@$(COMPILE) -c -o $@ $<

$(TEST_PROGRAMS): %: %.o $(SUPPORT_OBJECTS) $(LIBRARY)
	$(if $(VERBOSE),,@echo 'link $@';) $(LINK) $(TEST_LDFLAGS) -o $@ $(filter %.o,$^) $(LIBRARY) \
		-lcmocka $(LIBRARIES)

$(FUZZ_PROGRAMS): %: %.o $(BUILD)/tests/fuzz/reader.o $(SUPPORT_OBJECTS) $(LIBRARY)
	$(LINK) -fsanitize=fuzzer -o $@ $^ -lcmocka $(LIBRARIES)

# Rewritten only when their text changes, so that other flags or a removed source cause a rebuild.
$(BUILD)/flags.txt: export TEXT := $(COMPILE) $(COLD_CFLAGS) $(LINK) $(LIBRARIES)
$(BUILD)/sources.txt: export TEXT := $(LIBRARY_SOURCES)
$(BUILD)/flags.txt $(BUILD)/sources.txt: always
	@mkdir -p $(@D)
	@echo "$$TEXT" | cmp -s - $@ || echo "$$TEXT" >$@

# Only Embree's own headers are shown to the compiler: the prefix may hold others, such as iconv.h,
# that would hide the system's.
embree-headers:
ifdef EMBREE_PREFIX
	@mkdir -p $(BUILD)/include
	@ln -sf $(EMBREE_HOME)/include/embree$(EMBREE_MAJOR) $(BUILD)/include/
endif

-include $(OBJECTS:.o=.d)

# ---- Running

demo: $(PROGRAM) ## Render a short movie into out/demo/
	$(PROGRAM) render scenes/demo/demo.movie -o out/demo

# Test programs run side by side, so their idle threads must sleep rather than spin. Each one's
# output is shown only if it fails or hangs, and the rest still run.
TEST_RUNS := $(TEST_PROGRAMS:%=%.log)
test test-network test-slurm update-references $(TEST_RUNS): export PATCHLIGHT := $(abspath $(PROGRAM))
$(TEST_RUNS): %.log: % $(PROGRAM) always
	@rm -f $*.failed; \
	if OMP_WAIT_POLICY=passive timeout --foreground --verbose 600 $< >$@ 2>&1; then echo 'passed $<'; else touch $*.failed; fi

# The exporter is Python, in which the sanitizers have nothing to find.
test: $(TEST_RUNS) $(if $(findstring -fsanitize,$(CFLAGS)),,test-export) ## Run every test
	@failed=; \
	for program in $(TEST_PROGRAMS); do \
		if [ -e $$program.failed ]; then cat $$program.log; failed="$$failed $$program"; fi; done; \
	if [ -n "$$failed" ]; then echo "FAILED:$$failed"; exit 1; fi; \
	echo "All $(words $(TEST_PROGRAMS)) test programs passed."

INSTALL_TEST := BUILD='$(BUILD)' BLENDER='$(BLENDER)' PYTHON='$(PYTHON)' tests/system/install.sh
test-install: all ## Try install, uninstall and deb in a temporary folder
	@MAKE='$(MAKE)' $(INSTALL_TEST)

test-clone: ## Build, install and try a clone of the last commit, in a temporary folder
	@MAKE='$(MAKE)' $(INSTALL_TEST) clone

test-browser: $(PROGRAM) ## Try the pages of lod and compare in CHROMIUM, after deps-check
	@$(PYTHON) tests/system/browser.py $(PROGRAM) '$(CHROMIUM)'

test-export: $(PROGRAM) ## Try the exporter in BLENDER on a few small shots; a part of test
	@OMP_WAIT_POLICY=passive timeout --foreground --verbose 600 '$(BLENDER)' -b --factory-startup \
		--python-exit-code 1 --python tests/blender/quick.py -- $(PROGRAM) >$(BUILD)/test-export.log 2>&1 || \
		{ grep -v '^Fra:' $(BUILD)/test-export.log; exit 1; }
	@echo 'passed tests/blender/quick.py'

test-addon: all ## Try the add-on in BLENDER, without windows
	@$(PYTHON) tests/system/addon_runner.py $(PROGRAM) $(ADDON) '$(BLENDER)'

test-blender: $(PROGRAM) ## Compare shots from BLENDER with Cycles' pictures and times, after deps-bench
	@$(PYTHON) tests/blender/proof.py --program $(PROGRAM) --blender '$(BLENDER)' $(SHOTS)

test-network: $(PROGRAM) ## Try --mpi over TCP between two network namespaces; needs root
	@tests/system/network.sh

test-slurm: $(PROGRAM) ## Try the manual's Slurm recipes on a private cluster, after deps-slurm; needs root
	@tests/system/slurm.sh

# All in one make, so that no core waits. The tested build doubles as the check for warnings.
check: ## All that CI runs: test, test-install, test-browser, test-addon, lint, sanitize and sanitize-threads
	@$(MAKE) checks CFLAGS='-O3 -Werror' ANALYZER_STEPS=15000 TEST_LDFLAGS=-fuse-ld=lld

checks: sanitize sanitize-threads test test-browser test-addon objects lint-source
	@$(MAKE) test-install

update-references: $(PROGRAM) $(BUILD)/tests/render/test_references ## Render the tests' references again, or only CASES
	PATCHLIGHT_UPDATE_REFERENCES=1 $(BUILD)/tests/render/test_references '$(or $(CASES),*)'

sanitize: ## Run every test under AddressSanitizer and UndefinedBehaviorSanitizer
	@UBSAN_OPTIONS=print_stacktrace=1 $(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='-O2 -g1 $(SANITIZERS)' \
		COLD_CFLAGS=-O1

# Only the code that threads share without a lock is instrumented; the rest comes from the library.
THREAD_TESTS := $(addprefix $(BUILD)/threads/tests/radiosity/test_,store micropolygon_table receive)
THREAD_OBJECTS := $(patsubst %.c,$(BUILD)/threads/%.o,$(wildcard radiosity/elements/*.c) \
	radiosity/solve/hemicube.c)
-include $(THREAD_OBJECTS:.o=.d) $(THREAD_TESTS:=.d)

$(THREAD_OBJECTS) $(THREAD_TESTS:=.o): $(BUILD)/threads/%.o: %.c $(BUILD)/flags.txt | embree-headers
	@mkdir -p $(@D)
	$(if $(VERBOSE),,@echo 'compile $< for threads';) $(COMPILE) -O1 -g1 -fsanitize=thread -MMD -MP -c -o $@ $<

$(THREAD_TESTS): %: %.o $(THREAD_OBJECTS) $(SUPPORT_OBJECTS) $(LIBRARY)
	$(if $(VERBOSE),,@echo 'link $@';) $(LINK) -fsanitize=thread -o $@ $^ -lcmocka $(LIBRARIES)

# The sanitizer cannot see how the threads of OpenMP and Embree wait, so the tests start their own.
# That of GCC 12 cannot start where addresses are very random, so setarch fixes them if it may.
sanitize-threads: export OMP_NUM_THREADS := 1
sanitize-threads: export TSAN_OPTIONS := halt_on_error=1 ignore_noninstrumented_modules=1
sanitize-threads: $(THREAD_TESTS) ## Run the tests of lock-free code under ThreadSanitizer
	@fixed=$$(setarch -R echo setarch -R 2>/dev/null); for program in $^; do \
		timeout --foreground --verbose 600 $$fixed $$program >$$program.log 2>&1 || \
			{ cat $$program.log; exit 1; }; \
		echo "passed $$program"; done

fuzz: ## Run libFuzzer on each reader for FUZZ_SECONDS; inputs that fail are left in out/fuzz/
	@$(MAKE) fuzzers BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link'

# The environment is emptied, or libFuzzer would copy what OpenMP reads of it into the inputs.
.PHONY: $(FUZZ_READERS:%=fuzzer-%)
fuzzers: $(FUZZ_READERS:%=fuzzer-%)
$(FUZZ_READERS:%=fuzzer-%): fuzzer-%: $(BUILD)/tests/fuzz/fuzz_%
	@mkdir -p $(BUILD)/corpus/$* out/fuzz
	env -i PATH="$$PATH" OMP_NUM_THREADS=1 $< -max_total_time=$(FUZZ_SECONDS) -timeout=10 \
		-max_len=4096 -verbosity=0 -print_final_stats=1 \
		-artifact_prefix=out/fuzz/$*- $(BUILD)/corpus/$* tests/fuzz/seeds/$*

AUDIT := $(BUILD)/tests/audit/audit
AUDIT_OBJECTS := $(filter-out $(AUDIT).o $(TEST_PROGRAMS:=.o),$(filter $(BUILD)/tests/audit/%,$(OBJECTS)))
$(filter $(BUILD)/tests/audit/%,$(TEST_PROGRAMS)): $(AUDIT_OBJECTS)
$(AUDIT): %: %.o $(AUDIT_OBJECTS) $(LIBRARY)
	$(LINK) -o $@ $^ $(LIBRARIES)

audit: $(AUDIT) ## Judge generated scenes against the path tracer and for pops, into out/audit/
	@mkdir -p out/audit
	$(AUDIT) $(AUDIT_FLAGS) $(SEEDS)

EMBREE_CLOCK := $(BUILD)/tests/bench/embree_clock
CLOCKED := $(foreach width,4 8 16,rtcIntersect$(width) rtcOccluded$(width)) sources_update sources_add_photons \
	form_factors_update element_work_out element_survey direct_light gloss_resolve
$(EMBREE_CLOCK): %: %.o $(MAIN_SOURCE:%.c=$(BUILD)/%.o) $(LIBRARY)
	$(LINK) $(CLOCKED:%=-Wl,--wrap=%) -o $@ $^ $(LIBRARIES)

SERIAL_CLOCK := $(BUILD)/tests/bench/serial_clock
$(SERIAL_CLOCK): %: %.o $(MAIN_SOURCE:%.c=$(BUILD)/%.o) $(LIBRARY)
	$(LINK) -Wl,--wrap=GOMP_parallel,--wrap=rtcCommitScene -o $@ $^ $(LIBRARIES)

bench: $(PROGRAM) $(EMBREE_CLOCK) $(SERIAL_CLOCK) ## Measure error, time and memory on SCENES, into out/bench/
	$(PYTHON) tests/bench/bench.py --program $(PROGRAM) --scenes '$(SCENES)' $(BENCH_FLAGS)

# ---- Checking the source

# How far the static analyser follows the paths of one function. A few branching functions use up
# any allowance, and at clang's own, given here, they take most of clang-tidy's time.
ANALYZER_STEPS := 225000
TIDY_FLAGS := -Wreserved-identifier -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS)
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c,$(C_FILES)) $(SHIM_SOURCES))
.PHONY: $(TIDY_TARGETS)

lint: lint-source lint-warnings ## Check format, includes, warnings, clang-tidy and the Python

lint-source: lint-format lint-includes lint-without-mpi lint-python $(TIDY_TARGETS)

lint-without-mpi: embree-headers
	@$(COMPILE) -UHAS_MPI -DHAS_MPI=0 -Werror -fsyntax-only $(shell grep -l HAS_MPI $(C_FILES))

lint-format:
	@clang-format --dry-run --Werror $(C_FILES) $(SHIM_SOURCES)

lint-includes:
	@$(PYTHON) tests/lint/includes.py $(filter-out tests/%,$(C_FILES) $(SHIM_SOURCES))

lint-warnings:
	@$(MAKE) objects BUILD=$(BUILD)/lint CFLAGS='-O3 -Werror'

$(TIDY_TARGETS): tidy/%: embree-headers
	@echo 'clang-tidy $*'; clang-tidy --quiet $* -- \
		$(if $(filter %.cpp,$*),$(SHIM_LANGUAGE),$(LANGUAGE)) $(WARNINGS) $(CPPFLAGS) $(TIDY_FLAGS)

lint-python:
	@$(PYTHON) -m pyflakes $(PYTHON_FILES)
	@$(PYTHON) -m mypy --config-file tests/bench/mypy.ini --cache-dir $(BUILD)/mypy $(PYTHON_FILES)

format: ## Format the source in place
	@clang-format -i $(C_FILES) $(SHIM_SOURCES)

# ---- Packages and installing

APT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -q

BUILD_PACKAGES := gcc g++ libc6-dev pkg-config libembree-dev libassimp-dev libmeshoptimizer-dev \
	libpng-dev libdeflate-dev libstb-dev libopenexr-dev libjansson-dev libxxhash-dev \
	libmurmurhash-dev libopenmpi-dev \
	libwebp-dev libdraco-dev nettle-dev libexpat1-dev liblz4-dev liblzma-dev libfreetype-dev \
	fonts-dejavu-core zip
TEST_PACKAGES := libcmocka-dev openmpi-bin ffmpeg dpkg-dev groff-base iproute2 assimp-testmodels \
	blender python3-numpy
LINT_PACKAGES := clang-format clang-tidy lld libomp-dev mypy python3-pyflakes python3-numpy
# Ubuntu has browsers only as snaps. There, CHROMIUM must name one that is installed.
BROWSER_PACKAGES := $(shell grep -qs '^ID=debian' /etc/os-release && echo chromium-headless-shell)

deps: ## Install the Debian or Ubuntu packages for building and testing
deps: PACKAGES := $(BUILD_PACKAGES) $(TEST_PACKAGES)
deps-check: ## Install those for check
deps-check: PACKAGES := $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES) $(BROWSER_PACKAGES)
deps-lint: ## Install those for lint, format and fuzz
deps-lint: PACKAGES := $(LINT_PACKAGES) clang libclang-rt-dev
deps-bench: ## Install those for bench, with Blender as the peer
deps-bench: PACKAGES := python3-numpy python3-pil python3-matplotlib blender assimp-utils \
	imagemagick time
deps-slurm: ## Install those for test-slurm
deps-slurm: PACKAGES := slurm-wlm munge iproute2
deps deps-check deps-lint deps-bench deps-slurm:
	@if [ "$$(dpkg-query -W -f='$${db:Status-Status}\n' $(PACKAGES) 2>&1 | sort -u)" = installed ]; \
	then echo 'Already installed: $(PACKAGES)'; \
	else set -x; $(APT) update && $(APT) install -y --no-install-recommends $(PACKAGES); fi

include render/app/blender/blender.mk
include render/app/packaging/packaging.mk

clean: ## Remove what was built; frames in out/ stay
	rm -rf '$(BUILD)'

help: ## List the targets and the settings
	@sed -n 's/^\([a-z-]*\):.* ## /\1|/p' Makefile render/app/packaging/packaging.mk | \
		awk -F '|' '{ printf "  %-18s %s\n", $$1, $$2 }'
	@echo
	@echo 'Settings, as in `make BUILD=/tmp/clang CC=clang`:'
	@echo '  CC CFLAGS CPPFLAGS LDFLAGS LDLIBS PREFIX DESTDIR   as usual'
	@echo '  BUILD=$(BUILD)   the folder for objects and programs'
	@echo '  EMBREE_PREFIX   a folder with include/ and lib/ of Embree 3 or 4 (found: $(EMBREE_MAJOR))'
	@echo '  MPI=$(MPI)   the pkg-config name of MPI, or empty for none (found: $(if $(MPI_LIBRARY),yes,no))'
	@echo '  FONT=$(FONT)   for legends and captions'
	@echo '  MAINTAINER   the name and address in the Debian package'
	@echo '  SCENES=$(SCENES) BENCH_FLAGS   for bench; BENCH_FLAGS=--help lists its flags'
	@echo '  SEEDS=$(SEEDS) AUDIT_FLAGS   for audit; AUDIT_FLAGS=--help lists its flags'
	@echo '  FUZZ_SECONDS=$(FUZZ_SECONDS)   for each reader'
	@echo '  CHROMIUM=$(CHROMIUM)   for test-browser; Chrome serves too'
	@echo '  BLENDER=$(BLENDER)   for the tests'
	@echo '  SHOTS   for test-blender; all by default'
	@echo '  VERBOSE=1   show whole commands'

endif
