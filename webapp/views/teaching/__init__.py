"""The pages for teachers and their students: presenting, live classes and question sets."""
