import { LABELS, labelOf } from "@joiner/apis";
import { highestFirst } from "../collections.ts";
import type { Candidate } from "./survey.ts";
import type { Trial } from "./trials.ts";

/** The nodes that a trial removes only to buy their like again. Of equals, those with most pods. */
export function keepersOf({ group, outcome }: Trial): Candidate[] {
  const left = new Set(highestFirst(group, ({ pods }) => pods.length));
  return outcome.machines.flatMap(({ offer: { type, offering } }) => {
    const keeper = left
      .values()
      .find(
        ({ site: { node } }) =>
          labelOf(node.labels, LABELS.instanceType) === type.name &&
          labelOf(node.labels, LABELS.capacityType) === offering.capacityType,
      );
    return keeper && left.delete(keeper) ? [keeper] : [];
  });
}
