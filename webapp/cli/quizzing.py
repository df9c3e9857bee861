"""The command that prints practice questions."""

import secrets

import click

from webapp.cli.printing import print_json
from webapp.cli.reading import json_option
from webapp.engine.platforms import DEFAULT_PLATFORM
from webapp.model.errors import BadInputError, suggestion

MOST_QUESTIONS = 5000
LARGEST_SEED = 10**14 - 1


@click.command()
@click.option(
    "--count", type=click.IntRange(1, MOST_QUESTIONS), default=10, metavar="N", help="How many; 10 if unsaid."
)
@click.option("--seed", type=click.IntRange(0, LARGEST_SEED), metavar="S", help="The same seed gives the same quiz.")
@click.option("--level", type=click.IntRange(1, 3), metavar="L", help="1 basic, 2 exam or 3 tricky; all if unsaid.")
@click.option("--topic", default="", metavar="NAME", help="A lesson, a rule or a misconception.")
@click.option("--platform", default=DEFAULT_PLATFORM, metavar="NAME", help="Ask about another platform's rules.")
@click.option("--answers", is_flag=True, help="Print each answer and its explanation. JSON always has them.")
@json_option
def quiz(
    count: int, seed: int | None, level: int | None, topic: str, platform: str, answers: bool, as_json: bool
) -> None:
    """Print practice questions, each on a job of its own."""
    # The generator would slow the start of every other command.
    from webapp.cli.quiz_text import answered, asked
    from webapp.learn.generator import LEVELS, generate, question_id, topics
    from webapp.learn.plain import question_data

    if topic and topic not in topics(platform):
        raise BadInputError(f"There are no questions about “{topic}”.{suggestion(topic, topics(platform))}")
    chosen = secrets.randbelow(10**6) if seed is None else seed
    questions = [
        generate(question_id(level or 1 + n % len(LEVELS), chosen * MOST_QUESTIONS + n, topic, platform=platform))
        for n in range(count)
    ]
    if as_json:
        print_json(list(map(question_data, questions)))
        return
    for number, question in enumerate(questions, 1):
        click.echo(click.style(f"Question {number}", bold=True) + f" ({LEVELS[question.level]})")
        click.echo("\n".join([*asked(question), *(answered(question) if answers else ()), ""]))
    if not answers:
        click.echo(f"For the answers, add {f'--seed {chosen} ' * (seed is None)}--answers.")
