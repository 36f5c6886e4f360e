# The exporter, as a part of the program. The Makefile includes this.
BRIDGE := render/app/blender
EXPORTER_FILES := $(BRIDGE)/export.py $(call find,$(BRIDGE)/exporter,*.py)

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
