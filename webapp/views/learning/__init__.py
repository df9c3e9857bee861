"""The pages for learners: lessons, questions, practice and mock tests."""
