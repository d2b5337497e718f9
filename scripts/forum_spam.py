"""Model-written forum spam, for training only: the public spam sets hold none of its usual trades."""

import random

# For each trade: what is sold, and pitches with a slot for it.
_TRADES = (
    (
        "viagra|cialis|levitra|xanax|tramadol|valium|oxycodone|adderall|kamagra|sildenafil|phentermine"
        "|steroids|diet pills|generic viagra|cialis tablets|weight loss pills|penis enlargement pills",
        "buy {}|get {} without a doctor|discount {} shipped overnight|genuine {} at the lowest price"
        "|{} for sale|our pharmacy has {} in stock|order {} online|cheapest {} on the web|we sell {}"
        "|{} with discreet delivery|need {}? we ship worldwide|try {} at half price",
    ),
    (
        "casino|online casino|slots|poker|roulette|betting|sportsbook|jackpot|lottery|blackjack|gambling",
        "play {} and win real cash|claim your {} bonus|top rated {} site pays instantly|new {} with 200 spins"
        "|{} promo code inside|register at our {} and double your deposit|trusted {} with huge payouts"
        "|i won $5000 on this {} site|exclusive {} offer for new players|try our {} app",
    ),
    (
        "crypto|bitcoin|forex|btc|usdt|ethereum|binary options|nft|airdrop|crypto trading",
        "make $900 a day with {}|double your {} in 24 hours|guaranteed profit from {}|free {} giveaway"
        "|invest in {} and get rich|my {} mentor turned $200 into $8000|join our {} signals group"
        "|passive income with {}|claim free {} before it ends|recover your stolen {} with our expert",
    ),
    (
        "sex|porn|nudes|sexy girls|hot babes|escorts|webcam girls|sexy pics|xxx videos|horny milfs|hookups"
        "|adult dating|onlyfans leaks|naked photos",
        "free {}|{} in your area|{} waiting for you|watch {} for free|looking for {}?|get {} right now"
        "|the hottest {} online|unlimited {} with no signup|want {}? i am online",
    ),
    (
        "payday loans|cheap followers|backlinks|replica watches|fake passports|essay writing|gift cards"
        "|seo services|cracked software|instant cash|a free iphone|iptv subscriptions|likes and subscribers",
        "get {} today|best deals on {}|we offer {} at low prices|{} with instant approval|buy {} here"
        "|congratulations, you qualify for {}|limited offer on {}|{} delivered in minutes",
    ),
)
_OPENERS = [
    "hi all,",
    "nice thread!",
    "thanks for sharing.",
    "hello dear,",
    "attention!",
    "hey guys",
    "wow,",
    "good article.",
]
_CALLS = [
    "click here",
    "visit {site}",
    "link in bio",
    "check out my website",
    "dm me for details",
    "message me on telegram",
    "whatsapp {phone}",
    "call {phone}",
    "go to {site}",
    "see my signature",
    "sign up now",
    "hurry, ends soon",
    "follow the link on my page",
    "contact support at {phone}",
    "{site}",
    "no credit card needed",
    "act now",
]


def written_spam(count: int, seed: int = 0) -> list[str]:
    rng = random.Random(seed)
    return [_post(rng) for _ in range(count)]


def _post(rng: random.Random) -> str:
    goods, pitches = rng.choice(_TRADES)
    parts = [rng.choice(_OPENERS)] if rng.random() < 0.25 else []
    parts.append(rng.choice(pitches.split("|")).format(rng.choice(goods.split("|"))) + rng.choice(".,!  "))
    name = "".join(rng.choices("abcdefghiklmnoprstuvw", k=rng.randint(4, 8)))
    site = f"{rng.choice(['', 'www.', 'https://'])}{name}.example"
    phone = "-".join(str(rng.randrange(200, 999)) for _ in range(3))
    parts += [call.format(site=site, phone=phone) for call in rng.sample(_CALLS, rng.choice([0, 1, 1, 2]))]
    return " ".join(" ".join(parts).split()).capitalize()
