/* SPDX-License-Identifier: MIT */
#include "record/own_address_space.h"

#include "os/own_image.h"
#include "os/signals.h"
#include "os/thread.h"
#include "record/module_hooks.h"
#include "record/modules.h"

uintptr_t gmon_tail_call_return;

static struct gmon_detours *_Atomic all_detours;

/* The loader's lock lets one thread at a time come here. */
GMON_EXPORT void gmon_detours_list(struct gmon_detours *detours)
{
	detours->next = all_detours;
	all_detours = detours;
}

static bool find_module(const struct gmon_address_space *space, uintptr_t address,
			struct gmon_code_module *found)
{
	const struct gmon_module *module = gmon_module_at(address);

	(void)space;
	if (module)
		*found = (struct gmon_code_module){ &module->image, gmon_pin(module->number, 0),
						    module->hooks };
	return module;
}

struct gmon_address_space gmon_own_address_space(void)
{
	return (struct gmon_address_space){
		.memory = &gmon_own_memory,
		.find_module = find_module,
		.is_signal_return = gmon_is_signal_return,
		.thread_root = gmon_thread_root,
		.hook_path = gmon_hook_path_code(),
		.detours = all_detours,
		.tail_call_return = gmon_tail_call_return,
	};
}
