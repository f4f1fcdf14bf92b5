"""Each kernel of `cards lab` runs this file first, as does a prompt. It leaves no name behind."""

if __name__ == "__main__" and "ipykernel" in __import__("sys").modules:
    __import__("course_engine.checking.in_kernel", fromlist=["watch_cells"]).watch_cells()
