# SPDX-License-Identifier: MIT
# Builds on the workstation, runs on a device, and reads the profile back here:
#   make -f cross.mk GMON=/opt/gmon-arm DEVICE=user@device
TRIPLET = arm-linux-gnueabihf
SYSROOT = /usr/$(TRIPLET)
SOURCES = primes.c
# A writable place on the device.
THERE = /tmp/profiling
RUN = ssh $(DEVICE)

report: profile/gmon.out
	gprof-lite -b --sysroot="$(SYSROOT)" prog profile/gmon.out

prog: $(SOURCES)
	"$(GMON)/bin/gmon-cc" $(TRIPLET)-gcc -O2 -g $(SOURCES) -o prog

# The device gets a stripped program and the runtime.  The symbols stay here.
profile/gmon.out: prog
	mkdir -p profile
	$(TRIPLET)-strip prog -o profile/stripped
	cp "$(GMON)/lib/libgmon.so.0" profile
	tar -C profile -cf - stripped libgmon.so.0 | $(RUN) 'mkdir -p $(THERE) && tar -C $(THERE) -xf -'
	$(RUN) 'LD_LIBRARY_PATH=$(THERE) GMON_OUT=$(THERE)/gmon.out $(EMULATOR) $(THERE)/stripped'
	$(RUN) 'tar -C $(THERE) -cf - gmon.out gmon-out.rec' | tar -C profile -xmf -

.PHONY: report
