"""The kernel, in which students' code runs. It is also a program: see __main__.py."""
