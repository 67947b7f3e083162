/* SPDX-License-Identifier: MIT */
/*
 * The states of a profile, and the moves between them; monitor(3) has the
 * table.  Every move is defined in every state.  All of it needs the lock.
 */
#ifndef GMON_CONTROL_H
#define GMON_CONTROL_H

#include "arch/hook_control.h"
#include "common/elf/image.h"
#include "common/launch.h"
#include "sample/profil.h"

void gmon_control_open(struct gmon_range range);
void gmon_control_launch(struct gmon_launch launch); /* ordinary */
void gmon_control_pause(bool paused);
void gmon_control_pause_trace(bool paused);
void gmon_control_close(void);

/* monitor with a range, and with none. */
void gmon_control_select(struct gmon_range range);
void gmon_control_stop(void);

void gmon_control_profil(const struct gmon_profil_buffer *buffer);

/* As gmon_module_attach and gmon_module_detach. */
bool gmon_control_attach(struct gmon_hook_control *gate);
bool gmon_control_detach(struct gmon_hook_control *gate);

/* Takes the lock itself.  The child of a fork starts from zero. */
void gmon_control_enter_child(void);

#endif
