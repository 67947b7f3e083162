/* SPDX-License-Identifier: MIT */
/*
 * Decodes the first instruction of each line of hexadecimal bytes as the patcher does.  It prints
 * the size, or 0; the kind; the target as a distance, or "-"; and the place of the displacement.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "scan/decoder.h"

static const char *const kinds[] = {
	[PLAIN] = "plain",	   [FILLER] = "filler",	  [LANDING] = "landing", [CALL] = "call",
	[CALL_INDIRECT] = "call*", [JUMP_IF] = "jump-if", [FIXED] = "fixed",	 [JUMP] = "jump",
	[JUMP_INDIRECT] = "jump*", [RETURN] = "return",	  [TRAP] = "trap",
};

int main(void)
{
	const uint64_t address = UINT64_C(1) << 40;
	struct decoder decoder;
	char line[128];

	if (!decoder_init(&decoder))
		return 1;
	while (fgets(line, sizeof(line), stdin)) {
		uint8_t bytes[sizeof(line) / 2];
		struct decoded decoded;
		size_t size = 0;

		for (const char *at = line; at[0] && at[1]; at += 2)
			bytes[size++] = (uint8_t)strtoul((char[]){ at[0], at[1], 0 }, NULL, 16);
		if (!decoder_read(&decoder, &decoded, bytes, size, address))
			puts("0 - - 0");
		else if (decoded.use == NO_TARGET)
			printf("%d %s - 0\n", decoded.size, kinds[decoded.kind]);
		else
			printf("%d %s %" PRId64 " %d\n", decoded.size, kinds[decoded.kind],
			       (int64_t)(decoded.target - address), decoded.operand_at);
	}
	decoder_fini(&decoder);
	return 0;
}
