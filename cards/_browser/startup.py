"""Each kernel runs this file first. It leaves no name behind."""

if __name__ == "__main__":
    __import__("cards._browser.kernel", fromlist=["adapt"]).adapt()
