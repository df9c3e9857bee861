"""What a user does and sees, with real mouse and key events."""

from playwright.sync_api import expect


class User:
    def __init__(self, page):
        self.page = page
        self.errors = []
        self.drawer = page.locator("#drawer")
        self.messages = page.locator("#messages")
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def visit(self, path):
        self.page.goto(path)
        return self.settle()

    def settle(self):
        self.page.wait_for_load_state()
        self.page.wait_for_selector("body:not(.busy, .seeking)")
        return self

    def click(self, name, within=None):
        scope = within or self.page
        named = [scope.get_by_role(role, name=name, exact=True) for role in ("button", "link")]
        summary = scope.locator("summary")
        menus = summary.filter(has_text=name).or_(summary.and_(scope.get_by_label(name, exact=True)))
        named[0].or_(named[1]).or_(menus).first.click()
        return self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def type(self, text):
        self.page.keyboard.type(text)
        return self.press("Enter")

    def fill(self, label, text):
        self.drawer.get_by_label(label, exact=True).fill(text)
        return self.press("Enter")

    def choose(self, label, option):
        self.drawer.get_by_role("combobox", name=label, exact=True).select_option(label=option)
        return self.settle()

    def new_job(self):
        self.click("New job")
        self.card("task_1").wait_for()
        return self.settle()

    def open_text(self, text):
        self.visit("/").click("Open a file")
        self.page.get_by_label("Or paste it").fill(text)
        self.page.get_by_role("button", name="Open", exact=True).click()
        self.page.locator("#graph").wait_for()
        return self.settle()

    def sample(self, name, tab="replay"):
        return self.visit(f"/jobs/sample-{name}/{tab}")

    def card(self, key):
        return self.page.locator(f'.card[data-task="{key}"]')

    def select(self, key):
        self.card(key).locator(".name").click()
        return self.settle()

    def rename(self, key, new):
        self.card(key).locator(".name").dblclick()
        return self.type(new)

    def drag(self, key, onto=None, outcome=""):
        """From a card's handle onto another card, or onto empty space."""
        self.page.mouse.move(*centre(self.card(key).locator(f'.handle[data-outcome="{outcome}"] .knob')))
        self.page.mouse.down()
        canvas = self.page.locator("#canvas").bounding_box()
        empty = (canvas["x"] + canvas["width"] - 60, canvas["y"] + 80)
        self.page.mouse.move(*(centre(self.card(onto)) if onto else empty), steps=6)
        self.page.mouse.up()
        return self.settle()

    def tasks(self):
        return self.page.locator("#graph .card").evaluate_all("cards => cards.map(card => card.dataset.task)")

    def edges(self):
        pairs = self.page.locator("#graph .edge").evaluate_all(
            "all => all.map(e => [e.dataset.parent, e.dataset.child])"
        )
        return set(map(tuple, pairs))

    def states(self):
        return dict(zip(self.tasks(), self.page.locator("#graph .card .word").all_text_contents(), strict=True))

    def sees(self, **words):
        for key, word in words.items():
            expect(self.card(key).locator(".word")).to_have_text(word)
        return self

    def reads(self, *texts):
        for text in texts:
            expect(self.drawer).to_contain_text(text)
        return self

    def outcome_is(self, label):
        expect(self.page.locator(".verdict .pill")).to_have_text(label)
        return self


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
