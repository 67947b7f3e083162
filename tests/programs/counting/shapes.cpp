// SPDX-License-Identifier: MIT
// Virtual calls, templates, exceptions, threads and static objects.
#include <stdexcept>
#include <thread>

#include "../work.h"

namespace shapes
{
struct Shape {
	virtual ~Shape() = default;
	virtual int area(int scale) const = 0;
};

struct Square : Shape {
	int area(int scale) const override;
};

FN int Square::area(int scale) const
{
	KEEP();
	if (scale % 4 == 0)
		throw std::range_error("scale");
	return scale * scale;
}

template <typename T> FN void touch(T)
{
	KEEP();
}

template void touch(double);
} // namespace shapes

static struct Global {
	Global() noexcept
	{
		shapes::touch(1.0);
	}
	~Global()
	{
		shapes::touch(2.0);
	}
} global;

int main()
{
	shapes::Square square;
	shapes::Shape *volatile shape = &square;
	int caught = 0;

	std::thread([&] {
		for (int scale = 0; scale < 20; scale++)
			try {
				shape->area(scale);
			} catch (const std::range_error &) {
				caught++;
			}
	}).join();
	return caught != 5;
}
