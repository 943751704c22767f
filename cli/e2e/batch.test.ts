import { expect, test } from "bun:test";
import { execa } from "execa";
import { EXECUTABLE } from "../argv/testing/run.ts";
import { item, ordersProject } from "../commands/testing/orders.ts";

const ARGS = ["evaluate", "--pack-id", "orders", "--batch", "-", "--format", "csv"];

test.each([
  ["JSON Lines", item("a", "5"), item("b", "2000")],
  ["CSV", "id,total,giftWrap,city\na,5,,\n", "b,2000,,\n"],
])(
  "%s on stdin is answered line by line, before the input ends",
  async (_, first, second) => {
    const child = execa(EXECUTABLE, ARGS, { cwd: ordersProject() });
    const lines = child.iterable()[Symbol.asyncIterator]();
    child.stdin.write(first);
    expect((await lines.next()).value).toStartWith("id,kind");
    expect((await lines.next()).value).toStartWith("a,outcome,accept");
    child.stdin.write(second);
    expect((await lines.next()).value).toStartWith("b,outcome,hold");
    child.stdin.end();
    expect((await child).exitCode).toBe(0);
  },
  30_000,
);

test("a gate whose output is lost gives no pass", async () => {
  const child = execa(EXECUTABLE, [...ARGS, "--require-outcome", "accept"], { cwd: ordersProject(), reject: false });
  child.stdout.destroy();
  await new Promise((resolve) => child.stdout.once("close", resolve));
  child.stdin.end(item("a", "5"));
  expect(await child).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("cannot write the output") });
}, 30_000);
