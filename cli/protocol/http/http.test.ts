import { expect, test } from "bun:test";
import { PassThrough, Readable } from "node:stream";
import { bearerCheck, isLoopbackHostHeader } from "./access.ts";
import { listenHttp, readBody } from "./server.ts";

test("a Host header is on loopback only if all of its name is", () => {
  const local = ["localhost", "LOCALHOST:80", "127.0.0.1:8181", "127.9.9.9", "[::1]:1"];
  const foreign = [undefined, "", "localhost.example.com", "127.0.0.1.example.com", "127.0.0.256", "a@localhost"];
  expect([...local, ...foreign].filter(isLoopbackHostHeader)).toEqual(local);
});

test("a bearer token must be the secret, whole", () => {
  const right = ["Bearer s3cret", "bearer  s3cret"];
  const wrong = [undefined, "s3cret", "Basic s3cret", "Bearer s3cre", "Bearer s3cret, Bearer s3cret"];
  expect([...right, ...wrong].filter(bearerCheck("s3cret"))).toEqual(right);
});

test("a body is bounded in size and in time", async () => {
  const body = () => Readable.from([Buffer.from("ab"), Buffer.from("cd")]);
  expect(String(await readBody(body(), { bytes: 4 }))).toBe("abcd");
  expect(await readBody(body(), { bytes: 3 })).toBe("too-long");
  expect(await readBody(new PassThrough(), { bytes: 4, milliseconds: 1 })).toBe("too-slow");
  expect(await readBody(new PassThrough().destroy(), { bytes: 4 })).toBe("broken");
});

test("draining lets an answer under way leave, and a port in use is named", async () => {
  const arrived = Promise.withResolvers();
  const listener = await listenHttp("127.0.0.1", 0, (_, response) => arrived.resolve(response));
  expect(await listenHttp("127.0.0.1", Number(new URL(listener.origin).port), () => {})).toEndWith("port is in use");
  const answer = fetch(listener.origin);
  const response = await arrived.promise;
  const drained = listener.drain(60_000);
  setTimeout(() => response.end("late"), 50);
  expect(await (await answer).text()).toBe("late");
  await drained;
});
