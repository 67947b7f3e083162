/* SPDX-License-Identifier: MIT */
/* Pauses the profile through dlsym, in the library that is named or else anywhere. */
#include <dlfcn.h>

#include "../work.h"

FN void counted(void)
{
	puts("counted, unless paused");
}

int main(int argc, char **argv)
{
	void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW) : RTLD_DEFAULT;
	void (*control)(int) = (void (*)(int))dlsym(library, "moncontrol");
	static const char *const names[] = { "monstartup",	 "_mcleanup",
					     "profil",		 "gmon_trace_mark",
					     "gmon_trace_pause", "gmon_trace_resume" };

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		EXPECT(dlsym(library, names[i]));
	EXPECT(argc == 1 || dlsym(library, "monitor"));
	counted();
	control(0);
	counted();
	control(1);
	counted();
	return 0;
}
