-- The row that plays in a default lookup table of dice: the deepest one that fits.
-- docs/abstractions.md defines the features, and the moves that the p_ columns stand for.
SELECT * FROM lookup
WHERE facing = :facing AND heads_up = :heads_up AND palifico = :palifico
  AND (margin IS NULL OR margin = :margin)
  AND (support IS NULL OR support = :support)
  AND (wild_margin IS NULL OR wild_margin = :wild_margin)
  AND (best_margin IS NULL OR best_margin = :best_margin)
  AND (dice_up_to IS NULL OR dice_up_to = :dice_up_to)
  AND (left_over IS NULL OR left_over = :left_over)
  AND (wild_held IS NULL OR wild_held = :wild_held)
  AND (best_held IS NULL OR best_held = :best_held)
  AND (own_dice IS NULL OR own_dice = :own_dice)
  AND (best_support IS NULL OR best_support = :best_support)
  AND (held IS NULL OR held = :held)
  AND (rise IS NULL OR rise = :rise)
  AND (best_face IS NULL OR best_face = :best_face)
  AND (face IS NULL OR face = :face)
  AND (dice IS NULL OR dice = :dice)
  AND (next_dice IS NULL OR next_dice = :next_dice)
  AND (bidder_dice IS NULL OR bidder_dice = :bidder_dice)
ORDER BY depth DESC LIMIT 1;
