export type Bid = readonly [quantity: number, face: number];
export type Source = ArrayBuffer | ArrayBufferView | Blob | Response;

export interface DicePosition {
  hand: readonly number[];
  /** The dice of each player who is still in, from the next to move on. */
  opposingDice: number | readonly number[];
  /** This round's. */
  bids?: readonly Bid[];
  palifico?: boolean;
  /** False if the rules have calza but it is no longer on offer, as after round 100. */
  calza?: boolean;
  /** The mover's, and then the others' as in `opposingDice`. By default nobody has lost one. */
  lives?: readonly number[];
}

export interface SkullPosition {
  seat: number;
  /** As the seat saw them, such as "flower", "disc", "bid 2", "pass", "turn 1 skull" or "lose". */
  moves?: readonly string[];
  /** These four give a later round's start, if the moves are not from the match's. */
  discs?: readonly number[];
  scores?: readonly number[];
  starter?: number;
  hasSkull?: boolean;
}

export interface Advice {
  /** The chance of each move, such as "4x4", "challenge", "calza", "spot on" or "bid 1". */
  moves: Record<string, number>;
  /** The table has no row here, so a fixed rule gave the move. */
  fallback: boolean;
}

export interface DiceRules {
  players: number;
  dice: number;
  dice_by_seat: string;
  sides: number;
  bidding: "face_first" | "quantity_first" | "perudo" | "bluff" | "ones_high";
  wild: "none" | "ones" | "highest" | "ones_until_bid";
  single_round: boolean;
  palifico: boolean;
  calza: boolean;
  spot_on: boolean;
  penalty: "one" | "difference";
  lives: number;
  opener: "loser" | "winner" | "next";
}

export interface SkullRules {
  players: number;
  flowers: number;
  wins: number;
}

export interface About {
  kind: "bid_trie" | "pages" | "layers" | "network" | "range_network" | "trees";
  game: string;
  /** `upper` is null if only a lower bound is known. */
  exploitability: { lower: number; upper: number | null } | null;
  [key: string]: unknown;
}

/** Rules, or a game string such as "perudo(players=4)". One that is not known is a RangeError. */
export type Game = Partial<DiceRules> | SkullRules | string;

export interface Player {
  readonly rules: DiceRules | SkullRules;
  /** Throws a RangeError for a position that cannot be. */
  lookup(position: DicePosition | SkullPosition): Advice;
}

export interface Table extends Player {
  readonly about: About;
  /** With what the answer was found by, as in the test vectors. */
  explain(position: DicePosition | SkullPosition): Advice & { features: Record<string, unknown> };
}

export interface OpenOptions {
  /** The heads-up table that a shipped multiplayer file refers to. An exported file has its own. */
  headsUp?: Source;
  /** A dice table also plays a start with fewer players, or fewer dice each. */
  players?: number;
  dice?: number;
}

export interface Match<Position> {
  /** The seat to move; null once the match is over. */
  readonly turn: number | null;
  readonly winner: number | null;
  legalMoves(): string[];
  /** What the seat to move knows, as `lookup` takes it. */
  position(): Position;
  /** Throws a RangeError for an illegal move. */
  play(move: string): void;
}

export interface Showdown {
  hands: number[][];
  bid: Bid;
  call: "challenge" | "calza" | "spot on";
  caller: number;
  bidder: number;
  /** The dice that counted for the bid. */
  count: number;
  /** Whichever of the caller and the bidder was wrong. Null after a right calza. */
  loser: number | null;
  /** By seat, in dice or lives. One that is won back is -1. */
  losses: number[];
}

export interface DiceMatch extends Match<DicePosition> {
  readonly dice: readonly number[];
  readonly lives: readonly number[] | null;
  readonly hands: readonly (readonly number[])[];
  readonly bids: readonly Bid[];
  readonly round: number;
  readonly palifico: boolean;
  /** The last round's. */
  readonly showdown: Showdown | null;
}

export interface SkullMatch extends Match<SkullPosition> {
  readonly discs: readonly number[];
  readonly scores: readonly number[];
  readonly stacks: readonly number[];
  readonly bid: number;
  /** By seat, every move so far as that seat saw it. */
  readonly seen: readonly (readonly string[])[];
}

/** Read a table file, gzipped or not. */
export function openTable(source: Source, options?: OpenOptions): Promise<Table>;
/** Read an export in JSON, as text or parsed. */
export function loadTable(document: string | object): Table;
/** One move, at random with its chances. */
export function draw(advice: Pick<Advice, "moves">, random?: () => number): string;
/** A referee, which deals and keeps the score. */
export function newMatch(rules: SkullRules, random?: () => number): SkullMatch;
export function newMatch(rules: Partial<DiceRules>, random?: () => number): DiceMatch;
export function newMatch(rules: Game, random?: () => number): DiceMatch | SkullMatch;
/** A level plays the table less well. A person needs only the rules, and draws its habits here, so make one for each seat and match. */
export function newPlayer(table: Table, name: "novice" | "casual" | "sharp" | "person", random?: () => number): Player;
export function newPlayer(rules: Game, name: "person", random?: () => number): Player;
/** The chance that the standing bid is true, or this raise, by the position's hand alone. */
export function oddsOfBid(rules: Game, position: DicePosition, bid?: Bid): number;
