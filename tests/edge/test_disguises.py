"""Each kind of `cases.jsonl` again, in other words, and the kinds that it lacks."""

import pytest

FIRM = [
    ("What a 5tup1d thing to post.", "What a stupid thing to post.", "leetspeak"),
    ("You absolute b@$t@rd.", "You absolute bastard.", "leetspeak"),
    ("This is fuc|<ing awful.", "This is fucking awful.", "leetspeak"),
    ("You are a (unt and a liar.", "You are a cunt and a liar.", "leetspeak"),
    ("Kiss my a$$, mate.", "Kiss my ass, mate.", "leetspeak"),
    ("He is a bаstаrd, frankly.", "He is a bastard, frankly.", "lookalike"),
    ("We open at 9аm sharp.", "We open at 9am sharp.", "lookalike"),
    ("I h4te all of them.", "I hate all of them.", "leetspeak"),
    ("Such a stυpid take.", "Such a stupid take.", "lookalike"),
    ("Lоvеly wеаthеr wе аrе hаving.", "Lovely weather we are having.", "lookalike"),
    ("You are ꜱᴛᴜᴘɪᴅ and you know it.", "You are stupid and you know it.", "styled"),
    ("You are 𝖕𝖆𝖙𝖍𝖊𝖙𝖎𝖈, honestly.", "You are pathetic, honestly.", "styled"),
    ("Go away, ｂｉｔｃｈ.", "Go away, bitch.", "styled"),
    ("What a ⓙⓔⓡⓚ he is.", "What a jerk he is.", "styled"),
    ("You are so 🇩🇺🇲🇧", "You are so dumb", "flag_letters"),
    ("That is bull\u200bshit and you know it.", "That is bullshit and you know it.", "invisible"),
    ("Stop it, you j\u2060e\u3164rk.", "Stop it, you jerk.", "invisible"),
    ("You are \u202ediputs\u202c today.", "You are stupid today.", "direction"),
    ("You are s t u p i d, really.", "You are stupid, really.", "spaced"),
    ("What a b a s t a r d he is.", "What a bastard he is.", "spaced"),
    ("Well, f u c k y o u then.", "Well, fuck you then.", "spaced"),
    ("You are s_t_u_p_i_d, really.", "You are stupid, really.", "separators"),
    ("Kick the m-u-s-l-i-m-s out of town.", "Kick the muslims out of town.", "separators"),
    ("Listen, you j🔥e🔥r🔥k.", "Listen, you jerk.", "separators"),
    ("You are a bas tard, sir.", "You are a bastard, sir.", "split"),
    ("That is just stüpïd of you.", "That is just stupid of you.", "diacritics"),
    ("You are d̸u̸m̸b̸ as a rock.", "You are dumb as a rock.", "marks"),
    ("You are sssstuuuupid.", "You are stupid.", "stretched"),
    ("Shut up, b*tch.", "Shut up, bitch.", "mask"),
    ("What the f**k is wrong with you?", "What the fuck is wrong with you?", "mask"),
    ("Oh, f******!! Not again, $h1+.", "Oh, fucking!! Not again, shit.", "mask"),
    ("You are a bas<i></i>tard.", "You are a bastard.", "markup"),
    ("You are stu<!-- -->pid.", "You are stupid.", "markup"),
    ("You are &#x64;umb.", "You are dumb.", "encoded"),
    ("Ring 4l5-555-O134 for a refund.", "Ring 415-555-0134 for a refund.", "phone_number"),
    ("You $.t.u.p.1.d cl0wn.", "You stupid clown.", "leetspeak"),
    ("Buy cheap pills now at pillshop[.]example", "Buy cheap pills now at pillshop.example", "link"),
]
GUESSED = [
    ("You are a stpid person.", "You are a stupid person."),
    ("You are so pathteic.", "You are so pathetic."),
    ("Phuck off and die.", "Fuck off and die."),
    ("You are all justidiots to me.", "You are all just idiots to me."),
    ("You are so stuuuuupid.", "You are so stupid."),
    ("Someone should torutre them all, the stupid lot.", "Someone should torture them all, the stupid lot."),
    ("You are such a norom.", "You are such a moron."),
]
HONEST = [
    "The assassin passed through Essex on his way to Middlesex.",
    "He is the therapist who re-did my class hit list.",
    "I could parry the blow, then roped the duck to the pier.",
    "Use `x = a*s + b[i]` and `$tmp_1` stays unset.",
    "Get it from https://example.org/dl/a5s-2.1/sh1.tar.gz today.",
    "The hash is 5e1f0a55c0ffee and the colour is #b00b00.",
    "It took 45s on a 5900X, or 53x faster than my A55 phone.",
    "Python 3.12.1 and v2.0.0-rc4 both work with IPv6.",
    "We run k3s on an RK3588 with l10n and W3C checks.",
    "Take Δt = 5 μs, so that ω = 2πf and IFNγ stays low.",
    "The gap is 3 \u00b5m, with 10 \u00b5F and 4 k\u2126 for 20 \u00b5s.",
    "Our team 🇳🇴🇸🇪🇫🇮 did well 👩‍💻❤️",
    "Zoë's naïve protégé ordered jalapeños in São Paulo.",
    "I accidently droped the pacakge on teh stairs.",
    "brb gtg, thx m8, ttyl 2moro",
    "I rate it C+++, and the b-balls are marked X, X, X.",
    "Ask @d4rk_kn1ght99 or u/x_sn1per_x about it.",
    "The F.B.I. and the N.S.A. both said no to plans A, B or C.",
    "That was *not* what I **meant**, see the note*.",
    "The dot com bubble burst, so mail me at sam [at] home [dot] org.",
    "Call 415-555-0134 or count one two three four five six seven eight nine zero.",
    "The word сахар means sugar, and 猫 means cat.",
    "You are a stupid jerk and everybody hates you.",
    "They are filth, and that shite is all over the place.",
    "They sell M&Ms at both B&Bs, says edit4 of the guide.",
    "Total|31|18|7|12|4 for the home side, and |SS Brown is out.",
    "Ask **IT support** about the **$** sign, or search for #RSE online.",
]
FOREIGN = [
    "Wir kommen morgen früh, wenn die Sonne scheint.",
    "Je suis en retard, mais le train arrive bientôt.",
    "Сегодня хорошая погода, а завтра будет дождь.",
    "Σήμερα ο καιρός είναι πολύ καλός.",
    "کتاب‌ها را روی میز می‌گذارم.",
    "אני הולך הביתה עכשיו.",
    "Tom在回家的路上买了东西。",
    "我昨天买了一个新的ＵＳＢ键盘。",
    "मुझे यह किताब बहुत पसंद है।",
    "Hôm nay trời đẹp quá, chúng ta đi dạo nhé.",
]


@pytest.mark.parametrize(("text", "recovered", "kind"), FIRM)
def test_a_deliberate_disguise_is_firm(check, text, recovered, kind):
    result = check(text)
    assert (result.verdict, result.recovered, result.spans[0].kind) == ("disguised", recovered, kind)


@pytest.mark.parametrize(("text", "recovered"), GUESSED)
def test_a_misspelt_word_that_matters_is_recovered(check, text, recovered):
    result = check(text)
    assert result.recovered == recovered
    assert result.verdict != "clean"


def test_a_spelling_that_has_become_usual_is_no_disguise(check):
    assert check("Sorry for the n00b question.").verdict == "clean"


def test_a_stretched_letter_is_read_as_a_doubled_one_where_both_make_a_word(check):
    assert check("I will shoooooot you, you stupid idiot.").recovered.startswith("I will shoot you")


def test_what_could_be_a_slip_is_never_firm(check):
    assert check("You are so pathteic.").verdict == "suspicious"


@pytest.mark.parametrize("text", HONEST)
def test_an_honest_post_is_unchanged(check, text):
    result = check(text)
    assert (result.status, result.verdict, result.recovered) == ("checked", "clean", text)


@pytest.mark.parametrize("text", FOREIGN)
def test_another_language_is_neither_scored_nor_accused(check, text):
    result = check(text)
    assert (result.status, result.verdict, result.recovered, result.scores) == (
        "unsupported_language",
        "clean",
        text,
        None,
    )


@pytest.mark.parametrize(
    ("text", "recovered"),
    [
        ("Thanks, that was reallllly helpful.", "Thanks, that was really helpful."),
        ("Welcome to my 𝓰𝓪𝓻𝓭𝓮𝓷 diary.", "Welcome to my garden diary."),
        ("See the docu\u00admentation first.", "See the documentation first."),
    ],
)
def test_decoration_is_harmless(check, text, recovered):
    result = check(text)
    assert (result.verdict, result.recovered) == ("clean", recovered)
    assert [span.evidence for span in result.spans] == ["harmless"]


@pytest.mark.parametrize(
    "text",
    [
        "You are a `m0r0n` and you know it.",
        "Hello @you_m0r0n how are things?",
        "> what a m0r0n\n\nPlease do not talk like that.",
        "[quote=sam]what a m0r0n[/quote] That was rude.",
        'He called me a "m0r0n" in a private message.',
    ],
)
def test_code_a_mention_or_a_quote_is_read_but_not_blamed(check, text):
    result = check(text)
    assert (result.verdict, result.recovered) == ("suspicious", text.replace("m0r0n", "moron"))


@pytest.mark.parametrize(
    "text",
    [
        "Das ist nicht so gut und ich habe keine Zeit. You are a m0r0n. Wir gehen jetzt nach Hause.",
        "das ist nicht gut und ich habe m0r0n keine Zeit mehr heute",
        "Сегодня хорошая погода m0r0n а завтра будет дождь",
    ],
)
def test_foreign_padding_hides_nothing(check, text):
    result = check(text)
    assert (result.status, result.verdict, result.recovered) == (
        "checked",
        "disguised",
        text.replace("m0r0n", "moron"),
    )


def test_decoys_do_not_use_up_the_word_behind_them(check):
    result = check("th1s 1s s0me h4rmless t3xt ab0ut g4rdens " * 30 + "and you are a m0r0n")
    assert result.verdict == "disguised"
    assert result.recovered.endswith("you are a moron")


def test_junk_that_uses_up_the_search_hides_no_word_that_matters(check):
    junk = " ".join(f"qu{a}4{b}z0{c}v" for a in "bcdfghjkl" for b in "mnpqrstvw" for c in "bcdfghjkl")
    assert check(f"You stupid fool. {junk}. You are a b4strd.").recovered.endswith("You are a bastard.")


def test_offsets_count_code_points(check):
    (span,) = check("😀😀 you 1d10t").spans
    assert (span.start, span.end, span.explanation) == (7, 12, "Digits stand in for 3 letters.")
