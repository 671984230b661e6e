/** Every judgement of degree that reading a reply makes. A similarity or a share runs from 0 to 1. */
export const THRESHOLDS = {
  /** Lines this similar may be a line and its misquotation. */
  misquotedLine: 0.5,
  /** A new line this similar to an old one rewrites it. Below `unrelatedLine` it is an addition. */
  rewrittenLine: 0.6,
  unrelatedLine: 0.45,
  /** Texts this similar are two versions of one piece of code. */
  sameCode: 0.8,
  /** A misquoted line may have this share of its characters wrong, up to `mostSlips`. */
  slipsBesideExactLine: 1 / 4,
  slipsAlone: 1 / 7,
  mostSlips: 8,
  /** How much cheaper the best alignment of SEARCH must be than any other, for several lines and for one. */
  clearLead: 0.5,
  clearLeadOfOneLine: 0.15,
  /** A listing is a whole file with this share of the file's lines, or with the lesser share and both its ends. */
  wholeFileShare: 0.8,
  wholeFileShareWithEnds: 0.3,
  /** A listing that is given as a file may replace it outright if it is at least this long beside it. */
  wholeFileLength: 0.6,
  /** A name with this many wrong characters may be a file's name, misspelt. */
  misspeltName: 2,
  /** The most pairs of old and new lines that are compared to fill one placeholder. */
  mostComparisons: 200_000,
  /** The most readings that are kept of one reply. */
  mostReadings: 9,
} as const;
