"""Display verdicts and quizzes in Jupyter. Libraries load on use, so grading needs only NumPy."""
