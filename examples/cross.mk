# SPDX-License-Identifier: MIT
# Builds on the workstation, runs on a device, and reads the profile back here:
#   make -f cross.mk GMON=/opt/gmon-arm DEVICE=user@device
GMON ?= $(error set GMON to the prefix of the target's runtime)
DEVICE ?= $(error set DEVICE to user@device)
TRIPLET = arm-linux-gnueabihf
SYSROOT = /usr/$(TRIPLET)
SOURCES = primes.c
CFLAGS = -O2 -g
ARGS =
# A writable place on the device.
THERE = /tmp/profiling
RUN = ssh $(DEVICE)

report: run
	cd profile && gprof-lite -b --sysroot="$(sysroot)" ../prog

prog: $(SOURCES)
	"$(GMON)/bin/gmon-cc" $(TRIPLET)-gcc $(CFLAGS) $(SOURCES) $(LDLIBS) -o prog

# The device gets a stripped program and the runtime.  The symbols stay here.
# A run that fails or crashes has a profile too, so its status is ignored.
run: prog
	mkdir -p profile && cd profile && rm -f $(results)
	$(TRIPLET)-strip prog -o profile/stripped
	$(TRIPLET)-strip "$(GMON)/lib/libgmon.so.0" -o profile/libgmon.so.0
	tar -C profile -cf - stripped libgmon.so.0 | \
		$(RUN) 'mkdir -p "$(THERE)" && cd "$(THERE)" && rm -f $(results) && tar -xf -'
	-$(RUN) 'LD_LIBRARY_PATH="$(THERE)" GMON_OUT="$(THERE)/gmon.out" $(EMULATOR) "$(THERE)/stripped" $(ARGS)'
	$(RUN) 'cd "$(THERE)" && tar -cf - gmon*' | tar -C profile -xmf -

results = gmon.out gmon-*.rec
sysroot = $$(cd "$(CURDIR)" && cd "$(SYSROOT)" && pwd)

.PHONY: report run
