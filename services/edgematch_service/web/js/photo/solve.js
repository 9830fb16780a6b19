// Submitting a reading, and remembering which stored puzzle it became.

import { submit } from "../submit.js";
import { keep } from "./kept.js";
import { cardOf, dropEmptyPictures, problemOf } from "./reading.js";

/** `options` are those of `submit`. */
export function solveReading(photo, options) {
  const { labels, pairs } = photo.reading;
  return submitTied(photo, problemOf(photo.reading), { labels, pairs, lost: [] }, options);
}

/** For a problem that differs in its labels from the one that was sent as `sent`. */
export function solveChanged(photo, sent, problem, options) {
  const { reading } = photo;
  const given = problem.pieces.flatMap((piece) => piece.edges ?? piece);
  const isWild = (edge) => given[edge] === problem.wild;
  // Calling a card lost says nothing about what the photograph shows, so the reading keeps its labels.
  const labels = given.map((label, edge) => (isWild(edge) ? sent.labels[edge] : label));
  const lost = [...new Set([...given.keys()].filter(isWild).map(cardOf))];
  const isChanged = (edge) => labels[edge] !== sent.labels[edge];
  if ([...labels.keys()].some(isChanged)) {
    const doubtful = reading.doubtful.filter((edge) => !isChanged(edge));
    Object.assign(reading, structuredClone({ labels, pairs: sent.pairs, doubtful }));
    dropEmptyPictures(reading);
  }
  return submitTied(photo, problem, { labels, pairs: sent.pairs, lost }, options);
}

function submitTied(photo, problem, sent, options) {
  const snapshot = structuredClone(sent);
  const onJob = (job) => {
    photo.reading.submitted[job.puzzle_id] = snapshot;
    return keep(photo);
  };
  return submit(JSON.stringify(problem), { ...options, onJob });
}
