/* SPDX-License-Identifier: MIT */
/*
 * Private versions of the string functions that our shared libraries use.  The public names may
 * lead to a sanitizer or another wrapper, which a sample can interrupt, and which would blame the
 * host for memory whose writes and locks it has not seen.  Static programs have no such wrappers.
 */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "common/annotate.h"
#include "common/linux/syscall.h"

#ifdef PIC
typedef uintptr_t __attribute__((may_alias, aligned(1))) unaligned_word;

static char *as_writable(const char *found)
{
	return (char *)(uintptr_t)found;
}

GMON_HIDDEN void *mempcpy(void *to, const void *from, size_t size)
{
	char *target = to;
	const char *source = from;
	size_t done = 0;

	for (; size - done >= sizeof(unaligned_word); done += sizeof(unaligned_word))
		*(unaligned_word *)(target + done) = *(const unaligned_word *)(source + done);
	for (; done < size; done++)
		target[done] = source[done];
	return target + size;
}

GMON_HIDDEN void *memcpy(void *to, const void *from, size_t size)
{
	mempcpy(to, from, size);
	return to;
}

GMON_HIDDEN void *memmove(void *to, const void *from, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		size_t at = (uintptr_t)to < (uintptr_t)from ? i : size - 1 - i;

		((char *)to)[at] = ((const char *)from)[at];
	}
	return to;
}

GMON_HIDDEN void *memccpy(void *to, const void *from, int last, size_t size)
{
	unsigned char *target = to;

	for (size_t i = 0; i < size; i++) {
		target[i] = ((const unsigned char *)from)[i];
		if (target[i] == (unsigned char)last)
			return target + i + 1;
	}
	return NULL;
}

GMON_HIDDEN void *memset(void *to, int byte, size_t size)
{
	char *target = to;
	size_t done = 0;

	for (; size - done >= sizeof(unaligned_word); done += sizeof(unaligned_word))
		*(unaligned_word *)(target + done) = UINTPTR_MAX / UINT8_MAX * (uint8_t)byte;
	for (; done < size; done++)
		target[done] = (char)byte;
	return to;
}

GMON_HIDDEN int memcmp(const void *first, const void *second, size_t size)
{
	const unsigned char *a = first, *b = second;

	for (size_t i = 0; i < size; i++)
		if (a[i] != b[i])
			return a[i] - b[i];
	return 0;
}

GMON_HIDDEN void *memmem(const void *whole, size_t size, const void *part, size_t part_size)
{
	for (const char *at = whole; size >= part_size; at++, size--)
		if (!memcmp(at, part, part_size))
			return as_writable(at);
	return NULL;
}

GMON_HIDDEN size_t strnlen(const char *text, size_t most)
{
	size_t length = 0;

	while (length < most && text[length])
		length++;
	return length;
}

GMON_HIDDEN char *strchrnul(const char *text, int wanted)
{
	while (*text && *text != (char)wanted)
		text++;
	return as_writable(text);
}

GMON_HIDDEN size_t strlen(const char *text)
{
	return (size_t)(strchrnul(text, '\0') - text);
}

GMON_HIDDEN char *stpncpy(char *to, const char *from, size_t size)
{
	size_t length = strnlen(from, size);

	return memset(mempcpy(to, from, length), 0, size - length);
}

GMON_HIDDEN int strncmp(const char *a, const char *b, size_t most)
{
	for (size_t i = 0; i < most; i++)
		if (a[i] != b[i] || !a[i])
			return (unsigned char)a[i] - (unsigned char)b[i];
	return 0;
}

GMON_HIDDEN int strcmp(const char *a, const char *b)
{
	return strncmp(a, b, SIZE_MAX);
}

static int lower_case(char letter)
{
	return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (unsigned char)letter;
}

GMON_HIDDEN int strcasecmp(const char *a, const char *b)
{
	while (*a && lower_case(*a) == lower_case(*b))
		a++, b++;
	return lower_case(*a) - lower_case(*b);
}

GMON_HIDDEN char *strchr(const char *text, int wanted)
{
	char *found = strchrnul(text, wanted);

	return *found == (char)wanted ? found : NULL;
}

GMON_HIDDEN char *strrchr(const char *text, int wanted)
{
	for (size_t i = strlen(text) + 1; i--;)
		if (text[i] == (char)wanted)
			return as_writable(text + i);
	return NULL;
}

GMON_HIDDEN size_t strspn(const char *text, const char *set)
{
	size_t length = 0;

	while (*strchrnul(set, text[length]))
		length++;
	return length;
}

GMON_HIDDEN size_t strcspn(const char *text, const char *set)
{
	size_t length = 0;

	while (!strchr(set, text[length]))
		length++;
	return length;
}

GMON_HIDDEN char *strpbrk(const char *text, const char *set)
{
	text += strcspn(text, set);
	return *text ? as_writable(text) : NULL;
}

GMON_HIDDEN char *strstr(const char *whole, const char *part)
{
	return memmem(whole, strlen(whole), part, strlen(part));
}

/* Nobody wraps this other name of glibc's. */
__typeof__(vsnprintf) __vsnprintf;

GMON_HIDDEN int vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
	return __vsnprintf(text, size, format, arguments);
}

GMON_HIDDEN int snprintf(char *text, size_t size, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	int length = __vsnprintf(text, size, format, arguments);

	va_end(arguments);
	return length;
}

GMON_HIDDEN int uname(struct utsname *names)
{
	return GMON_SYSCALL(uname, names, 0, 0, 0) ? -1 : 0;
}
#endif
