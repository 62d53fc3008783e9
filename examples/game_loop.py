"""A round of Liar's Dice in a loop of your own, with the solved table at all three seats."""

import random

import bluffkit

table = bluffkit.load_solved("dice(players=3)")
hands = [[random.randint(1, 6) for _ in range(5)] for _ in range(3)]
bids: list[tuple[int, int]] = []
while True:
    seat = len(bids) % 3
    move = table.lookup(hands[seat], opposing_dice=[5, 5], bids=bids).draw()
    print(f"Seat {seat}, holding {sorted(hands[seat])}: {move}")
    if move == "challenge":
        break
    bids.append(move)

quantity, face = bids[-1]
count = sum(hand.count(face) for hand in hands)
print(f"There are {count}, so the {'challenger' if count >= quantity else 'bidder'} loses a die.")
