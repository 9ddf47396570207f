"""Portuguese expressions of time, as the HAREM collections mark them."""

import re

#: Its group ``date`` is the date without the words that lead to it: "1994" in "a partir de 1994".
DATE = re.compile(
    r"(?i:(?:(?:a|às?|aos?|as|os?|até|de|d[ao]s?|desde|em|n[ao]s?|para|partir|por|volta|pel[ao]s?|após|dia|ano"
    r"|antes|depois|durante|fins?|final|finais|início|princípios?|meados|mês|década|passado|próximo)\s+)*)"
    r"(?P<date>(?:\d|(?i:século|anos)\s+[\dIVX]|(?i:janeiro|fevereiro|março|abril|maio|junho|julho|agosto"
    r"|setembro|outubro|novembro|dezembro)|Natal|Páscoa|Verão|Inverno|Primavera|Outono).*)",
    re.DOTALL,
)
#: A range or a duration.
NOT_ONE_DATE = re.compile(r"\s(?:a|e|até|às|ou)\s|\d\s+(?:anos|meses|dias|semanas|minutos|vezes)\b")
