# SPDX-License-Identifier: MIT
# Each directory has a fragment, which only appends to the variables below.
ACLOCAL_AMFLAGS = -I build-aux/m4

AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS)

noinst_PROGRAMS =
noinst_LIBRARIES =
check_PROGRAMS =
TESTS =
CLEANFILES =
EXTRA_DIST = .ci .clang-format .clang-tidy .eslintrc.json \
	LICENSES README.md bench dev docs examples

include common/Makemodule.am
include libgmon/Makemodule.am
include libgmon/arch/Makemodule.am
include libgmon/unwind/Makemodule.am
include libgmon/base/Makemodule.am
include libgmon/count/Makemodule.am
include libgmon/os/Makemodule.am
include libgmon/os/linux/Makemodule.am
include libgmon/record/Makemodule.am
include libgmon/sample/Makemodule.am
include libgmon/write/Makemodule.am
include libgmon/trace/Makemodule.am
include crt/Makemodule.am
include gmon-run/Makemodule.am
include page/Makemodule.am
include gprof-lite/Makemodule.am
include completion/Makemodule.am
include man/Makemodule.am
include tests/Makemodule.am

install-exec-local: install-launcher install-reader $(install_runtime)
install-data-local: install-completion
uninstall-local: uninstall-completion uninstall-reader $(uninstall_runtime)

if RUNTIME
install_runtime = install-runtime install-crt
uninstall_runtime = uninstall-directories
endif

# Directories that others share stay.
uninstall-directories: uninstall-runtime uninstall-crt uninstall-launcher
	rmdir "$(DESTDIR)$(pkglibdir)" "$(DESTDIR)$(cmakedir)" 2>/dev/null || :

# A directory in EXTRA_DIST is copied whole, from the build tree too.
dist-hook:
	cd "$(distdir)" && chmod -R u+w . && find . \( -name .deps -o -name .libs \
		-o -name .dirstamp -o -name '*.o' -o -name '*.lo' -o -name __pycache__ \
		-o -name .mypy_cache -o -name .pytest_cache -o -name '*~' \) -prune -exec rm -rf {} +
