// The user's own cards, for the views that show a stored puzzle.

/**
 * Null, unless this browser holds a photograph whose reading was submitted as that puzzle. Then:
 * card(pieceId), edge(pieceId, side), half(label), board(grid, description), solveChanged(problem, note, signal).
 */
export async function ownCards(puzzleId) {
  return null;
}
