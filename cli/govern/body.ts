import { LIMITS } from "./limits.ts";

/** An HTTP body, or undefined as soon as it is longer than a message may be. */
export async function readBody(body: AsyncIterable<Uint8Array>): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > LIMITS.messageBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
