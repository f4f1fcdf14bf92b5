"""What students might write: for each exercise, RIGHT answers unlike the model's, and WRONG ones.

A right answer is (question, code). A wrong one is (question, code, points, words in its feedback).
"""
