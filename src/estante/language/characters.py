"""Characters that the tokenisers of every language treat alike."""

import re

#: A class's contents: the soft hyphen, zero-width spaces and joiners, marks of direction and of byte order.
INVISIBLE = "\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
#: What a reader does not see inside a word: one of those, or a soft hyphen with its line break.
UNSEEN = re.compile(rf"\xad\r?\n|[{INVISIBLE}]")
