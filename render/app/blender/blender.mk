# The exporter, as a part of the program, and the add-on. The Makefile includes this.
BRIDGE := render/app/blender
EXPORTER_FILES := $(BRIDGE)/export.py $(call find,$(BRIDGE)/exporter,*.py)
ADDON_FILES := $(wildcard $(BRIDGE)/addon/*.py)
ADDON := $(BUILD)/patchlight-blender.zip
COMMA := ,

all: $(ADDON)

# The folders are prerequisites too, for when a file is removed.
$(BUILD)/exporter_files.c: $(EXPORTER_FILES) $(BRIDGE)/exporter $(BRIDGE)/blender.mk
	@mkdir -p $(@D)
	@{ echo '#include "$(BRIDGE)/scripts.h"'; \
	echo "const char exporter_checksum[] = \"$$(cat $(EXPORTER_FILES) | cksum)\";"; \
	echo 'const struct embedded_file exporter_files[] = {'; \
	for file in $(EXPORTER_FILES); do \
		echo "{\"$${file#$(BRIDGE)/}\", (const unsigned char[]){"; \
		od -An -v -tu1 $$file | sed 's/[0-9][0-9]*/&,/g'; \
		echo "0}, $$(wc -c <$$file)},"; done; \
	echo '{0}};'; } >$@

$(ADDON): $(ADDON_FILES) $(EXPORTER_FILES) $(BRIDGE)/addon $(BRIDGE)/exporter $(MAIN_SOURCE)
	@rm -rf $@ $(BUILD)/addon
	@mkdir -p $(BUILD)/addon/patchlight/exporter
	@cp $(ADDON_FILES) $(BUILD)/addon/patchlight
	@cp $(filter-out %/export.py,$(EXPORTER_FILES)) $(BUILD)/addon/patchlight/exporter
	@sed -i 's/"version": (),/"version": ($(subst .,$(COMMA) ,$(VERSION))),/' $(BUILD)/addon/patchlight/__init__.py
	cd $(BUILD)/addon && zip -qrX ../$(@F) patchlight
