// An engine remembers where a property lay only at a place in the code that always reads the same name. Pack text
// never becomes code, so the places are written out here, and each name that a pack reads is given one: its lane.

const [LANES, NO_LANE] = [32, -1];
const lanes = new Map<string, number>();

/** Lanes go to the first names that ask. */
export function laneFor(name: string): number {
  if (lanes.size < LANES && !lanes.has(name)) lanes.set(name, lanes.size);
  return lanes.get(name) ?? NO_LANE;
}

/** An own property. Every lane does the same. */
export function readInLane(object: Readonly<Record<string, unknown>>, name: string, lane: number): unknown {
  // biome-ignore format: a table
  switch (lane) {
    case 0: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 1: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 2: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 3: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 4: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 5: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 6: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 7: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 8: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 9: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 10: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 11: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 12: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 13: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 14: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 15: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 16: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 17: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 18: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 19: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 20: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 21: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 22: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 23: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 24: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 25: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 26: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 27: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 28: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 29: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 30: return Object.hasOwn(object, name) ? object[name] : undefined;
    case 31: return Object.hasOwn(object, name) ? object[name] : undefined;
    default: return Object.hasOwn(object, name) ? object[name] : undefined;
  }
}
