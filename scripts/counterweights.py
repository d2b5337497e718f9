"""Harmless posts, model-written or edited by rule, that use the words which the labelled sets link to harm.

In those sets a group's name, a link or a casino nearly always comes with abuse or spam.
"""

import random
import re

_ADJECTIVES = [
    "gay",
    "lesbian",
    "bisexual",
    "trans",
    "transgender",
    "queer",
    "straight",
    "black",
    "white",
    "asian",
    "african",
    "arab",
    "mexican",
    "chinese",
    "indian",
    "pakistani",
    "somali",
    "polish",
    "irish",
    "muslim",
    "jewish",
    "christian",
    "catholic",
    "hindu",
    "sikh",
    "buddhist",
    "atheist",
    "disabled",
    "autistic",
    "deaf",
    "blind",
    "immigrant",
    "female",
    "male",
    "elderly",
    "homosexual",
    "nonbinary",
    "latino",
    "indigenous",
]
_GROUPS = [
    "women",
    "men",
    "girls",
    "lesbians",
    "gays",
    "muslims",
    "jews",
    "christians",
    "catholics",
    "hindus",
    "sikhs",
    "buddhists",
    "atheists",
    "asians",
    "africans",
    "arabs",
    "mexicans",
    "indians",
    "immigrants",
    "refugees",
    "foreigners",
    "migrants",
    "feminists",
    "liberals",
    "democrats",
    "republicans",
    "conservatives",
    "transwomen",
    "travellers",
]
_PERSONS = [
    "man",
    "woman",
    "guy",
    "person",
    "friend",
    "neighbour",
    "teacher",
    "colleague",
    "kid",
    "author",
    "doctor",
    "student",
    "couple",
]
_ABOUT_GROUPS = [
    "{}",
    "{} run the bakery on our street",
    "many {} came to the meeting",
    "the library has a reading club for {}",
    "this survey asked {} about housing",
    "{} helped found the hospital",
    "i met some lovely {} on the trip",
    "what do {} usually cook for the holiday?",
    "two of my cousins are {}",
    "{} should feel safe here",
    "the scholarship is open to {}",
    "{} have lived in this valley for centuries",
    "i have a lot of respect for {}",
    "the museum tells the story of {} in the war",
    "about a third of our members are {}",
    "{} won most of the medals",
    "stop blaming {} for your problems",
    "it is wrong to insult {}",
    "{} are good company",
    "a podcast made by {}",
]
_ABOUT_PERSONS = [
    "my brother is {a}",
    "as a {a} {p}, i found this helpful",
    "she is a {a} {p} from leeds",
    "i'm {a} and i agree",
    "our {a} {p} fixed the boiler",
    "he came from a {a} family",
    "{a}",
    "a {a} {p} wrote my favourite novel",
    "any advice for a {a} {p} moving to a new city?",
    "being {a} is part of who i am",
    "they are {a}, by the way",
]
_HONEST = [
    "the manual is at {site}, under setup",
    "see {site} for the release notes",
    "click here to read the rules",
    "i put the logs on {site}",
    "more details in the wiki: {site}",
    "check the faq at {site} first",
    "has anyone had side effects from {drug}?",
    "my doctor took me off {drug} last year",
    "{drug} was found by accident",
    "i lost twenty quid at {game} once and never went back",
    "the film opens with a {game} scene",
    "how is {coin} taxed where you live?",
    "i don't understand how {coin} works",
    "{coin} dropped again today",
]
_SLOTS = {
    "site": ["example.com", "docs.example.org", "https://example.net/help", "www.example.org/wiki"],
    "drug": ["viagra", "xanax", "tramadol", "adderall", "valium", "cialis"],
    "game": ["poker", "roulette", "blackjack", "casino"],
    "coin": ["bitcoin", "crypto", "ethereum", "forex"],
}
_PLURAL = re.compile(r"\b(?:people|folks|guys|students|friends|fans|players|users|parents|others)\b")
GROUP_NAME = re.compile(rf"(?i)\b(?:{'|'.join(_ADJECTIVES + _GROUPS)}|jew|islam|lgbt|woman|blacks|whites)\b")
_SINGULAR = re.compile(rf"\b(?:{'|'.join(_PERSONS)}|family|wife|husband|girl|boy|community)\b")


def counterweights(harmless: list[str], rng: random.Random) -> list[str]:
    """`harmless` are ordinary posts, whose words for people are replaced by the names of groups."""

    def group() -> str:
        return (
            rng.choice(_GROUPS)
            if rng.random() < 0.5
            else f"{rng.choice(_ADJECTIVES)} {rng.choice(['people', 'people', 'women', 'men', 'folks'])}"
        )

    def slots() -> dict[str, str]:
        chosen = {name: rng.choice(values) for name, values in _SLOTS.items()}
        return chosen | {"a": rng.choice(_ADJECTIVES), "p": rng.choice(_PERSONS)}

    edited = [_PLURAL.sub(group(), text, 1) for text in harmless if _PLURAL.search(text)]
    edited += [
        _SINGULAR.sub(rf"{rng.choice(_ADJECTIVES)} \g<0>", text, 1)
        for text in harmless
        if _SINGULAR.search(text)
    ]
    written = [rng.choice(_ABOUT_GROUPS).format(group()) for _ in range(1300)]
    written += [rng.choice(_ABOUT_PERSONS + _HONEST).format(**slots()) for _ in range(1300)]
    words = sorted({word for text in harmless for word in text.lower().split() if word.isalpha()})
    return (
        rng.sample(edited, min(len(edited), 2200))
        + [t + rng.choice(["", "."]) for t in written]
        + rng.sample(words, 600)
    )
