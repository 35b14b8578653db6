"""Holds the simulator to the oracle: a tick must end as some run of luck lets the oracle end it."""

from dataclasses import fields, replace

from tests.sim.oracle.tick import play


def checked_step(simulation, before, actions):
    """Play a tick in both. Return the new position, and the rules that came into play."""
    after = simulation.step(actions)
    mismatches = []
    for expected, seen in _allowed_outcomes(before, actions, after):
        if expected == after:
            simulation.check_caches(after)
            return after, seen
        mismatches.append(differences(expected, after))
    report = [
        "The rules do not allow this tick. The nearest outcome that they allow differs in:",
        *min(mismatches, key=len),
        f"It was played with the actions {actions}, from tick {before.tick} and:",
        *map(repr, [before.rules, *before.tanks, *before.shells, before.bonuses, before.due]),
        *map(repr, [before.objective, before.base_armor, *before.flags, before.entered]),
        repr(replace(before.arena, glyphs=())),
        *before.arena.glyphs,
    ]
    raise AssertionError("\n".join(report))


def differences(expected, actual):
    pairs = [("", expected, actual)]
    pairs += [
        (f"tanks[{seat}].", *pair)
        for seat, pair in enumerate(zip(expected.tanks, actual.tanks, strict=True))
    ]
    lines = []
    for prefix, *pair in pairs:
        for name in (field.name for field in fields(pair[0]) if field.name != "tanks"):
            wanted, got = (getattr(side, name) for side in pair)
            if name == "broken":
                wanted, got = sorted(wanted - got), sorted(got - wanted)
            if wanted != got:
                lines.append(f"  {prefix}{name}: expected {wanted}, got {got}")
    return lines


def _allowed_outcomes(before, actions, after):
    """Replay the oracle for each sequence of answers to its questions that might give `after`."""
    scripts = [[]]
    for script in scripts:
        answers = []

        def choose(question, options, script=script, answers=answers):
            if len(answers) < len(script):
                answer = script[len(answers)]
            else:
                answer, *others = _plausible(question, options, after)
                scripts.extend([*answers, other] for other in others)
            answers.append(answer)
            return answer

        yield play(before, actions, choose)


def _plausible(question, options, after):
    """Narrow the search by what `after` shows. The answers are always some of the `options`."""
    topic, subject = question
    tank = after.tanks[subject] if isinstance(subject, int) else None
    bonus = after.bonuses.get(subject)
    shown = []
    match topic:
        case "luck":
            damages = {shell.damage for shell in after.shells if shell.owner == subject}
            return sorted(options, reverse=2 * tank.model.damage in damages)
        case "ricochet" if not tank.events["damage_taken"]:
            shown = [True]
        case "spawn point" if tank.alive:
            shown = [tank.box]
        case "spawn point":
            taken = [other.box for other in after.living()]
            return [point for point in options if point not in taken] or options[:1]
        case "back-off":
            shown = [tank.respawn]
        case "class":
            shown = [tank.model]
        case "facing":
            shown = [tank.facing]
        case "bonus point" if bonus:
            shown = [(bonus.x, bonus.y)]
        case "bonus kind":
            shown = [bonus and bonus.kind]
        case "bonus time":
            shown = [after.due.get(subject)]
        case _:
            return options
    return [answer for answer in shown if answer in options] or options[:1]
