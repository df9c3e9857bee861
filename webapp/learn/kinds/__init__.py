"""The kinds of question. Each makes a question from a situation, or gives up so that another is tried."""
