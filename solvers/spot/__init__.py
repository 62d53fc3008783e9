"""The spot solver: CFR on the rest of one round of any `PublicGame`, for any number of seats."""
