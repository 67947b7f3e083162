/* SPDX-License-Identifier: MIT */
/* Spends 150 ms under each marked line, all of it in code of the standard library. */
#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "../work.h"

namespace
{
enum { MS = 150, KEYS = 2000 };

using Table = std::map<std::string, int>;

inline __attribute__((always_inline)) void count_key(Table &table, const std::string &key)
{
	table[key]++; /* marked: inlined */
}

FN void count_keys(const std::vector<std::string> &keys)
{
	Table table;

	FOR_MS(MS)
	for (const std::string &key : keys)
		count_key(table, key);
}

FN void sort_keys(const std::vector<std::string> &keys)
{
	const std::string hay(20000, 'c');
	auto by_place = [&](int a, int b) {
		return hay.find(keys[a]) < hay.find(keys[b]); /* marked: comparator */
	};
	std::vector<int> order = { 5, 3, 1, 4, 2, 0 };

	FOR_MS(MS)
	std::sort(order.begin(), order.end(), by_place);
}

FN void call_back(const std::function<void()> &work)
{
	work();
	KEEP();
}
} /* namespace */

int main()
{
	std::vector<std::string> keys(KEYS);

	for (int i = 0; i < KEYS; i++)
		keys[i] = "customer-number-" + std::to_string(i * 7919 % KEYS);
	count_keys(keys);
	sort_keys(keys);
	call_back([&] {
		std::string text(100000, 'x');

		FOR_MS(MS)
		text.insert(0, "y").pop_back(); /* marked: function */
	});
	std::thread([&] {
		FOR_MS(MS)
		std::sort(keys.rbegin(), keys.rend()); /* marked: thread */
	}).join();
}
