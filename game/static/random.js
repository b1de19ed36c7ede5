// Seeded random numbers.

function scramble(value) {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return (value ^ (value >>> 16)) >>> 0;
}

/** A function that returns numbers in [0, 1). The keys fix the whole sequence. */
export function randomStream(...keys) {
  let state = keys.reduce((mixed, key) => scramble(mixed + key + 1), 0);
  return () => {
    state = (state + 0x9e3779b9) >>> 0;
    return scramble(state) / 2 ** 32;
  };
}
