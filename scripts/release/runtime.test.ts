import { expect, test } from "bun:test";
import lock from "../../package-lock.json";
import { PLATFORMS } from "./platforms.ts";
import { checkIntegrity } from "./runtime.ts";

const OF_NOTHING = "sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H0NE8XYXysP+DGNKHfuwvY7kxvUdBeoGlODJ6+SfaPg==";

test("a download that differs from the lock file is refused", () => {
  checkIntegrity("bun", new Uint8Array(), OF_NOTHING);
  expect(() => checkIntegrity("bun", Uint8Array.of(0), OF_NOTHING)).toThrow("package-lock.json pins");
});

test.each(PLATFORMS)("the lock file pins Bun for $name", ({ runtime }) => {
  expect(lock.packages[`node_modules/${runtime}`]).toMatchObject({
    version: lock.packages["node_modules/bun"].version,
    integrity: expect.stringMatching(/^sha512-/),
  });
});
