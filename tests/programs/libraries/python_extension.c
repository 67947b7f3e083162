/* SPDX-License-Identifier: MIT */
/* The Python module "spin". */
#include <Python.h>

#include "../work.h"

FN void in_extension(void)
{
	BURN_MS(10);
}

static PyObject *run(PyObject *module, PyObject *unused)
{
	(void)module;
	(void)unused;
	in_extension();
	Py_RETURN_NONE;
}

PyMODINIT_FUNC PyInit_spin(void)
{
	static PyMethodDef methods[] = { { "run", run, METH_NOARGS, NULL }, { NULL } };
	static PyModuleDef module = { PyModuleDef_HEAD_INIT, .m_name = "spin",
				      .m_methods = methods };

	return PyModule_Create(&module);
}
