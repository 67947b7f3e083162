/* SPDX-License-Identifier: MIT */
/* Builds, prints, parses and compares documents with nlohmann's JSON library. */
#include <cstdio>
#include <nlohmann/json.hpp>

using nlohmann::json;

static json make_players(int count)
{
	json players = json::array();

	for (int id = 0; id < count; id++)
		players.push_back({ { "id", id },
				    { "name", "player " + std::to_string(id % 97) },
				    { "scores", { id * 7919 % 1009, id / 8.0 } },
				    { "active", id % 3 == 0 } });
	return players;
}

int main() // NOLINT(bugprone-exception-escape)
{
	size_t checksum = 0;

	for (int round = 0; round < 40; round++) {
		json players = make_players(2000);
		json parsed = json::parse(players.dump(2));

		checksum += (parsed == json::from_cbor(json::to_cbor(players))) + parsed.size();
	}
	printf("%zu\n", checksum);
	return 0;
}
