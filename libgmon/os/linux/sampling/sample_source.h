/* SPDX-License-Identifier: MIT */
/* What the rest of os/linux/ needs of the source of samples. */
#ifndef GMON_OS_LINUX_SAMPLING_SAMPLE_SOURCE_H
#define GMON_OS_LINUX_SAMPLING_SAMPLE_SOURCE_H

#include "os/sample_source.h"

/* For the child of a fork, which inherits no timer and no perf event. */
void gmon_sample_sources_forget(void);

#endif
