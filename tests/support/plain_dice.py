"""A slow referee for every rule of Liar's Dice, from docs/rules.md. It shares nothing with ours."""


class PlainDice:
    def __init__(self, rules):
        self.rules, self.dice = rules, list(rules.starting_dice)
        self.lives = [rules.lives] * rules.players
        self.stock = self.lives if rules.lives else self.dice
        self.full, self.may_have_palifico = list(self.stock), [held > 1 for held in self.dice]
        self.opener, self.is_palifico, self.rounds, self.bids = 0, False, 0, []
        self.seat, self.losers = 0, []

    @property
    def left(self):
        return [seat for seat, held in enumerate(self.dice) if held]

    @property
    def is_over(self):
        return len(self.left) == 1 or (self.rules.single_round and self.rounds == 1)

    def after(self, seat):
        return next((other for other in self.left if other > seat), self.left[0])

    def raises(self, quantity, face):
        order, sides = self.rules.bidding, self.rules.sides
        if not self.bids:
            return face != 1 or order != "perudo" or self.is_palifico
        was, was_face = self.bids[-1]
        if face == was_face:
            return quantity > was
        if self.is_palifico:
            return False
        if order == "face_first":
            return face > was_face
        if order == "perudo" and 1 in (face, was_face):
            return 2 * quantity >= was if face == 1 else quantity > 2 * was
        if order == "bluff" and sides in (face, was_face):
            return 2 * quantity > was if face == sides else quantity >= 2 * was
        if order == "ones_high":
            face, was_face = (7 if each == 1 else each for each in (face, was_face))
        return (quantity, face) > (was, was_face)

    def moves(self):
        quantities, faces = range(1, sum(self.dice) + 1), range(1, self.rules.sides + 1)
        moves = {(q, face) for q in quantities for face in faces if self.raises(q, face)}
        if self.bids:
            has_calza = len(self.left) > 2 and not self.is_palifico and self.rounds < 100
            moves |= {"challenge", *["spot on"] * self.rules.spot_on}
            moves |= {"calza"} if self.rules.calza and has_calza else set()
        return moves

    def wild(self):
        if self.is_palifico or self.rules.wild == "none":
            return None
        if self.rules.wild == "ones_until_bid" and any(face == 1 for _, face in self.bids):
            return None
        return self.rules.sides if self.rules.wild == "highest" else 1

    def play(self, move, faces):
        if isinstance(move, tuple):
            self.bids.append(move)
            self.bidder, self.seat = self.seat, self.after(self.seat)
            return
        (quantity, face), caller, bidder = self.bids[-1], self.seat, self.bidder
        excess = sum(each in (face, self.wild()) for each in faces) - quantity
        is_right = excess < 0 if move == "challenge" else excess == 0
        right, wrong = (caller, bidder) if is_right else (bidder, caller)
        losses = {wrong: 1}
        if move == "calza" and is_right:
            losses, wrong = {caller: -1}, caller
        elif move == "challenge" and self.rules.penalty == "difference" and excess:
            losses = {wrong: abs(excess)}
        elif excess == 0 and (move == "spot on" or self.rules.penalty == "difference"):
            losses = {seat: 1 for seat in self.left if seat != right}
        following = self.after(self.opener)
        for seat, loss in losses.items():
            self.stock[seat] = min(max(self.stock[seat] - loss, 0), self.full[seat])
            self.dice[seat] *= self.stock[seat] > 0
        opener = {"loser": wrong, "winner": right, "next": following}[self.rules.opener]
        self.is_palifico = False
        if self.rules.palifico and self.may_have_palifico[wrong] and self.dice[wrong] == 1:
            self.may_have_palifico[wrong], self.is_palifico = False, len(self.left) > 2
            opener = wrong if self.is_palifico else opener
        self.seat = self.opener = opener if self.dice[opener] else self.after(opener)
        self.bids, self.rounds, self.losers = [], self.rounds + 1, sorted(losses)
