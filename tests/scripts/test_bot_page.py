"""The bot and the commands of docs/bot.md, just as the page has them."""

import re
import shlex
from pathlib import Path

from conftest import PROGRAM, ROOT, run


def test_the_whole_bot_plays_legal_games_under_each_command():
    page = (ROOT / "docs/bot.md").read_text(encoding="utf-8")
    bot, commands = (re.search(f"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("python", "sh"))
    assert len(bot.splitlines()) <= 30
    Path("bot.py").write_text(bot)
    rating, match, review = (
        run([PROGRAM, *shlex.split(line)[1:]]).stdout for line in commands.splitlines()
    )
    assert "200 games, 0 duplicates, 0 forfeits" in rating
    assert "20 games, 0 duplicates, 0 forfeits" in match
    assert "bot" in review
