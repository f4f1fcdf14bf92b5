"""Each kernel runs this file first. It leaves no name behind."""

if __name__ == "__main__":
    __import__("course_engine.browser.kernel", fromlist=["adapt"]).adapt()
