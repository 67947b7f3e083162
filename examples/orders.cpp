/* SPDX-License-Identifier: MIT */
/* Adds up orders by customer.  One line is needlessly slow, and all its time is in the library. */
#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

struct Order {
	std::string customer;
	long cents;
};

static std::vector<Order> make_orders(long count)
{
	std::vector<Order> orders;

	orders.reserve(count);
	for (long i = 0; i < count; i++)
		orders.push_back({ "customer-" + std::to_string(i * 7919 % 1009), i % 5000 });
	return orders;
}

static bool is_blocked(const std::vector<std::string> &blocked, const std::string &name)
{
	return std::find(blocked.begin(), blocked.end(), name) != blocked.end();
}

static std::map<std::string, long> add_up(const std::vector<Order> &orders,
					  const std::vector<std::string> &blocked)
{
	std::map<std::string, long> totals;

	for (const Order &order : orders)
		if (!is_blocked(blocked, order.customer))
			totals[order.customer] += order.cents;
	return totals;
}

int main()
{
	std::vector<std::string> blocked;

	for (int i = 500; i < 1000; i++)
		blocked.push_back("customer-" + std::to_string(i));
	std::printf("%zu customers\n", add_up(make_orders(1000000), blocked).size());
}
