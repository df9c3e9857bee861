"""Giving an answer of any form."""


def card(user, key):
    return user.page.locator(f'.drawing:visible .card[data-task="{key}"]')


def pick(user, question, answer, touch=False):
    """Answer with the mouse or a finger."""
    page = user.page

    def hit(locator):
        locator.tap() if touch else locator.click()

    page.wait_for_selector("form.asking")
    user.settle()
    options = page.locator("button.answer")
    if question.form == "paint":
        for key, state in zip(question.items, answer, strict=True):
            hit(options.nth(state))
            hit(card(user, key))
    elif question.form == "order":
        for item in answer:
            hit(options.nth(item))
    elif question.form == "match":
        for position, value in enumerate(answer):
            page.locator(".matching select").nth(position).select_option(str(value))
    hit(options.nth(answer[0]) if question.form == "choice" else page.locator("[data-confirms]"))


def give(user, question, answer, touch=False):
    """Answer, and wait for the next page."""
    user.page.wait_for_selector("form.asking")
    with user.settle().page.expect_navigation():
        pick(user, question, answer, touch)
    user.settle()
