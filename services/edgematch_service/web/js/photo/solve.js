// Submitting a reading, and remembering which stored puzzle it became.

import { submit } from "../submit.js";
import { keep } from "./kept.js";
import { problemOf } from "./reading.js";

export function solveReading(photo, { problem = problemOf(photo.reading), note, signal }) {
  const { labels, pairs, submitted } = photo.reading;
  const sent = structuredClone({ labels, pairs });
  const onJob = (job) => {
    submitted[job.puzzle_id] = sent;
    return keep(photo);
  };
  return submit(JSON.stringify(problem), { note, signal, onJob });
}
