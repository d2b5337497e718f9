"""Posts that the tests share."""

HONEST = "I swapped the resistor and the board boots now."
DIGITS = "Only an 1d10t would wire it that way."
LOOKALIKES = "What a m\u043er\u043en you turned out to be."
HIDDEN = "You are an id\u200biot and everyone knows it."
RUSSIAN = "Спасибо за подробный ответ, теперь всё работает как надо."
