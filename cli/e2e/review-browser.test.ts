import { afterAll, beforeAll, describe, expect, setDefaultTimeout, test } from "bun:test";
import { jpack } from "../argv/testing/run.ts";
import { chain, echo } from "../core/graph/testing/fixtures.ts";
import { page as tablePack } from "../core/source/testing/pages.ts";
import { committed } from "../host/testing/git.ts";
import { lacks } from "./testing/needs.ts";

setDefaultTimeout(180_000);

const PACK = "packs/refunds.pack.md";
const GRAPH = "graphs/flow.graph.json";
const MARKUP = "<img src=x onerror=alert(1)>";

const refunds = (limit, rate) =>
  tablePack({
    Inputs: ["Input|Type", "price|decimal", "customer.country|text", "customer.tier|text", "order.channel|text"],
    Formulas: ["Name|Formula", `total|price * ${rate}`],
    "Decision (first)": [
      "Rule|customer.country|customer.tier|order.channel|total|-> outcome|Why",
      `large|"DE", "FR"|"basic"|"marketplace"|> ${limit}|deny|${MARKUP}`,
      "other|-|-|-|-|refund|Everything else is refunded.",
    ],
  });

describe.skipIf(lacks("a Chromium, named by JPACK_BROWSER", process.env.JPACK_BROWSER))(
  "the review in a browser",
  () => {
    let browser;
    let html;

    beforeAll(async () => {
      const { root, save } = committed({ [PACK]: refunds(500, 1.19), "packs/echo.pack.json": echo, [GRAPH]: chain });
      save(PACK, refunds(750, 1.21));
      save(GRAPH, { ...chain, edges: [{ ...chain.edges[0], fact: "/in/other" }] });
      html = (await jpack(root, "compare --since HEAD --format html")).stdout;
      const { chromium } = await import("playwright-core");
      browser = await chromium.launch({ executablePath: process.env.JPACK_BROWSER });
    }, 180_000);

    afterAll(() => browser?.close(), 180_000);

    test.each([1200, 360])("at %d pixels, every edit is in view without scrolling sideways", async (width) => {
      const page = await browser.newPage({ viewport: { width, height: 800 } });
      await page.setContent(html);
      expect(await page.locator("del").allInnerTexts()).toEqual(["1.19", "500"]);
      expect(await page.locator("ins").allInnerTexts()).toEqual(["1.21", "750"]);
      expect(await page.locator(".caption.edited").allTextContents()).toEqual(["/in/answer", "/in/other"]);
      for (const mark of await page.locator("del, ins, .caption.edited").all()) {
        const box = await mark.boundingBox();
        expect(box.width).toBeGreaterThan(0);
        expect(box.x).toBeGreaterThanOrEqual(0);
        expect(box.x + box.width).toBeLessThanOrEqual(width);
      }
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
      expect(await page.locator("img, script").count()).toBe(0);
      expect(await page.getByText(MARKUP).first().isVisible()).toBe(true);
    });
  },
);
