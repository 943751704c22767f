// An engine remembers where a property lay only at a place in the code that always reads the same name. Pack text
// never becomes code, so the places are written out here, and each name that a pack reads is given one: its lane.

const [LANES, NO_LANE] = [32, -1];
const lanes = new Map<string, number>();

/** Lanes go to the first names that ask. A name that every object inherits gets none. */
export function laneFor(name: string): number {
  if (name in Object.prototype) return NO_LANE;
  if (lanes.size < LANES && !lanes.has(name)) lanes.set(name, lanes.size);
  return lanes.get(name) ?? NO_LANE;
}

/** A lane would take what was assigned to `Object.prototype` for the object's own. */
export function lanesAreSafe(): boolean {
  for (const _ in Object.prototype) return false;
  return true;
}

/** An own property of an object whose prototype is `Object.prototype`. */
export function readInLane(object: Readonly<Record<string, unknown>>, name: string, lane: number): unknown {
  // biome-ignore format: a table
  switch (lane) {
    case 0: return object[name];
    case 1: return object[name];
    case 2: return object[name];
    case 3: return object[name];
    case 4: return object[name];
    case 5: return object[name];
    case 6: return object[name];
    case 7: return object[name];
    case 8: return object[name];
    case 9: return object[name];
    case 10: return object[name];
    case 11: return object[name];
    case 12: return object[name];
    case 13: return object[name];
    case 14: return object[name];
    case 15: return object[name];
    case 16: return object[name];
    case 17: return object[name];
    case 18: return object[name];
    case 19: return object[name];
    case 20: return object[name];
    case 21: return object[name];
    case 22: return object[name];
    case 23: return object[name];
    case 24: return object[name];
    case 25: return object[name];
    case 26: return object[name];
    case 27: return object[name];
    case 28: return object[name];
    case 29: return object[name];
    case 30: return object[name];
    case 31: return object[name];
    default: return Object.hasOwn(object, name) ? object[name] : undefined;
  }
}
