"""People's verdicts on links (Granada 2011, 5.4): the blind study, reviews, their files and results."""
