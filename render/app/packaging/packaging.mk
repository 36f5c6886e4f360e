# Installing, and the two kinds of package. The Makefile includes this.
PACKAGING := render/app/packaging
MANUAL := $(BUILD)/patchlight.1
ROOT = $(DESTDIR)$(PREFIX)
EXAMPLES = $(ROOT)/share/patchlight
DOCUMENTS = $(ROOT)/share/doc/patchlight
ARCHIVE := $(BUILD)/patchlight-$(VERSION).tar.gz
STAGE := $(abspath $(BUILD))/deb/debian/patchlight
MAINTAINER ?= $(shell id -un) <$(shell id -un)@localhost>

.PHONY: install uninstall dist deb

# The commands and options come from --help, so that the two cannot disagree.
$(MANUAL): $(PACKAGING)/patchlight.1.in $(PACKAGING)/manual.awk $(PROGRAM)
	$(PROGRAM) --help | awk -v version='$(VERSION)' -f $(PACKAGING)/manual.awk - $< >$@

install: $(PROGRAM) $(MANUAL) $(ADDON) ## Install the program, its manual, completion, add-on and examples under DESTDIR and PREFIX
	install -D -m 755 $(PROGRAM) '$(ROOT)/bin/patchlight'
	install -D -m 644 $(MANUAL) '$(ROOT)/share/man/man1/patchlight.1'
	install -D -m 644 $(PACKAGING)/completion.bash '$(ROOT)/share/bash-completion/completions/patchlight'
	install -D -m 644 $(ADDON) '$(EXAMPLES)/$(notdir $(ADDON))'
	find scenes -type f -exec install -D -m 644 {} '$(EXAMPLES)/{}' \;
	find README.md CHANGELOG.md docs -type f -exec install -D -m 644 {} '$(DOCUMENTS)/{}' \;

uninstall: ## Remove what install put there, and nothing else
	rm -f '$(ROOT)/bin/patchlight' '$(ROOT)/share/man/man1/patchlight.1' \
		'$(ROOT)/share/bash-completion/completions/patchlight' '$(EXAMPLES)/$(notdir $(ADDON))'
	find scenes -type f -exec rm -f '$(EXAMPLES)/{}' \;
	find README.md CHANGELOG.md docs -type f -exec rm -f '$(DOCUMENTS)/{}' \;
	for folder in '$(EXAMPLES)' '$(DOCUMENTS)'; do \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; done

dist: ## Pack the last commit as build/patchlight-VERSION.tar.gz
	@mkdir -p $(BUILD)
	git archive --prefix=patchlight-$(VERSION)/ -o $(ARCHIVE) HEAD

# dpkg-shlibdeps reads the dependencies off the program, so they suit the system that built it.
deb: all ## Build a Debian package in build/
	rm -rf $(BUILD)/deb
	umask 022 && $(MAKE) install DESTDIR='$(STAGE)' PREFIX=/usr && mkdir '$(STAGE)/DEBIAN'
	strip '$(STAGE)/usr/bin/patchlight'
	gzip -9n '$(STAGE)/usr/share/man/man1/patchlight.1'
	sed 's/@MAINTAINER@/$(MAINTAINER)/' $(PACKAGING)/control >$(BUILD)/deb/debian/control
	printf 'patchlight (%s) unstable; urgency=medium\n\n  * Built from source.\n\n -- %s  %s\n' \
		'$(VERSION)' '$(MAINTAINER)' "$$(date -R)" >$(BUILD)/deb/debian/changelog
	cd $(BUILD)/deb && dpkg-shlibdeps debian/patchlight/usr/bin/patchlight && \
		dpkg-gencontrol -Pdebian/patchlight
	dpkg-deb --root-owner-group --build '$(STAGE)' $(BUILD)
