"""The HAREM categories, and the one type, that the guidelines and the list of names treat specially."""

PERSON, ORGANISATION, PLACE, EVENT = "PESSOA", "ORGANIZACAO", "LOCAL", "ACONTECIMENTO"
INDIVIDUAL = "INDIVIDUAL"
